"""The rows that Qualtrics and SurveyMonkey put between the names and the answers."""

import re

from engine.data.numerals import is_gap, is_number
from engine.data.tables.header import Below, Header, Row, filled, padded

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:""")
_QUESTION_NAME = re.compile(r"Q(ID)?\d+([._#]\w+)*")
_QUALTRICS_FIELD = re.compile(
    r"(start|end|recorded) ?date|response ?(id|set|type)|duration \(in seconds\)", re.I
)
_MONKEY_FIELD = re.compile(r"(respondent|collector)[ _]?id", re.I)
_ANSWER_KINDS = ("Response", "Open-Ended Response")
_QUESTIONS_NOTE = "Row {row} is skipped, as it holds the text of Qualtrics' questions."
_IMPORT_NOTE = "Row {row} is skipped, as it holds Qualtrics' import IDs."
_PARTS_NOTE = "Row {row} is skipped, as it is a second header row, as SurveyMonkey writes one."


def qualtrics(rows: list[Row]) -> Header | None:
    """`rows` start at the names."""
    names, second, third = padded(rows, 3)
    if not all(names[place] for place in filled(second)):
        return None  # a title
    if _holds_import_ids(second):
        return Header(names, [_IMPORT_NOTE])
    if _holds_import_ids(third):
        return Header(names, [_QUESTIONS_NOTE, _IMPORT_NOTE])
    if _holds_questions(names, second, Below(rows[2:])):
        return Header(names, [_QUESTIONS_NOTE])
    return None


def _holds_import_ids(row: Row) -> bool:
    return 2 * sum(bool(_IMPORT_ID.match(cell)) for cell in row) > len(filled(row))


def _holds_questions(names: Row, row: Row, below: Below) -> bool:
    cells = filled(row)
    asked = [place for place, name in enumerate(names) if _QUESTION_NAME.fullmatch(name)]
    fields = [
        place
        for place, cell in cells.items()
        if _QUALTRICS_FIELD.fullmatch(cell)
        and (_QUALTRICS_FIELD.fullmatch(names[place]) or re.fullmatch(r"V\d+", names[place]))
    ]
    if fields:
        return not any(below.repeats(place, row[place]) for place in fields)
    if not asked or any(is_gap(row[place]) for place in asked):
        return False
    if any(is_number(cell) or below.repeats(place, cell) for place, cell in cells.items()):
        return False
    # A first answer can be unique too, but it is no question, nor a sentence among numbers.
    questions = sum("?" in row[place] for place in asked)
    over_numbers = any(below.has_numbers(place) and row[place].count(" ") > 1 for place in asked)
    return 2 * questions >= len(asked) or over_numbers


def survey_monkey(rows: list[Row]) -> Header | None:
    """A question with several parts is named once, over the first of their columns."""
    questions, parts = padded(rows, 2)
    if not questions[0] or not any(parts) or not _holds_parts(questions, parts, Below(rows[2:])):
        return None
    names, question = [], ""
    for own, part in zip(questions, parts, strict=True):
        question = own or question
        names.append(f"{question}: {part}" if part not in ("", *_ANSWER_KINDS) else own)
    return Header(names, [_PARTS_NOTE])


def _holds_parts(questions: Row, parts: Row, below: Below) -> bool:
    cells = filled(parts)
    kinds = [place for place, cell in cells.items() if cell in _ANSWER_KINDS]
    unnamed = [place for place in cells if not questions[place]]
    grouped = {*unnamed, *(place - 1 for place in unnamed)}
    if not all(questions[place] for place in kinds) or len(filled(questions)) == 1 < len(cells):
        return False  # a title, perhaps over a column called Response
    marked = any(not below.repeats(place, parts[place]) for place in kinds)
    fields = [place for place, name in enumerate(questions) if _MONKEY_FIELD.fullmatch(name)]
    if fields and cells.keys().isdisjoint(fields) and (marked or unnamed):
        return True
    if marked and "Open-Ended Response" in parts:
        return True
    others = cells.keys() - kinds - grouped
    if marked:
        return not others or (len(kinds) > 1 and not any(is_number(parts[p]) for p in others))
    if others or not unnamed or not grouped <= cells.keys():
        return False
    # Where the second row names every column, it is the header and the first is a title.
    if not any(below.values(place) for place in filled(questions).keys() - cells.keys()):
        return False
    return all(
        not (is_number(cell) or is_gap(cell))
        and (below.has_numbers(place) or below.has_categories(place))
        and not below.repeats(place, cell)
        for place, cell in cells.items()
    )
