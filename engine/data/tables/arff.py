"""Weka's ARFF files. SciPy reads no strings or sparse rows, and liac-arff no dates."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import IO

from engine.data.tables.header import Declared, Row
from engine.data.tables.records import Records, as_records, check_bytes
from engine.data.tables.table import check_size
from engine.phrases import counted, quoted

LINE_START = 100_000  # as much of a line as is read to tell what it is
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{}]|%.*|[^\s,{}'"%][^\s,{}]*|['"]""")
_NOT_PLAIN = re.compile(r"""['"{%]""")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class _Attribute:
    name: str
    declared: Declared
    unlisted: str  # its value in a sparse row that leaves it out


def is_arff(text: IO[str], tick: Callable[[], None]) -> bool:
    while line := text.readline(LINE_START):
        if line.strip() and not line.lstrip().startswith("%"):
            return bool(re.match(r"\s*@(relation|attribute)\s", line, re.I))
        tick()
    return False


def read_arff(text: IO[str], name: str, size: int, tick: Callable[[], None]) -> Records:
    check_bytes(name, size, "ARFF")
    stripped = enumerate(map(str.strip, text), 1)
    lines = ((number, line) for number, line in stripped if line and line[0] != "%")
    parser = _Parser(name)
    parser.read_header(lines)
    names = [attribute.name for attribute in parser.attributes]
    declared = [attribute.declared for attribute in parser.attributes]
    rows = ((number, parser.row(number, line)) for number, line in lines)
    records = as_records(name, names, rows, tick, declared)
    notes = ("The file gives its rows weights, which are not used.",) * parser.has_weights
    return replace(records, layout=replace(records.layout, notes=notes))


class _Parser:
    def __init__(self, name: str) -> None:
        self.name = name
        self.attributes: list[_Attribute] = []
        self.has_weights = False

    def read_header(self, lines: Lines) -> None:
        for number, line in lines:
            if line.lower().startswith("@data") and self.attributes:
                return
            if line.lower().startswith("@attribute"):
                tokens = self.tokens(number, line)
                while "{" in tokens and "}" not in tokens and (more := next(lines, None)):
                    tokens += self.tokens(*more)
                self.attributes.append(self.attribute(number, tokens[1:]))
                check_size(self.name, 1, len(self.attributes))
        raise ValueError(f"{self.name} is an ARFF file that lacks its @attribute or @data lines.")

    def attribute(self, number: int, tokens: list[str]) -> _Attribute:
        if len(tokens) < 2 or (tokens[1] == "{" and "}" not in tokens):
            raise ValueError(f"{self.name} has an incomplete @attribute in line {number}.")
        name, kind = _unquoted(tokens[0]), tokens[1].lower().partition("[")[0]
        if kind == "{":
            first = "" if tokens[2] == "}" else _unquoted(tokens[2])
            return _Attribute(name, Declared("category"), first)
        if kind in ("numeric", "real", "integer"):
            return _Attribute(name, Declared("number"), "0")
        if kind in ("string", "date"):
            return _Attribute(name, Declared(), "")
        raise ValueError(
            f"{self.name} gives the attribute {name} the type {quoted(tokens[1])} in line "
            f"{number}. Heni reads numeric, nominal, string and date attributes."
        )

    def row(self, number: int, line: str) -> Row:
        width = len(self.attributes)
        if line.count(",") == width - 1 and not _NOT_PLAIN.search(line):
            return line.split(",")
        tokens = self.tokens(number, line)
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            tokens, self.has_weights = tokens[:-3], True
        if tokens[:1] == ["{"]:
            return self.sparse_row(number, tokens)
        if len(tokens) != width:
            raise ValueError(
                f"{self.name} has {counted(len(tokens), 'value')} in line {number}, but declares "
                f"{counted(width, 'attribute')}. A value with a blank or a comma needs quotation "
                "marks, and a gap is written as ?."
            )
        return list(map(_unquoted, tokens))

    def sparse_row(self, number: int, tokens: list[str]) -> Row:
        row = [attribute.unlisted for attribute in self.attributes]
        places, values = tokens[1:-1:2], tokens[2:-1:2]
        known = all(p.isdecimal() and len(p) < 10 and int(p) < len(row) for p in places)
        if tokens[-1] != "}" or len(places) != len(values) or not known:
            raise ValueError(
                f"{self.name} has a faulty sparse row in line {number}. Each value needs its "
                f"attribute's number, from 0 to {len(row) - 1}, as in {{0 1.5, 2 yes}}."
            )
        for place, value in zip(places, values, strict=True):
            row[int(place)] = _unquoted(value)
        return row

    def tokens(self, number: int, line: str) -> list[str]:
        tokens = [token for token in _TOKEN.findall(line) if token[0] != "%"]
        if "'" in tokens or '"' in tokens:
            raise ValueError(
                f"{self.name} has a quotation mark in line {number} that is never closed."
            )
        return tokens


def _unquoted(token: str) -> str:
    return _ESCAPE.sub(_unescaped, token[1:-1]) if token[0] in "'\"" else token


def _unescaped(found: re.Match[str]) -> str:
    code = found[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)
