"""Reading one file into rows of cells: clean blocks with NumPy, the others line by line."""

import re
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .cells import BROKEN_ROW, ColumnReader, Floats, Words, word_cell
from .layout import COMMENT, SPACES, Layout, find_layout, split, trimmed
from .names import key
from .notation import is_missing, is_number
from .notes import Notes, quote
from .sources import display_name, open_text

_BLOCK_CHARACTERS = 2**17
_MAX_LINE_CHARACTERS = 2**20
_SWAP_MARKS = str.maketrans(",.", ".,")
# Byte-order marks, DOS's end-of-file mark, and the zeros that a power cut leaves on a card.
_INVISIBLE = "\ufeff\x1a\0"
# The Arduino serial monitor's "12:00:01.234 -> ", and the brackets of a printed tuple or list.
_MONITOR_TIME = re.compile(r"^\d\d:\d\d:\d\d[.:]\d+ -> ?", re.MULTILINE)
_BRACKETED = re.compile(r"^[(\[](.*,.*)[)\]]$", re.MULTILINE)


@dataclass(frozen=True)
class FileRows:
    path: str
    header: list[str] | None
    cells: Floats
    lines: NDArray[np.intc]  # each row's line number
    unfinished: bool  # the last line has no line end


def read_rows(
    path: str, words: Words, notes: Notes, decimal: str | None, advance: Callable[[int], object]
) -> FileRows | None:
    """Read a file, or return None if it holds no readings. `advance` is told of progress."""
    name = display_name(path)
    with open_text(path) as file:
        blocks = _blocks(file, name, advance)
        head = next(blocks, [])
        layout = find_layout(head, name, decimal)
        if layout is None:
            return None
        reader = _RowReader(name, layout, words, notes)
        reader.note_preamble(head[: layout.start])
        line_number, unfinished = layout.start + 1, False
        for lines in chain([head[layout.start :]], blocks):
            unfinished = bool(lines and lines.pop())  # see _blocks
            reader.read(lines, line_number)
            line_number += len(lines)
    if not reader.lines:
        return None
    cells = np.frombuffer(reader.cells).reshape(len(reader.lines), -1)
    return FileRows(path, layout.header, cells, np.frombuffer(reader.lines, np.intc), unfinished)


def _blocks(file: IO[str], name: str, advance: Callable[[int], object]) -> Iterator[list[str]]:
    """Yield lists of whole lines. Each ends in an extra item: "" after a line end, else " "."""
    while text := file.read(_BLOCK_CHARACTERS):
        rest = file.readline(_MAX_LINE_CHARACTERS)
        if len(rest) == _MAX_LINE_CHARACTERS:
            raise InputError(
                f"{name}: a line is over the limit of {_MAX_LINE_CHARACTERS:,} characters. "
                "Save the data as CSV, with one row for each reading."
            )
        text += rest
        advance(len(text))
        for character in _INVISIBLE:
            text = text.replace(character, "")
        if ">" in text:
            text = _MONITOR_TIME.sub("", text)
        if "(" in text or "[" in text:
            text = _BRACKETED.sub(r"\1", text)
        yield (text if text.endswith("\n") else text + "\n ").split("\n")


