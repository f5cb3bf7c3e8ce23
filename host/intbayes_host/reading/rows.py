"""Reading one file into rows of cells: clean blocks with a library, the others line by line."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from .bulk import read_bulk
from .cells import BROKEN_ROW, FILLER, ColumnReader, Words, word_cell
from .layout import COMMENT, SPACES, Layout, find_layout, holds_readings, is_remark, split, trimmed
from .lines import BULK_CHARACTERS, lines_of, read_blocks
from .names import key
from .notation import is_number, is_word
from .notes import Notes, quote
from .sources import display_name, open_text

_Converters = dict[int | str, Callable[[str], float]]
_CELLS_AT_ONCE = 2**14
_SWAP_MARKS = str.maketrans(",.", ".,")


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
        blocks = read_blocks(file, name, advance)
        text = next(blocks, "")
        head = lines_of(text)
        layout = find_layout(head, name, decimal)
        if layout is None:
            return None
        reader = _RowReader(name, layout, words, notes)
        reader.skip_preamble(head[: layout.start])
        reader.read(head[layout.start :], layout.start + 1)
        line_count = len(head)
        for text in blocks:
            line_count += reader.read_block(text, line_count + 1)
    if not reader.lines:
        return None
    cells = np.frombuffer(reader.cells).reshape(len(reader.lines), -1)
    lines = np.frombuffer(reader.lines, np.intc)
    return FileRows(path, layout.header, cells, lines, not text.endswith("\n"))


class _RowReader:
    def __init__(self, name: str, layout: Layout, words: Words, notes: Notes) -> None:
        # An array.array grows in place, so a large file is never held twice.
        self.cells, self.lines = array("d"), array("i")
        self._name, self._layout, self._notes = name, layout, notes
        self._width = len(layout.numeric)
        self._columns = [ColumnReader(words, layout.notation) for _ in layout.numeric]
        self._header = [key(name) for name in layout.header or []]
        self._header_line = ""
        self._order = list(range(self._width))  # changes if a repeated header has another order
        self._required = max((i + 1 for i, kind in enumerate(layout.numeric) if kind), default=1)

    def skip_preamble(self, lines: list[str]) -> None:
        above = lines[:-1] if self._header else lines
        self._header_line = lines[-1] if self._header else ""
        skipped = [line for line in above if line.strip(" \t,;|") and not COMMENT.match(line)]
        if skipped:
            self._notes.add(
                "files with lines above the data",
                f"{self._name}: skipped {len(skipped)} line(s) above the data, "
                f"starting with {quote(skipped[0])}",
            )

    def read_block(self, text: str, first_number: int) -> int:
        """Read a block of lines, in bulk if it is large and clean. Return how many it has."""
        cells = None
        if len(text) >= BULK_CHARACTERS and self._is_plain(text):
            cells = read_bulk(text, self._layout, self._columns)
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
        numeric = self._layout.numeric
        names = compress(self._layout.header or [], numeric)
        if all(map(is_number, names)) and self._header_line and self._header_line in text:
            return False
        comments = not numeric[0] and any(mark in text for mark in ("#", "//", "%"))
        return not comments and self._order == sorted(self._order)

    def read(self, lines: list[str], first_number: int) -> None:
        blank = " \t" + self._layout.delimiter
        filled = [bool(line.strip(blank)) for line in lines]
        numbers = list(compress(range(first_number, first_number + len(lines)), filled))
        lines = list(compress(lines, filled))
        block = self._read_clean(lines) if lines else None
        if block is not None:
            self.cells.frombytes(block.tobytes())
            self.lines.fromlist(numbers)
            return
        for number, line in zip(numbers, lines, strict=True):
            if row := self._read_line(line, number):
                self.cells.fromlist(row)
                self.lines.append(number)

    def _read_clean(self, lines: list[str]) -> Floats | None:
        """Read lines that are all whole rows, whose readings are numbers or empty."""
        layout = self._layout
        if self._header_line in lines or self._order != sorted(self._order):
            return None
        if not layout.numeric[0] and any(map(COMMENT.match, lines)):
            return None
        converters: _Converters = {
            i: column.__getitem__ for i, column in enumerate(self._columns) if not layout.numeric[i]
        }
        if layout.notation.decimal == ",":  # NumPy knows only the point
            if layout.delimiter == ",":
                return None
            lines = "\n".join(lines).translate(_SWAP_MARKS).split("\n")
            converters = {i: _swapping_back(read) for i, read in converters.items()}
        block = _load(lines, layout.delimiter, converters)
        if block is None and layout.delimiter != SPACES:
            block = _load(_fill_gaps(lines, layout.delimiter), layout.delimiter, converters)
        if block is None or len(block) != len(lines) or block.shape[1] < self._width:
            return None
        return block[:, : self._width] if np.isnan(block[:, self._width :]).all() else None

    def _read_line(self, line: str, number: int) -> list[float] | None:
        cells = split(line, self._layout.delimiter)
        filled = trimmed(cells)
        if not filled or self._is_comment(line, cells):
            return None
        if self._is_header(filled):
            self._follow_header(filled)
            return None
        if self._fits(cells):
            cells += [""] * (self._width - len(cells))
            cells = [cells[i] for i in self._order]
            if holds_readings(list(compress(cells, self._layout.numeric))):
                return [column[cell] for column, cell in zip(self._columns, cells, strict=True)]
        elif sum(map(is_number, filled)) >= len(filled) / 2 and not is_remark(line):
            self._notes.add(
                "unreadable rows",
                f"{self._name}, line {number}: {len(cells)} cell(s) where {self._width} were "
                f"expected, so its readings are not used: {quote(line)}",
            )
            return [word_cell(BROKEN_ROW)] * self._width
        self._notes.add("lines skipped", f"{self._name}, line {number}: skipped {quote(line)}")
        return None

    def _fits(self, cells: list[str]) -> bool:
        """A row may stop before text columns, such as remarks, but may not have lost a reading."""
        if len(cells) >= self._width:
            return not any(cells[self._width :])
        shifted = self._layout.numeric[len(cells) - 1] and is_word(cells[-1])
        return len(cells) >= self._required and not shifted

    def _is_comment(self, line: str, cells: list[str]) -> bool:
        """Tell a comment from a row whose first cell is a label such as #ff0000."""
        mark = COMMENT.match(line)
        if not mark:
            return False
        return self._layout.numeric[0] or len(cells) < self._width or mark[0] != "#"

    def _is_header(self, cells: list[str]) -> bool:
        if not self._header or key(cells[-1]) not in self._header:
            return False
        return sorted(filter(None, map(key, cells))) == sorted(filter(None, self._header))

    def _follow_header(self, cells: list[str]) -> None:
        names = [key(cell) for cell in cells]
        if len(set(names)) == self._width:
            self._order = [names.index(name) for name in self._header]


def _load(lines: list[str], delimiter: str, converters: _Converters) -> Floats | None:
    try:
        return np.loadtxt(
            lines,
            delimiter=None if delimiter == SPACES else delimiter,
            converters=converters,
            comments=None,
            quotechar='"',
            ndmin=2,
            encoding=None,
        )
    except ValueError:
        return None


def _fill_gaps(lines: list[str], delimiter: str) -> list[str]:
    """Write FILLER in the empty cells, which NumPy does not accept."""
    gap, filled = delimiter * 2, delimiter + FILLER + delimiter
    # Twice, because neighbouring gaps share a delimiter.
    return [
        f"{delimiter}{line}{delimiter}".replace(gap, filled).replace(gap, filled)[1:-1]
        for line in lines
    ]


def _swapping_back(read: Callable[[str], float]) -> Callable[[str], float]:
    return lambda text: read(text.translate(_SWAP_MARKS))
