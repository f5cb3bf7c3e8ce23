"""One column of all the files, and what its cells are like."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from .cells import Words, word_indexes
from .notation import CLOCK, is_missing
from .notes import quote

_SAMPLE_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    name: str  # "" if it has none
    cells: Floats
    written: Floats  # the same, but with 21.5°C, 007 and true still as words
    vocabulary: Words  # shared by all columns
    starts: NDArray[np.intp]  # the row at which each file starts
    members: tuple["Column", ...] = ()  # the one-hot columns that this stands for

    @property
    def title(self) -> str:
        return self.name or f"column {self.index + 1}"

    @property
    def mention(self) -> str:
        if self.members:
            return f"the one-hot columns {', '.join(quote(c.title) for c in self.members[:12])}"
        return f"column {quote(self.name)}" if self.name else self.title

    @property
    def flag(self) -> str:
        """What names it on the command line."""
        return ",".join(str(column.index + 1) for column in self.members or [self])

    @cached_property
    def _sample(self) -> Floats:
        """Evenly spaced cells, or all of them if the column is short or nearly empty."""
        sample = self.cells[:: 1 + len(self.cells) // _SAMPLE_ROWS].copy()
        return sample if np.isfinite(sample).mean() > 0.5 else self.cells

    @cached_property
    def words(self) -> Counter[str]:
        """How often each word occurs, in a sample. Marks for missing readings are not words."""
        indexes = word_indexes(self._sample)
        found, counts = np.unique(indexes[indexes >= 0], return_counts=True)
        pairs = zip((self.vocabulary.texts[i] for i in found), counts.tolist(), strict=True)
        return Counter({text: count for text, count in pairs if not is_missing(text)})

    @cached_property
    def units(self) -> Counter[str]:
        """How many of those words are numbers with each unit, where "" is none."""
        units: Counter[str] = Counter()
        for word, count in self.words.items():
            if word in self.vocabulary.readings:
                units[self.vocabulary.readings[word][1]] += count
        return units

    @cached_property
    def unit(self) -> str:
        """The unit that nearly all its cells have, if there is one."""
        unit, count = (self.units.most_common(1) or [("", 0)])[0]
        return unit if count > max(0.8 * self.words.total(), self.number_count) else ""

    @cached_property
    def number_count(self) -> int:
        return int(np.isfinite(self._sample).sum())

    @cached_property
    def is_text(self) -> bool:
        """A sensor that mostly printed "error" between its readings is still not text."""
        if self.words.total() <= self.number_count:
            return False
        return len(np.unique(self.numbers())) <= max(10, len(self.words))

    @property
    def is_empty(self) -> bool:
        return not self.words and not self.number_count

    @property
    def is_clock(self) -> bool:
        first = list(self.words)[:20]
        return self.is_text and sum(bool(CLOCK.search(word)) for word in first) > len(first) / 2

    @cached_property
    def codes(self) -> NDArray[np.intp]:
        """Number the distinct cells. They are compared as bits, since every word is a NaN."""
        bits = self.written.view(np.int64).copy()
        return np.searchsorted(np.unique(bits), bits)

    def numbers(self) -> Floats:
        return self.cells[np.isfinite(self.cells)]

    def trend(self) -> tuple[Floats, Floats]:
        """Return the first numbers, and the steps between them within each file."""
        rows = np.flatnonzero(np.isfinite(self.cells[:_SAMPLE_ROWS]))
        if len(rows) < 3:
            rows = np.flatnonzero(np.isfinite(self.cells))
        values = self.cells[rows]
        within = np.diff(np.searchsorted(self.starts, rows, "right")) == 0
        with np.errstate(over="ignore"):
            return values, np.diff(values)[within if within.mean() > 0.5 else slice(None)]

    def with_values(self, values: dict[str, float]) -> "Column":
        """Return the column with numbers in place of those words. It changes the sheet's cells."""
        written, indexes = self.written.copy(), word_indexes(self.cells)
        found, places = np.unique(indexes, return_inverse=True)
        texts = self.vocabulary.texts
        numbers = np.array([values.get(texts[i], np.nan) if i >= 0 else np.nan for i in found])
        np.copyto(self.cells, numbers[places], where=~np.isnan(numbers)[places])
        return replace(self, written=written)


def with_readings(columns: list[Column]) -> list[Column]:
    """Read the words that are numbers, except in a lone column such as 5kg, 10kg: it is classes."""
    measured = [column for column in columns if column.unit]
    for at, column in enumerate(columns):
        few = len(column.words) <= min(10, len(column.cells) / 4)
        classes = measured == [column] and few and column.unit[0] not in "%°"
        if (column.unit or column.units[""]) and not classes:
            readings = column.vocabulary.readings.items()
            values = {word: value for word, (value, unit) in readings if unit in ("", column.unit)}
            columns[at] = column.with_values(values)
    return columns
