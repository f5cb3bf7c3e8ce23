"""The kernel's table: a lane for each scaled reading, and rows of terms that read the lanes."""

from array import array
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intbayes.kernels import layout

from ..arrays import Floats, Ints

WORD = np.dtype("<i4")
LANE_BITS = layout.BIAS.bit_length() - 1  # of a lane's counts, without the sign
Z_BITS = 10  # fraction bits of a term's z, less the coarseness; a score has twice as many


def joined(high: int, low: int) -> int:
    """Return two numbers as one word."""
    return high << layout.HALF | low


def halves(word: int) -> tuple[int, int]:
    """Return the two numbers that share a word, the high one first."""
    return word >> layout.HALF, word & layout.LOW_HALF


def term_words(lane: int, multiplier: int, shift: int, mean: int) -> "array[int]":
    words = array("i", [0] * layout.TERM_SIZE)
    words[layout.TERM_RULE] = joined(multiplier, lane << layout.LANE_SHIFT | shift)
    words[layout.TERM_MEAN] = mean
    return words


@dataclass(frozen=True)
class Lanes:
    """Each lane holds `reading * 2**point - offset`, in counts. The first is lane FIRST_LANE."""

    positions: Ints  # of their readings
    points: Ints
    offsets: Floats

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def centres(self) -> Floats:
        """The readings at which they hold 0."""
        return np.ldexp(self.offsets, -self.points)

    def limits(self, position: int) -> tuple[float, float]:
        """Return the readings beyond which every lane of a feature clamps."""
        mine = self.positions == position
        centres, reach = self.centres[mine], np.ldexp(float(layout.BIAS), -self.points[mine])
        return float((centres - reach).min()), float((centres + reach).max())


class Row:
    """One Gaussian. Each of its terms gives `z = (lane - mean >> shift) * multiplier`."""

    def __init__(self, words: Ints, start: int) -> None:
        self.constant = int(words[start + layout.ROW_CONSTANT])
        self.label, count = halves(int(words[start + layout.ROW_SHAPE]))
        first = start + layout.ROW_TERMS
        self.end = first + layout.TERM_SIZE * count
        self.terms = words[first : self.end].reshape(count, layout.TERM_SIZE)  # a view
        rules = self.terms[:, layout.TERM_RULE]
        self.multipliers = rules >> layout.HALF
        self.lanes = rules >> layout.LANE_SHIFT & layout.LANE_MASK
        self.shifts = rules & layout.SHIFT_MASK
        self.means = self.terms[:, layout.TERM_MEAN]


class Table:
    """A view of a table's words. `offsets` are those of the offsets section, if there is one."""

    def __init__(self, data: "bytes | array[int]", offsets: list[int] | None = None) -> None:
        self.words: Ints = np.frombuffer(data, dtype=WORD)
        self.offsets = offsets
        self.rows_start = int(self.words[layout.TABLE_ROWS])
        self.lanes_end = int(self.words[layout.TABLE_LANES_END])  # with the projected lanes
        self.scores_end = int(self.words[layout.TABLE_SCORES_END])  # the size of a call's work
        self._ranked_end = int(self.words[layout.TABLE_WATCHED])

    @cached_property
    def lanes(self) -> Lanes:
        words = self.words[layout.FIRST_LANE : self.rows_start]
        offsets = np.array(self.offsets or [0] * len(words), dtype=float)
        points = layout.POINT_BIAS - (words >> layout.HALF)
        return Lanes(words & layout.LOW_HALF, points, np.ldexp(offsets, layout.OFFSET_SHIFT))

    @cached_property
    def rows(self) -> list[Row]:
        """The ranked rows."""
        rows = [Row(self.words, self.rows_start)]
        while rows[-1].end < self._ranked_end:
            rows.append(Row(self.words, rows[-1].end))
        return rows

    @cached_property
    def watched(self) -> Row | None:
        """The row that adds to every distance and ranks nothing."""
        return Row(self.words, self._ranked_end) if self._ranked_end < len(self.words) else None
