"""Numbers as people write them: 1,234.5, 1.234,5, 1 234,5, −3, (3), $3, 3% and 3 km.

Exported scripts carry a copy of this module, so it imports only from the standard library.
"""

import re
from math import isfinite, nan
from unicodedata import normalize

GAP_WORDS = frozenset(
    {"", "?", "NA", "N/A", "n/a", "na", "#N/A", "NaN", "nan", "NAN", "NULL", "null", "<NA>"}
    | {"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
# In a column of numbers these mean "no value"; among categories they are labels like any other.
NO_NUMBER = frozenset({"-", "--", "---", "–", "—", ".", "..", "...", "none", "missing", "n.a."})

CURRENCIES = frozenset("$€£¥₹")

_SIGNS = re.compile(r"^([-+(]?)[$€£¥₹] ?| ?[$€£¥₹%](?=\)?$)")
_ACCOUNTS = re.compile(r"\((.+)\)|(.+)-")
_FORMS = {
    decimal: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    )
    for decimal, group in (".,", ",.")
}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_UNIT_AFTER = re.compile(
    r"(?P<number>[-+−–$€£¥₹]{0,2}[\d.,'’\s]{0,30}\d)\s?"
    r"(?P<unit>(?:°|/?[^\W\d_])(?:[^\W\d_]|[/.°·]| (?=[^\W\d_])){0,14}[23]?)"
)
_UNIT_BEFORE = re.compile(
    r"(?P<unit>USD|EUR|GBP|CHF|INR|[A-Z]{1,2}\$|Rs\.?|kr\.?)\s?(?P<number>.+)"
)
_NO_UNIT = re.compile(
    r"st|nd|rd|th|[ap]\.?m|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|(sep|oct|nov|dec)(t|\w*ber)?|(or|and) .*"
)


def readings(text: str) -> tuple[float, float]:
    """The number with a decimal point and with a decimal comma; NaN where it is none."""
    if text[:1].isalpha():
        return nan, nan
    if not text.isascii():
        if any(letter.isdigit() and not letter.isdecimal() for letter in text):
            return nan, nan  # 10² is not 102
        text = normalize("NFKC", text).replace("−", "-").replace("–", "-")
    percent = "%" in text
    if not text[:1].isdigit() or not text[-1].isdigit():
        text = _SIGNS.sub(r"\1", text)
        if negative := _ACCOUNTS.fullmatch(text):
            text = f"-{negative[1] or negative[2]}"
    return _read(text, ".", percent), _read(text, ",", percent)


def _read(text: str, decimal: str, percent: bool) -> float:
    if not _FORMS[decimal].fullmatch(text):
        return nan
    text = text.translate(_TO_PYTHON[decimal])
    try:
        if percent:  # moving the point gives exactly what a spreadsheet holds; dividing does not
            digits, _, exponent = text.lower().partition("e")
            text = f"{digits}e{int(exponent or 0) - 2}"
        number = float(text)
    except ValueError:  # 1,23,456 has a point reading only
        return nan
    return number if isfinite(number) else nan


def split_unit(text: str) -> tuple[str, str]:
    """The number's text and its unit, spelt one way: 2 Years is "2" and "year"."""
    found = _UNIT_AFTER.fullmatch(text) or _UNIT_BEFORE.fullmatch(text)
    if not found or not is_number(found["number"]):
        return text, ""
    unit = normalize("NFKC", found["unit"]).rstrip(".")
    if not re.match("[mM]([A-Z]|$)", unit):  # mW is not MW, nor m M
        unit = unit.lower()
    if _NO_UNIT.fullmatch(unit):
        return text, ""
    return found["number"], unit.removesuffix("s") if len(unit) > 2 and unit.isalpha() else unit


def is_number(text: str) -> bool:
    return any(map(isfinite, readings(text)))


def is_gap(text: str) -> bool:
    """Whether a cell in a column of numbers says that there is none."""
    return text in GAP_WORDS or text.casefold() in NO_NUMBER


def number_text(number: float) -> str:
    """The shortest text that reads back as this number, and nothing for a gap."""
    return str(number).removesuffix(".0") if number == number else ""
