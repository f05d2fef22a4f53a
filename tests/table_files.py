"""Small files for the tests of reading."""

import io
import zipfile

import openpyxl

from engine.data.tables.reading import read_table

PLAIN = "size,mass,kind\n1.5,20,a\n2.5,31,b\n3.5,47,a\n4.5,52,b\n"
ROWS = [line.split(",") for line in PLAIN.splitlines()]


def read(folder, content, **options):
    """The file has no suffix, since its content must decide."""
    path = folder / "table"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, **options)


def grid(table):
    rows = zip(*(column.texts(slice(None)) for column in table.columns), strict=True)
    return [list(table.names), *map(list, rows)]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def xlsx(rows, merges=()):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    for cells in merges:
        book.active.merged_cells.add(cells)
    book.save(data)
    return data.getvalue()
