import csv
import io

import pytest

from engine.data.tables.reading import read_pasted
from tests.table_files import ROWS, grid, read, xlsx

WORDS = [["sky", "wind", "play"], *[["sun", "low", "yes"], ["rain", "high", "no"]] * 2]
IMPORT_IDS = ['{"ImportId":"QID1","timeZone":"Z"}', '{"ImportId":"QID2"}', "{'ImportId': 'QID3'}"]


@pytest.fixture(params=["commas", "tabs", "workbook", "to predict", "one row", "titled"])
def check(request, tmp_path):
    """Reads the rows of a header over some data, and checks that just the data is left."""

    def run(header, body, names=None):
        names, way = names or header[0], request.param
        body = body[:1] if way == "one row" and len(header) != 2 else body
        rows = [["Our survey"], []] * (way == "titled") + header + body
        text = io.StringIO()
        csv.writer(text, delimiter="\t" if way == "tabs" else ",").writerows(rows)
        expected = names[:2] if way in ("to predict", "one row") else ()
        content = xlsx(rows) if way == "workbook" else text.getvalue()
        table = read(tmp_path, content, expected=expected)
        assert grid(table) == [names, *body]
        first = len(rows) - len(body) + 1
        assert table.row_numbers[0] == first
        for row in range(first - len(header) + 1, first):
            assert any(f"Row {row} is skipped" in note for note in table.notes)
        return [(column.declared_kind, column.declared_role) for column in table.columns]

    return run


def test_oranges_rows_give_kinds_and_roles(check):
    header = [ROWS[0], ["continuous", "d", "a b"], ["meta", "", "class"]]
    declared = [("number", "ignored"), ("category", None), ("category", "target")]
    assert check(header, ROWS[1:]) == declared
    header = [ROWS[0], ["c", "c", "string"], ["w", "unit=g", ""]]
    assert check(header, ROWS[1:]) == [("number", "ignored"), ("number", None), (None, "ignored")]


@pytest.mark.parametrize("flags", [[], ["", "", ""]])
def test_oranges_third_row_may_be_empty(flags, check):
    assert check([WORDS[0], ["d", "d", "d"], flags], WORDS[1:]) == [("category", None)] * 3


def test_oranges_third_row_may_be_missing(check):
    assert check([ROWS[0], ["c", "c", "d"]], ROWS[1:])[2] == ("category", None)


def test_comments_above_do_not_choose_the_separator():
    text = "# Source: lab\n# Year: 2024\nsky\twind\tplay\nd\td\td\n\t\tclass\n"
    assert grid(read_pasted(text + "\n".join(map("\t".join, WORDS[1:])))) == WORDS


def test_oranges_prefixes_are_not_part_of_the_names(check):
    declared = check([["mC#size", "mass", "cD#kind"]], ROWS[1:], ROWS[0])
    assert declared == [("number", "ignored"), (None, None), ("category", "target")]


def test_survey_monkeys_second_row_is_no_answer(check):
    check([WORDS[0], ["Response", "Open-Ended Response", "Response"]], WORDS[1:])
    check([WORDS[0], ["Response"] * 3], WORDS[1:])


def test_the_parts_of_a_question_are_named_after_it(check):
    header = [["Respondent ID", "Pets", "", "Car?", ""], ["", "Cat", "Dog", "Response", "Other"]]
    body = [["11", "Cat", "", "no", ""], ["12", "", "Dog", "", "van"], ["13", "Cat", "", "no", ""]]
    check(header, body, ["Respondent ID", "Pets: Cat", "Pets: Dog", "Car?", "Car?: Other"])
    header = [["Rate", "", "kind"], ["size", "mass", ""]]
    check(header, ROWS[1:], ["Rate: size", "Rate: mass", "kind"])


@pytest.mark.parametrize("body", [ROWS[1:], WORDS[1:]], ids=["numbers", "words"])
def test_qualtrics_names_come_from_the_first_row(body, check):
    check([["Q1", "Q2", "Q3"], ["Rate this", "Rate this", "Why,\nor why not"], IMPORT_IDS], body)
    check([["Q1", "Q2_1", "Q3"], ["How big?", "How heavy?", "Kind"]], body)
    check([["V1", "Q1", "Q2"], ["ResponseID", "Mass", "Kind"]], body)


@pytest.mark.parametrize(
    "extra", [[["d", "d", "d"], ["", "", "class"]], [["a", "b", "c"], IMPORT_IDS]]
)
def test_empty_rows_within_a_header_do_not_hide_it(extra, tmp_path):
    spaced = [own for row in [WORDS[0], *extra, *WORDS[1:]] for own in (row, [])]
    table = read(tmp_path, xlsx(spaced))
    assert grid(table) == WORDS
    assert table.notes[1].startswith("Row 5 is skipped")


@pytest.mark.parametrize(
    "text",
    [
        "q1,q2\nd,c\nc,c\na,d\nb,a",
        "q1,q2\nd,d\nc,c\na,d\nd,c\nc,b",
        "town,name\nNew York,Ann Lee\n,m\nRome,Bo\nOslo,m",
        "trial,event\n1,Response\n2,Stimulus\n3,Stimulus",
        "before,after\nResponse,Response\nNone,Response\nResponse,None",
        "Q1,Q2\nnot sure,very good\n3,bad\n4,bad\n5,good",
        "C#skills,C# years\nsome,1\nnone,2",
    ],
)
def test_data_that_resembles_a_header_stays(text):
    assert grid(read_pasted(text)) == [line.split(",") for line in text.split("\n")]


@pytest.mark.parametrize("names", ["Response,dose,age", "weight,class,meta", "t,c,d"])
@pytest.mark.parametrize("title", ["Trial,,\n", "Trial\n\n"])
def test_names_under_a_title_are_names(title, names):
    assert read_pasted(f"{title}{names}\n1,2,3\n4,6,5\n9,7,8").names == tuple(names.split(","))
