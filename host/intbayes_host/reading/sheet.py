"""All the files' rows in one grid, with their columns matched by name."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..errors import InputError
from ..limits import MAX_FEATURES
from ..progress import progress
from .cells import BROKEN_ROW, NO_SUCH_COLUMN, Words, word_cell, word_indexes
from .column import Column, with_readings
from .formats import documents
from .names import key
from .notation import Hints
from .notes import Notes, listing, quote
from .rows import FileRows, read_rows
from .sources import display_name


@dataclass(frozen=True)
class Sheet:
    paths: list[str]
    starts: list[int]  # the row at which each file starts
    has_header: bool
    cells: Floats
    columns: list[Column]
    lines: NDArray[np.intc]
    broken: NDArray[np.bool_]  # for each row, whether it had too many or too few cells
    unfinished_rows: list[int]  # rows that end a file without a line end
    rates: list[float | None]  # that the files state, in hertz
    roles: dict[str, str]  # that the first file gives its columns

    @property
    def name(self) -> str:
        first = display_name(self.paths[0])
        return first if len(self.paths) == 1 else f"{first} and {len(self.paths) - 1} more"

    def file_of(self, row: int) -> str:
        return display_name(self.paths[int(np.searchsorted(self.starts, row, "right")) - 1])

    def place(self, row: int) -> str:
        return f"{self.file_of(row)}, line {self.lines[row]}"

    def file_indexes(self) -> NDArray[np.intp]:
        """Return each row's index into `paths`."""
        return np.repeat(np.arange(len(self.paths)), np.diff([*self.starts, len(self.cells)]))

    def named(self, name: str) -> Column | None:
        exact = [column for column in self.columns if column.name == name]
        close = exact or [column for column in self.columns if key(column.title) == key(name)]
        return close[0] if close else None

    def find(self, wanted: str, flag: str) -> Column:
        """Return the column that the user gave to `flag`, by name or by 1-based number."""
        if column := self.named(wanted):
            return column
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        known = f"one of {listing(c.title for c in self.columns)}, or " if self.has_header else ""
        raise InputError(
            f"{self.name}: no column {quote(wanted)}. "
            f"Give {flag} {known}a number from 1 to {len(self.columns)}."
        )

    def listed(self, entries: Sequence[str], flag: str) -> list[Column]:
        """Return the columns in `entries`: each is a name, or several with commas between.

        A name may have the wildcards * and ?.
        """
        lists = ([entry] if self.named(entry) else entry.split(",") for entry in entries)
        return [c for names in lists for name in names for c in self._matching(name.strip(), flag)]

    def _matching(self, pattern: str, flag: str) -> list[Column]:
        if not self.named(pattern) and ("*" in pattern or "?" in pattern):
            wanted = key(pattern).replace("[", "[[]")  # brackets are common in names, as units
            if found := [c for c in self.columns if fnmatchcase(key(c.title), wanted)]:
                return found
        return [self.find(pattern, flag)]

    def require_everywhere(self, column: Column, remedy: str) -> None:
        lacking = word_indexes(column.cells[self.starts]) == NO_SUCH_COLUMN
        if lacking.any():
            raise InputError(
                f"{display_name(self.paths[lacking.argmax()])}: no column {quote(column.title)}, "
                f"which {display_name(self.paths[lacking.argmin()])} has. {remedy}"
            )


def read_sheet(found: Sequence[str], notes: Notes, hints: Hints) -> Sheet:
    size = sum(os.path.getsize(path) for path in found if os.path.isfile(path))
    words = Words()
    files: list[FileRows] = []
    with progress("Reading", size or None, "B") as bar:
        for path in found:
            for document in documents(path, hints):
                before = files[-1].layout if files else None
                if rows := read_rows(document, words, notes, hints, bar.update, before):
                    files.append(rows)
                else:
                    name = display_name(document.path)
                    notes.add("files skipped", f"{name}: skipped, as it has no readings")
    if not files:
        raise InputError(
            f"{display_name(found[0])}: empty, or no rows of numbers. Save a table with a row for "
            "each sample: CSV, a workbook, or JSON that is a list of records."
        )
    sheet = _join(files, words, notes)
    if sheet.broken.mean() > 0.5:
        raise InputError(
            f"{sheet.place(int(sheet.broken.argmax()))}: this row and most others have the wrong "
            "number of cells. Give every row the same columns."
        )
    return sheet


