"""Working out from a file's first lines how it is separated and where its data starts."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress

from ..errors import InputError
from ..limits import MAX_COLUMNS, MAX_FEATURES
from .names import is_label_name, key, may_be_label_name
from .notation import (
    CLOCK,
    KNOWN_UNIT,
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

SPACES = " "
COMMENT = re.compile(r"\s*(#(?!N/A|DIV/0|VALUE|NUM|REF)|//|%)+\s*")
_DELIMITERS = ("\t", ";", ",", "|", SPACES)  # a tie goes to the first
_SAMPLE_CELLS = 2000
_UNSPLIT = re.compile(r"\d[\t;,|]|[\t;,|]\s*-?\d|\d +-?\d(?!\d?:)")
_STARTS_AS_NUMBER = re.compile(r"\W?\.?\d")
_BOOT_TEXT = re.compile(
    r"rst:0x|rst cause|^ets |^load[: ]0x|^mode:.IO|^configsip|^clk_drv|^entry 0x|^tail \d|^chksum"
    r"|^MicroPython|^Type \"help|^MPY:|^>>>|^[IWE] \(\d+\)|^sep=|^@\w|\.\.\.$"
)
_UNIT = re.compile(rf"[(\[].*[)\]]|{KNOWN_UNIT}")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    notation: Notation
    header: list[str] | None
    numeric: list[bool]  # for each column, whether the first lines hold mostly numbers there
    plain: list[bool]  # and whether they are bare numbers, whose spelling cannot matter
    start: int  # index of the first line after the header or the preamble


def split(line: str, delimiter: str) -> list[str]:
    """Split one line by itself, so that a stray quote cannot swallow the lines after it."""
    if delimiter == SPACES:
        line = line.replace("\t", " ").strip()
    if '"' not in line and delimiter != SPACES:
        return [cell.strip() for cell in line.split(delimiter)] if line else []
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # a cell of over 128 kB
        return [line]
    return [cell.strip() for cell in cells]


def trimmed(cells: list[str]) -> list[str]:
    """Drop the empty cells that trailing separators leave."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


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
        header, start = _find_header(filled, delimiter, numeric, body)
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


def is_remark(line: str) -> bool:
    """Whether the line is plainly a comment or a board's boot text."""
    return bool(_BOOT_TEXT.search(line[:200]) or re.match(r"\s*(#+\s|//|%)", line))


def holds_readings(cells: list[str]) -> bool:
    """Whether the cells of the numeric columns are readings, even if mistyped or missing."""
    return any(map(_STARTS_AS_NUMBER.match, cells)) or all(map(is_missing, cells))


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


def _find_header(
    lines: list[tuple[int, str]], delimiter: str, numeric: list[bool], body: list[list[str]]
) -> tuple[list[str] | None, int]:
    """Return the column names, if any, and the index of the line at which to start reading."""
    candidates = []
    first_row = None
    for index, line in lines:
        if _BOOT_TEXT.search(line[:200]):
            continue
        cells = split(line, delimiter)
        comment = COMMENT.match(line) if cells[0] != "#" or delimiter == SPACES else None
        if comment:
            cells = split(line[comment.end() :], delimiter)
        names = _as_header(trimmed(cells), numeric, body, exact=bool(comment) or delimiter == " ")
        if names:
            # A title or a row of units has few real names. Among equals, the last line wins.
            real = {name for name in names if name and not _UNIT.fullmatch(name)}
            candidates.append(((not comment, len(real) > len(numeric) / 2, index), names))
        elif not is_remark(line) and len(cells) >= len(numeric):
            readings = list(compress(cells, numeric))
            if first_row is None and holds_readings(readings):
                first_row = index
            if sum(map(is_reading, readings)) > len(readings) / 2:
                break
    if not candidates:
        return None, first_row or 0
    rank, names = max(candidates)
    return names, rank[-1] + 1


def _as_header(
    cells: list[str], numeric: list[bool], body: list[list[str]], exact: bool
) -> list[str] | None:
    """Return a name for every column if these cells can be the header."""
    width = len(numeric)
    if len(cells) == width - 1 and width > 2 and not any(map(is_number, cells)):
        # R writes no name for its row names; loggers forget the one for their label.
        first = [row[0] for row in body]
        numbers = [int(cell) for cell in first if cell.isdecimal() and len(cell) < 19]
        counts_up = len(numbers) == len(first) and numbers == sorted(numbers)
        row_names = len(set(first)) == len(first) and (counts_up or not numeric[0])
        in_front = (
            row_names
            or CLOCK.match(first[0])
            or not numeric[0]
            and numeric[-1]
            and not is_label_name(cells[0])
        )
        cells = ["", *cells] if in_front else [*cells, ""]
    if not width <= len(cells) <= (width if exact else MAX_COLUMNS):
        return None
    over_numbers = list(compress(cells, numeric))
    # 410nm is a name above plain numbers, and a reading above others like it.
    below = compress(body[-1], numeric)
    pairs = zip(over_numbers, below, strict=False)
    over_numbers = [a if is_number(b) else without_unit(a)[0] for a, b in pairs]
    words = sum(is_word(cell) and not CLOCK.match(cell) for cell in over_numbers)
    if words > sum(map(is_number, over_numbers)) and not all(map(is_missing, over_numbers)):
        return cells
    return cells if _has_numbers_for_names(cells, body) else None


def _has_numbers_for_names(cells: list[str], body: list[list[str]]) -> bool:
    """Recognise headers such as 410,435,460,label or a data frame's 0,1,2,3."""
    rest = [row for row in body if row[: len(cells)] != cells]
    for column, cell in enumerate(cells[: len(body[0])]):
        if is_label_name(cell) and rest and all(row[column] != cell for row in rest):
            return len(body) - len(rest) <= 1 + len(body) / 10 and len(set(cells)) == len(cells)
    names = cells[1:] if cells and not cells[0] else cells
    return len(names) > 2 and bool(rest) and names == [str(i) for i in range(len(names))]
