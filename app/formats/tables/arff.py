"""Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from algorithms.errors import InputError
from algorithms.work import Progress
from app.formats.dataset import Dataset
from app.formats.gauge import Gauge
from app.formats.tables.attributes import read_attributes
from app.formats.tables.cells import Heading, Row, heading_of
from app.formats.tables.limits import table_lines
from app.formats.tables.numbers import Numbers
from app.formats.tables.table import Table, table_of

# Unlike CSV, ARFF has two kinds of quote, escapes with a backslash, and parts cells by spaces too.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s,{}%]+""")
_SPECIAL = re.compile(r"""['"%{}\s]""")
_NUMERIC = {"numeric", "real", "integer"}
_NOT_GENES = (Heading.CLASS, Heading.SAMPLE_ID, Heading.ID)


@dataclass(frozen=True)
class _Attribute:
    """`default` is what a sparse row means by leaving it out."""

    name: str
    type: str
    default: str


def is_arff(table: Table) -> bool:
    starts = (cells[0].strip().lower() for _, cells in table.head)
    return next((text for text in starts if not text.startswith("%")), "").startswith("@relation")


def read_arff(path: Path, progress: Progress) -> Dataset:
    gauge = Gauge(progress)
    with closing(table_lines(path, gauge)) as lines:
        numbered = enumerate(lines, 1)
        attributes = _attributes(path.name, numbered)
        table = table_of(path, "ARFF", _rows(path.name, numbered, attributes), gauge)
        values: list[int] = []
        texts: list[int] = []
        for place, attribute in enumerate(attributes):
            is_gene = attribute.type in _NUMERIC and heading_of(attribute.name) not in _NOT_GENES
            (values if is_gene else texts).append(place)
        strings = [place for place in texts if attributes[place].type == "string"]
        names, convert = [a.name for a in attributes], Numbers()
        return read_attributes(table, "ARFF", table.rows, names, values, texts, strings, convert)


def _attributes(file: str, lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for line, text in lines:
        match _tokens(text):
            case []:
                pass
            case [word, *_] if word.lower() == "@relation":
                pass
            case [word] if word.lower() == "@data":
                return attributes
            case [word, name, "{", first, *_] if word.lower() == "@attribute":
                attributes.append(_Attribute(_unquoted(name), "nominal", _unquoted(first)))
            case [word, name, kind, *_] if word.lower() == "@attribute" and kind.lower() in (
                _NUMERIC | {"string", "date"}
            ):
                default = "0" if kind.lower() in _NUMERIC else ""
                attributes.append(_Attribute(_unquoted(name), kind.lower(), default))
            case _:
                raise InputError(
                    f"{file}, line {line}: expected @data, or @attribute with a name and a type "
                    "(numeric, string, date or a list of classes)."
                )
    raise InputError(f"{file} is truncated: it ends before its @data line.")


def _rows(
    file: str, lines: Iterator[tuple[int, str]], attributes: list[_Attribute]
) -> Iterator[Row]:
    defaults = [attribute.default for attribute in attributes]
    for line, text in lines:
        if not _SPECIAL.search(text.strip()):
            yield line, text.strip().split(",")
            continue
        cells = _tokens(text)
        if len(cells) > 3 and cells[-3] == "{" and cells[-1] == "}":  # The row's weight.
            cells = cells[:-3]
        if cells[:1] != ["{"]:
            yield line, [_unquoted(cell) for cell in cells]
            continue
        places, row = cells[1:-1:2], defaults.copy()
        fits = all(p.isdecimal() and len(p) < 10 and int(p) < len(row) for p in places)
        if cells[-1] != "}" or len(cells) % 2 or not fits:
            raise InputError(
                f"{file}, line {line}: a sparse row holds pairs of an attribute's number and a "
                "value, in braces."
            )
        for place, cell in zip(places, cells[2:-1:2], strict=True):
            row[int(place)] = _unquoted(cell)
        yield line, row


def _tokens(text: str) -> list[str]:
    tokens = _TOKEN.findall(text)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _unquoted(token: str) -> str:
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", token[1:-1])
    return token
