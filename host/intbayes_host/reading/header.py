"""Finding the line that names the columns, among titles, units and boot text."""

import re
from itertools import compress

from ..limits import MAX_COLUMNS
from .names import is_label_name
from .notation import CLOCK, KNOWN_UNIT, is_missing, is_number, is_reading, is_word, without_unit
from .splitting import BOOT_TEXT, COMMENT, SPACES, holds_readings, is_remark, split, trimmed

_UNIT = re.compile(rf"[(\[].*[)\]]|{KNOWN_UNIT}")


def find_header(
    lines: list[tuple[int, str]], delimiter: str, numeric: list[bool], body: list[list[str]]
) -> tuple[list[str] | None, int]:
    """Return the column names, if any, and the index of the line at which to start reading."""
    candidates = []
    first_row = None
    for index, line in lines:
        if BOOT_TEXT.search(line[:200]):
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
