"""Reading one file into rows of cells: clean blocks with a library, the others line by line."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from .bulk import read_bulk, read_lines
from .cells import BROKEN_ROW, EMPTY, ColumnReader, Words, word_cell, word_indexes
from .formats import Document
from .layout import Layout, find_layout
from .lines import BULK_CHARACTERS, lines_of
from .names import key
from .notation import Hints, Notation, is_number, is_reading, is_word
from .notes import Notes, quote
from .sources import display_name
from .splitting import COMMENT, holds_readings, is_remark, split, trimmed

_CELLS_AT_ONCE = 2**14
_POINT = Notation(".", False)


@dataclass(frozen=True)
class FileRows:
    path: str
    header: list[str] | None
    cells: Floats
    lines: NDArray[np.intc]  # each row's line number
    unfinished: bool  # the last line has no line end
    layout: Layout
    rate: float | None
    roles: dict[str, str]


def read_rows(
    document: Document,
    words: Words,
    notes: Notes,
    hints: Hints,
    advance: Callable[[int], object],
    before: Layout | None,
) -> FileRows | None:
    """Read a table, or return None if it holds no readings. `advance` is told of progress."""
    name, text = display_name(document.path), next(document.blocks, "")
    head = lines_of(text)
    advance(len(text))
    # Finding a small file's layout takes longer than reading it, so try the last file's first.
    reader = before and _RowReader(name, before, words, notes, hints)
    if not reader or not reader.read_alike(head, document.header):
        layout = find_layout(head, name, hints, document.header)
        if layout is None:
            return None
        reader = _RowReader(name, layout, words, notes, hints)
        reader.skip_preamble(head[: layout.start])
        reader.read(head[layout.start :], layout.start + 1)
    line_count = len(head)
    for text in document.blocks:
        advance(len(text))
        line_count += reader.read_block(text, line_count + 1)
    layout, lines = reader.layout, np.frombuffer(reader.lines, np.intc)
    cells = np.frombuffer(reader.cells).reshape(len(lines), len(layout.numeric))
    end = len(cells)
    while end and np.isnan(cells[end - 1]).all() and (word_indexes(cells[end - 1]) <= EMPTY).all():
        end -= 1
    if not end:
        return None
    if hints.blank_rows and end < len(cells) - 1:  # a spreadsheet pads its end with such rows
        cells, lines = cells[:end], lines[:end]
    unfinished = not text.endswith("\n")
    return FileRows(
        document.path,
        layout.header,
        cells,
        lines,
        unfinished,
        layout,
        document.rate,
        document.roles,
    )


class _RowReader:
    def __init__(self, name: str, layout: Layout, words: Words, notes: Notes, hints: Hints) -> None:
        # An array.array grows in place, so a large file is never held twice.
        self.cells, self.lines = array("d"), array("i")
        self._name, self.layout, self._notes = name, layout, notes
        self._width = len(layout.numeric)
        self._blank_rows = hints.blank_rows
        self._columns = [ColumnReader(words, layout.notation, not plain) for plain in layout.plain]
        self._header = [key(name) for name in layout.header or []]
        self._header_line = ""
        self._order = list(range(self._width))  # changes if a repeated header has another order
        self._required = max((i + 1 for i, kind in enumerate(layout.numeric) if kind), default=1)

    def read_alike(self, lines: list[str], header: list[str] | None) -> bool:
        """Read the lines only if they are all clean in this layout, and say whether they were."""
        layout, start = self.layout, self.layout.start
        if start > bool(layout.header) or len(lines) <= start or not all(lines):
            return False
        named = split(lines[0], layout.delimiter) if start else header
        if named != layout.header or layout.delimiter == ";" or layout.notation != _POINT:
            return False
        self._header_line = lines[0] if start else ""
        return self._read_clean(lines[start:], list(range(start + 1, len(lines) + 1)))

    def skip_preamble(self, lines: list[str]) -> None:
        above = lines[:-1] if self._header else lines
        self._header_line = lines[-1] if self._header and lines else ""
        skipped = [line for line in above if line.strip(" \t,;|") and not COMMENT.match(line)]
        if skipped:
            self._notes.lone_words.update(filter(str.isalpha, [skipped[-1].strip(" :")]))
            self._notes.add(
                "files with lines above the data",
                f"{self._name}: skipped {len(skipped)} line(s) above the data, "
                f"starting with {quote(skipped[0])}",
            )

    def read_block(self, text: str, first_number: int) -> int:
        """Read a block of lines, in bulk if it is large and clean. Return how many it has."""
        cells = None
        if len(text) >= BULK_CHARACTERS and self._is_plain(text):
            cells = read_bulk(text, self.layout, self._columns)
        if cells is not None:
            self.cells.frombytes(cells.data.cast("B"))
            self.lines.frombytes((first_number + np.arange(len(cells), dtype=np.intc)).tobytes())
            return len(cells)
        lines = lines_of(text)
        step = 1 + _CELLS_AT_ONCE // self._width  # a fault slows down only the lines around it
        for start in range(0, len(lines), step):
            self.read(lines[start : start + step], first_number + start)
        return len(lines)

    def _is_plain(self, text: str) -> bool:
        """Whether no line can be a header or a comment that would pass for a row."""
        plain = self.layout.plain
        names = compress(self.layout.header or [], plain)
        if all(map(is_number, names)) and self._header_line and self._header_line in text:
            return False
        comments = not plain[0] and any(mark in text for mark in ("#", "//", "%"))
        return any(plain) and not comments and self._order == sorted(self._order)

    def read(self, lines: list[str], first_number: int) -> None:
        blank = " \t" + self.layout.delimiter
        if self._blank_rows:
            blank = " \t".replace(self.layout.delimiter, "") + " "
        filled = [bool(line.strip(blank)) for line in lines]
        numbers = list(compress(range(first_number, first_number + len(lines)), filled))
        lines = list(compress(lines, filled))
        if not lines or self._read_clean(lines, numbers):
            return
        for number, line in zip(numbers, lines, strict=True):
            if row := self._read_line(line, number):
                self.cells.fromlist(row)
                self.lines.append(number)

    def _read_clean(self, lines: list[str], numbers: list[int]) -> bool:
        """Read lines if they are all whole rows, whose readings are numbers or missing."""
        layout = self.layout
        if self._header_line in lines or self._order != sorted(self._order):
            return False
        if not layout.plain[0] and (not any(layout.plain) or any(map(COMMENT.match, lines))):
            return False
        block = read_lines(lines, layout, self._columns)
        if block is None:
            return False
        self.cells.frombytes(block.tobytes())
        self.lines.fromlist(numbers)
        return True

    def _read_line(self, line: str, number: int) -> list[float] | None:
        cells = split(line, self.layout.delimiter)
        filled = trimmed(cells)
        if not filled:
            return [word_cell(EMPTY)] * self._width if self._blank_rows else None
        if self._is_comment(line, cells):
            return None
        if self._is_header(filled):
            self._follow_header(filled)
            return None
        if self._fits(cells):
            cells += [""] * (self._width - len(cells))
            cells = [cells[i] for i in self._order]
            readings = list(compress(cells, self.layout.numeric))
            failed = len(readings) > 1 and len(set(readings)) == 1 and bool(self.lines)  # ERR,ERR
            if holds_readings(readings) or failed:
                return [column[cell] for column, cell in zip(self._columns, cells, strict=True)]
        elif sum(map(is_reading, filled)) >= len(filled) / 2 and not is_remark(line):
            self._notes.add(
                "unreadable rows",
                f"{self._name}, line {number}: {len(cells)} cell(s) where {self._width} were "
                f"expected, so its readings are not used: {quote(line)}",
            )
            return [word_cell(BROKEN_ROW)] * self._width
        self._notes.lone_words.update(filter(str.isalpha, [line.strip(" :")]))
        self._notes.add("lines skipped", f"{self._name}, line {number}: skipped {quote(line)}")
        return None

    def _fits(self, cells: list[str]) -> bool:
        """A row may stop before text columns, such as remarks, but may not have lost a reading."""
        if len(cells) >= self._width:
            return not any(cells[self._width :])
        shifted = (
            self.layout.numeric[len(cells) - 1] and is_word(cells[-1]) and not is_reading(cells[-1])
        )
        return len(cells) >= self._required and not shifted

    def _is_comment(self, line: str, cells: list[str]) -> bool:
        """Tell a comment from a row whose first cell is a label such as #ff0000."""
        mark = COMMENT.match(line)
        if not mark:
            return False
        return self.layout.numeric[0] or len(cells) < self._width or mark[0] != "#"

    def _is_header(self, cells: list[str]) -> bool:
        if not self._header or key(cells[-1]) not in self._header:
            return False
        return sorted(filter(None, map(key, cells))) == sorted(filter(None, self._header))

    def _follow_header(self, cells: list[str]) -> None:
        names = [key(cell) for cell in cells]
        if len(set(names)) == self._width:
            self._order = [names.index(name) for name in self._header]