def _join(files: list[FileRows], words: Words, notes: Notes) -> Sheet:
    names, places = _match_columns(files, notes)
    broken = word_indexes(np.concatenate([file.cells[:, 0] for file in files])) == BROKEN_ROW
    rates, roles = [file.rate for file in files], files[0].roles
    ends = np.cumsum([len(file.cells) for file in files]).tolist()
    starts = [0, *ends[:-1]]
    paths = [file.path for file in files]
    has_header = any(file.header for file in files)
    lines = np.concatenate([file.lines for file in files])
    unfinished = [end - 1 for end, file in zip(ends, files, strict=True) if file.unfinished]
    cells = files[0].cells if len(files) == 1 else _stack(files, places, len(names))
    firsts = np.array(starts)
    columns = [Column(i, n, cells[:, i], cells[:, i], words, firsts) for i, n in enumerate(names)]
    columns = with_readings(columns)
    return Sheet(paths, starts, has_header, cells, columns, lines, broken, unfinished, rates, roles)


def _stack(files: list[FileRows], places: list[list[int]], width: int) -> Floats:
    """Copy the files into one grid, emptying the list so that each is freed in turn."""
    cells, start = np.empty((sum(len(file.cells) for file in files), width)), 0
    for place in places:
        part = files.pop(0).cells
        rows = cells[start : start + len(part)]
        rows[:] = word_cell(NO_SUCH_COLUMN)
        rows[:, place] = part
        start += len(part)
    return cells


def _match_columns(files: list[FileRows], notes: Notes) -> tuple[list[str], list[list[int]]]:
    """Return the names of all columns, and for each file where its columns go among them."""
    model = next((file for file in files if file.header), files[0])
    model_names = _distinct_names(model, notes)
    names = list(model_names)
    places = []
    for file in files:
        if not file.header and file.cells.shape[1] != len(model_names):
            raise InputError(
                f"{display_name(file.path)}: {file.cells.shape[1]} columns, but "
                f"{display_name(model.path)} has {len(model_names)}. Give every file the same "
                "columns, or a header that names them."
            )
        if not file.header or file.header == model.header:
            places.append(list(range(len(model_names))))
            continue
        if len(names) > 2 * MAX_FEATURES:
            raise InputError(
                f"{display_name(file.path)}: the files have over {len(names):,} different columns. "
                "Name the columns the same in every file."
            )
        own = _distinct_names(file, notes)
        known = dict(zip(_match_keys(names), range(len(names)), strict=True))
        for name, match in zip(own, _match_keys(own), strict=True):
            if match not in known:
                known[match] = len(names)
                names.append(name)
        places.append([known[match] for match in _match_keys(own)])
    return names, places


def _match_keys(names: list[str]) -> list[str]:
    """Case does not count, except between names such as `t` and `T` in one header."""
    counts = Counter(map(key, names))
    return [(key(n) if counts[key(n)] == 1 else n) or f"\0{i}" for i, n in enumerate(names)]


def _distinct_names(file: FileRows, notes: Notes) -> list[str]:
    names: list[str] = []
    taken = set(file.header or [])
    for name in file.header or [""] * file.cells.shape[1]:
        if name and name in names:
            renamed = next(f"{name}_{n}" for n in range(2, 10**6) if f"{name}_{n}" not in taken)
            notes.add(
                "columns renamed",
                f"{display_name(file.path)}: the repeated column {quote(name)} is called "
                f"{quote(renamed)}",
            )
            taken.add(name := renamed)
        names.append(name)
    return names
