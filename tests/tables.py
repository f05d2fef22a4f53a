"""Small tables that tests make for themselves."""

import csv
import io

from engine.data.tables.reading import read_pasted


def text_of(**columns):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()


def table(**columns):
    return read_pasted(text_of(**columns))


def table_file(path, **columns):
    path.write_text(text_of(**columns), "utf-8")
    return path
