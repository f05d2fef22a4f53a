"""Numbers as people write them: 1,234.5, 1.234,5, 1 234,5, −3, (3), $3 and 3%."""

import re
from math import isfinite, nan
from unicodedata import normalize

from engine.data.dataset import MISSING_WORDS

# In a column of numbers these mean "no value"; among categories they are labels like any other.
NO_NUMBER = frozenset({"-", "--", "---", "–", "—", ".", "..", "...", "none", "missing", "n.a."})
SHEET_ERRORS = frozenset({"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"})
GAP_WORDS = MISSING_WORDS | SHEET_ERRORS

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


def readings(text: str) -> tuple[float, float]:
    """The number with a decimal point and with a decimal comma; NaN where it is none."""
    if text[:1].isalpha():
        return nan, nan
    if not text.isascii():
        text = normalize("NFKC", text).replace("−", "-").replace("–", "-")
    if not text[:1].isdigit() or not text[-1].isdigit():
        text = _SIGNS.sub(r"\1", text)
        if negative := _ACCOUNTS.fullmatch(text):
            text = f"-{negative[1] or negative[2]}"
    return _read(text, "."), _read(text, ",")


def _read(text: str, decimal: str) -> float:
    if not _FORMS[decimal].fullmatch(text):
        return nan
    try:
        number = float(text.translate(_TO_PYTHON[decimal]))
    except ValueError:  # 1,23,456 has a point reading only
        return nan
    return number if isfinite(number) else nan


def is_number(text: str) -> bool:
    return any(map(isfinite, readings(text)))


def is_gap(text: str) -> bool:
    """Whether a cell in a column of numbers says that there is none."""
    return text in GAP_WORDS or text.casefold() in NO_NUMBER


def number_text(number: float) -> str:
    """The shortest text that reads back as this number, and nothing for a gap."""
    return str(number).removesuffix(".0") if number == number else ""
