import io
import zipfile

import pytest
import xlwt

from tests.table_files import ROWS, grid, read, xlsx, zipped

SITES = [["site", "a", "b"], ["north", 1, 2], ["", 3, ""], ["south", 5, 6], ["", 7, 8]]
FILLED = [SITES[0], *map(str.split, ["north 1 2", "north 3 3", "south 5 6", "south 7 8"])]


def rewritten(book, old, new):
    with zipfile.ZipFile(io.BytesIO(book)) as parts:
        return zipped({name: parts.read(name).replace(old, new) for name in parts.namelist()})


def test_a_merged_value_fills_its_range(tmp_path):
    assert grid(read(tmp_path, xlsx(SITES, ["A2:A3", "A4:A5", "B3:C3"]))) == FILLED


def test_merges_in_an_old_workbook_with_a_margin(tmp_path):
    book, data = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for r, row in enumerate(SITES, 2):
        for c, value in enumerate(row, 1):
            if value != "":
                sheet.write_merge(r, r + (value in ("north", "south")), c, c + (value == 3), value)
    book.save(data)
    assert grid(read(tmp_path, data.getvalue())) == FILLED


def test_merged_titles_headings_and_remarks_are_not_data(tmp_path):
    rows = [["Yields"], [], ["site", "Depths"], ["", "a", "b"], *SITES[1:], ["Source: our lab"]]
    merges = ["A1:C2", "A3:A4", "B3:C3", "A5:A6", "A7:A8", "B6:C6", "A9:C9"]
    assert grid(read(tmp_path, xlsx(rows, merges))) == FILLED


@pytest.mark.parametrize(
    ("top", "merges"),
    [
        ([["Weather", "", "play"], ["sky", "wind"]], ["A1:B1", "C1:C2"]),
        ([["Weather", "", "Answer"], ["sky", "wind", "play"]], ["A1:B1"]),
    ],
)
def test_merged_headings_over_words_are_not_names(top, merges, tmp_path):
    body = [["sun", "low", "yes"], ["rain", "high", "no"]] * 2
    assert grid(read(tmp_path, xlsx(top + body, merges))) == [["sky", "wind", "play"], *body]


def test_merges_that_only_enlarge_cells_add_nothing(tmp_path):
    rows = [own for first, *rest in ROWS for own in ([first, "", *rest], [])]
    spans = ["AB", "CC", "DD"]
    merges = [f"{a}{row}:{b}{row + 1}" for row in range(1, 10, 2) for a, b in spans]
    assert grid(read(tmp_path, xlsx(rows, merges))) == ROWS


def test_a_huge_merge_stops_where_the_table_does(tmp_path):
    book = xlsx([["a", "b"], [1, "x"], [2], [3]], ["B2:B4"])
    table = read(tmp_path, rewritten(book, b"B2:B4", b"B2:XFD1048576"))
    assert grid(table) == [["a", "b"], ["1", "x"], ["2", "x"], ["3", "x"]]


def test_long_whole_numbers_stay_apart(tmp_path):
    book = xlsx([["card", "sum"], [1234567890123456, 0.1 + 0.2], [1234567890123457, 1e20]])
    assert grid(read(tmp_path, book))[1:] == [
        ["1234567890123456", "0.3"],
        ["1234567890123457", "100000000000000000000"],
    ]
