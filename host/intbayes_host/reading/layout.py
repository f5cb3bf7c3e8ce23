"""Working out from a file's first lines how it is separated and where its data starts."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress

from ..errors import InputError
from ..limits import MAX_COLUMNS, MAX_FEATURES
from .header import find_header
from .names import is_label_name, key, may_be_label_name
from .notation import (
    Hints,
    Notation,
    find_notation,
    is_missing,
    is_number,
    is_reading,
    is_word,
    without_unit,
)
from .notes import quote
from .splitting import SPACES, is_remark, split, trimmed

_DELIMITERS = ("\t", ";", ",", "|", SPACES)  # a tie goes to the first
_SAMPLE_CELLS = 2000
_UNSPLIT = re.compile(r"\d[\t;,|]|[\t;,|]\s*-?\d|\d +-?\d(?!\d?:)")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    notation: Notation
    header: list[str] | None
    numeric: list[bool]  # for each column, whether the first lines hold mostly numbers there
    plain: list[bool]  # and whether they are bare numbers, whose spelling cannot matter
    start: int  # index of the first line after the header or the preamble


def find_layout(
    lines: list[str], name: str, hints: Hints, header: list[str] | None
) -> Layout | None:
    """Return the layout of a file that starts with `lines`, or None if they hold no numbers."""
    filled = [(i, line) for i, line in enumerate(lines) if line.strip(" \t\n,;|")]
    sample = _spread([line for _, line in filled if not is_remark(line)])
    # The last lines, since a preamble can be long.
    delimiter = "," if header else _find_delimiter(sample[-20:])
    if not header and _is_one_column([line for _, line in filled], name, hints.decimal):
        delimiter = ";"
    body = _body(sample, delimiter)
    width = len(header) if header else max((len(trimmed(cells)) for cells in body), default=0)
    if width > MAX_COLUMNS:
        raise InputError(
            f"{name}: {width:,} columns, but the limit is {MAX_FEATURES:,} features. "
            "Save fewer columns, with one row for each reading."
        )
    if not body or len(body[0]) < width:
        return None
    columns = list(zip(*body, strict=True))[:width]
    numeric = [_is_numeric(column) for column in columns]
    units = [not numeric[at] and _has_units(column) for at, column in enumerate(columns)]
    if not any(numeric + units):
        return None
    numbers = [[without_unit(cell)[0] for cell in column] for column in compress(columns, units)]
    notation = find_notation(
        [*compress(columns, numeric), *numbers], delimiter, hints.decimal, name
    )
    bare, numeric = numeric, [a or b for a, b in zip(numeric, units, strict=True)]
    start = 0
    if not header:
        header, start = find_header(filled, delimiter, numeric, body)
    while (
        not header
        and start
        and delimiter in lines[start - 1]
        and not any(split(lines[start - 1], delimiter))
    ):
        start -= 1
    names = header or [""] * width
    plain = [bare[at] and not _may_be_label(at, names, columns, hints) for at in range(width)]
    extra = [False] * (len(names) - width)
    return Layout(delimiter, notation, header, numeric + extra, plain + extra, start)


def _may_be_label(at: int, names: list[str], columns: list[tuple[str, ...]], hints: Hints) -> bool:
    name, cells = names[at], columns[at]
    if hints.label:
        return key(hints.label) in (key(name), str(at + 1))
    repeats = len(set(cells)) <= len(cells) / 2 or len(columns) > 100  # a wide sample is short
    at_an_end = len(columns) > 1 and at in (0, len(columns) - 1)
    return is_label_name(name) or repeats and (at_an_end or may_be_label_name(name, []))


def _has_units(column: tuple[str, ...]) -> bool:
    return sum(map(is_reading, column)) > sum(not is_missing(cell) for cell in column) / 2


def _is_one_column(lines: list[str], name: str, decimal: str | None) -> bool:
    """Whether lines such as 21,5 are one reading each, and not two whole numbers."""
    pairs = [line for line in lines[1:] if "," in line]
    if not pairs or not all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:]):
        return False
    if not decimal and "," not in lines[0]:
        raise InputError(
            f"{name}: {quote(pairs[0])} could be one number or two. "
            "Give --decimal ',' for one, or --decimal '.' for two."
        )
    return decimal == "," and not (is_word(lines[0]) and "," in lines[0])


def _find_delimiter(lines: list[str]) -> str:
    text = "".join(lines)
    marks = [mark for mark in _DELIMITERS if mark in text or mark == "\t"]
    bodies = {mark: _body(lines, mark) for mark in marks}
    if SPACES in bodies and _fit(bodies["\t"]) > 0 and len(bodies["\t"]) >= len(bodies[SPACES]):
        del bodies[SPACES]  # it would also split a label such as "speed 2"
    return max(bodies, key=lambda mark: _fit(bodies[mark]))


def _spread(lines: list[str]) -> list[str]:
    """Pick evenly spaced lines that hold about _SAMPLE_CELLS cells in all."""
    wanted = max(5, _SAMPLE_CELLS * 6 * len(lines) // max(1, sum(map(len, lines))))
    return lines[:: max(1, len(lines) // wanted)]


def _body(lines: list[str], delimiter: str) -> list[list[str]]:
    """Return the rows that hold a number and have the commonest length."""
    rows = [split(line, delimiter) for line in lines]
    rows = [cells for cells in rows if any(map(is_reading, cells))]
    if delimiter == SPACES:  # a sentence with a number in it is not a row
        rows = [row for row in rows if _word_count(row) <= max(2, len(row) / 2)]
    lengths = Counter(map(len, rows))
    usual = max(lengths, key=lambda length: (lengths[length] * length, length), default=0)
    return [cells for cells in rows if len(cells) == usual]


def _word_count(cells: list[str]) -> int:
    return sum(is_word(cell) and not is_reading(cell) for cell in cells)


def _fit(body: list[list[str]]) -> float:
    """Score a delimiter: a point for each number, less one for each cell still to be split."""
    cells = [cell for row in body for cell in row]
    score = sum(1 if is_reading(cell) else -bool(_UNSPLIT.search(cell)) for cell in cells)
    return score if body else float("-inf")


def _is_numeric(column: tuple[str, ...]) -> bool:
    return sum(map(is_number, column)) >= max(1, sum(map(is_word, column)))