class _RowReader:
    def __init__(self, name: str, layout: Layout, words: Words, notes: Notes) -> None:
        # An array.array grows in place, so a large file is never held twice.
        self.cells, self.lines = array("d"), array("i")
        self._name, self._layout, self._notes = name, layout, notes
        self._width = len(layout.numeric)
        self._columns = [ColumnReader(words, layout.notation) for _ in layout.numeric]
        self._header = [key(name) for name in layout.header or []]
        self._order = list(range(self._width))  # changes if a repeated header has another order
        self._required = max((i + 1 for i, kind in enumerate(layout.numeric) if kind), default=1)

    def note_preamble(self, lines: list[str]) -> None:
        above = lines[:-1] if self._header else lines
        skipped = [line for line in above if line.strip(" \t,;|") and not COMMENT.match(line)]
        if skipped:
            self._notes.add(
                "files with lines above the data",
                f"{self._name}: skipped {len(skipped)} line(s) above the data, "
                f"starting with {quote(skipped[0])}",
            )

    def read(self, lines: list[str], first: int) -> None:
        """Read lines numbered from `first`, halving a block to corner the lines that need care."""
        block = self._read_clean(lines)
        if block is not None:
            self.cells.frombytes(block.tobytes())
            self.lines.extend(range(first, first + len(lines)))
            return
        for number, line in enumerate(lines, first):
            row = self._read_line(line, number)
            if row:
                self.cells.extend(row)
                self.lines.append(number)

    def _read_clean(self, lines: list[str]) -> Floats | None:
        """Read lines that are all complete rows, with numbers wherever numbers are expected."""
        layout = self._layout
        if not lines or not lines[0].strip() or self._order != sorted(self._order):
            return None
        if not layout.numeric[0] and any(map(COMMENT.match, lines)):
            return None
        converters = {
            i: column.__getitem__ for i, column in enumerate(self._columns) if not layout.numeric[i]
        }
        if layout.notation.decimal == ",":
            if layout.delimiter == ",":
                return None
            lines = [line.translate(_SWAP_MARKS) for line in lines]
            converters = {i: _swapping_back(read) for i, read in converters.items()}
        try:
            block = np.loadtxt(
                lines,
                delimiter=None if layout.delimiter == SPACES else layout.delimiter,
                converters=converters,  # type: ignore[arg-type]
                comments=None,
                quotechar='"',
                ndmin=2,
                encoding=None,
            )
        except ValueError:
            return None
        return block if block.shape == (len(lines), self._width) else None

    def _read_line(self, line: str, number: int) -> list[float] | None:
        cells = split(line, self._layout.delimiter)
        filled = trimmed(cells)
        if not filled or self._is_comment(line, cells):
            return None
        if len(filled) <= self._width and len(cells) >= self._required:
            cells += [""] * (self._width - len(cells))
            row = [column[cells[i]] for column, i in zip(self._columns, self._order, strict=True)]
            if self._holds_readings(row, cells) and not self._is_header(filled):
                return row
        elif len(filled) > 1 and sum(map(is_number, filled)) >= len(filled) / 2 or is_number(line):
            self._notes.add(
                "unreadable rows",
                f"{self._name}, line {number}: {len(cells)} cell(s) where {self._width} were "
                f"expected, so its readings are not used: {quote(line)}",
            )
            return [word_cell(BROKEN_ROW)] * self._width
        if self._is_header(filled):
            self._follow_header(filled)
        else:
            self._notes.add("lines skipped", f"{self._name}, line {number}: skipped {quote(line)}")
        return None

    def _is_comment(self, line: str, cells: list[str]) -> bool:
        """Tell a comment from a row whose first cell is a label such as #ff0000."""
        mark = COMMENT.match(line)
        if not mark:
            return False
        return self._layout.numeric[0] or len(cells) < self._width or mark[0] != "#"

    def _holds_readings(self, row: list[float], cells: list[str]) -> bool:
        if any(cell == cell for cell in row):
            return True
        return all(
            map(is_missing, (c for c, n in zip(cells, self._layout.numeric, strict=False) if n))
        )

    def _is_header(self, cells: list[str]) -> bool:
        if not self._header or key(cells[-1]) not in self._header:
            return False
        return sorted(filter(None, map(key, cells))) == sorted(filter(None, self._header))

    def _follow_header(self, cells: list[str]) -> None:
        names = [key(cell) for cell in cells]
        if len(set(names)) == self._width:
            self._order = [names.index(name) for name in self._header]


def _swapping_back(read: Callable[[str], float]) -> Callable[[str], float]:
    return lambda text: read(text.translate(_SWAP_MARKS))
