"""Turns means and variances into the kernel's table. The host trains with this same code.

A column is one feature's statistics in every row. Its means are ints in units of 2**-scale and
its variances in units of 4**-scale, and they may be as long as they like.
"""

from array import array

from ..kernels.layout import (
    BIAS,
    FIRST_LANE,
    HALF,
    HEADROOM,
    HIGHEST_POINT,
    LANE_SHIFT,
    LOWEST_POINT,
    MAX_LANES,
    MOST_PRECISION,
    NULL_RULE,
    OFFSET_SHIFT,
    POINT_BIAS,
    SHIFT_MASK,
    TABLE_WATCHED,
    TABLE_WIDTH,
    TERM_MEAN,
    TERM_RULE,
    TERM_SIZE,
)
from ..kernels.roots import multiplier_of
from ..kernels.rows import log2_spread, row_starts
from .logs import bit_length, log2, set_constants, shifted, small

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeAlias

    Column: TypeAlias = tuple[list[int], list[int], int]  # means, variances, scale
    Term: TypeAlias = tuple[int, int]


def usable(
    counts: "list[int]",
    means: "list[int]",
    variances: "list[int]",
    scale: int,
    bits: int = MOST_PRECISION,
) -> "tuple[list[int], list[int]]":
    """Return a column's means and variances with gaps filled and a floor under the variances.

    The floor is 1/1024 of the median variance, so it follows the column's unit and ignores one
    wild class. It is lowered where it would blur narrow classes that lie clearly apart.
    Differences beyond a mean's first `bits` are only rounding: by default float64's, and some.
    """
    largest = (max(max(means), -min(means)) >> bits) + 1
    if min(counts) > 1 and min(variances) > max(max(variances) >> 10, largest * largest, 1023):
        return means, variances
    # Plain loops, as each comprehension would take a board's RAM.
    seen, spreads, cells = [], [], sorted(zip(means, variances, counts))  # noqa: B905
    for mean, variance, count in cells:
        if count:
            seen.append(mean)
            if variance > (mean >> bits) ** 2:
                spreads.append(variance)
    low, high = (seen[0], seen[-1]) if seen else (0, 0)
    typical = sorted(spreads)[len(spreads) - 1 >> 1] if spreads else 0
    floor = widest = typical >> 10
    last = None  # the narrow class before this one
    for mean, variance, count in cells:
        if count > 1 and variance <= widest or count and not spreads:
            if last:
                gap = mean - last[0]
                quarter = gap * gap >> 4  # a quarter of the gap, squared
                if gap > abs(mean) >> bits and quarter > variance + last[1]:
                    floor = min(floor or quarter, quarter)
            last = mean, variance
    # A column that never moves may wander by a thousandth.
    floor = floor or (max(high, -low) >> bits << bits - 10 or 1 << scale >> 10) ** 2 or 1
    typical = max(typical, floor)
    means, variances = means[:], variances[:]
    for row, count in enumerate(counts):
        # One reading says nothing of the spread, and none says nothing at all.
        variances[row] = max(variances[row], floor) if count > 1 else typical
        if not count:
            means[row] = low + high >> 1
            variances[row] += (high - low >> 1) ** 2
    return means, variances


def deviation(variance: int, scale: int) -> "tuple[int, int]":
    """Return (top, w), where the deviation is 2**(top + 14) / w and w is in 2**13..2**14 - 1."""
    half = (bit_length(variance) - 1 >> 1) - 14
    if half + 14 - scale < 10 - HIGHEST_POINT or not variance:
        return 10 - HIGHEST_POINT, 0x3FFF
    return half + 14 - scale, multiplier_of(small(shifted(variance, -2 * half)))


class TooManyLanes(ValueError):
    pass


def _room(words: int) -> "array[int]":
    """Return an empty array. On a board it keeps its room, and so grows without moving."""
    values = array("i", range(words))
    values[:] = array("i")
    return values


class Builder:
    """Collects lanes and terms, then lays them out as a table."""

    def __init__(self, rows: int, width: int = 0) -> None:
        self.lanes = _room(width)
        self.offsets = [0] * width
        del self.offsets[:]
        self.rows = list(map(_room, [TERM_SIZE * width] * rows))
        self.watched = array("i")
        self.octaves = 0  # bounds how far any two rows' sums of log2(deviation) can differ

    def require_room(self, lanes: int) -> None:
        if len(self.lanes) + lanes > MAX_LANES:
            raise TooManyLanes("it needs more than %d scaled copies of its readings" % MAX_LANES)

    def add_lane(self, position: int, point: int, offset: int = 0) -> int:
        self.require_room(1)
        self.lanes.append(POINT_BIAS - point << HALF | position)
        self.offsets.append(offset)
        return FIRST_LANE + len(self.lanes) - 1

    def term(self, lane: int, mean: int, scale: int, top: int, w: int) -> "Term | None":
        """Return the two words of a term that reads `lane`, or None if it has too little room."""
        point = POINT_BIAS - (self.lanes[lane - FIRST_LANE] >> HALF)
        shift = point - scale + 1
        below = (self.offsets[lane - FIRST_LANE] << OFFSET_SHIFT + 1) - 1  # the 1 rounds
        count = (mean << shift if shift > 0 else mean >> -shift) - below >> 1
        shift = top + point - 10  # leaves 2**10..2**11 counts to the deviation
        room = 0 if point == LOWEST_POINT else 1 << shift + 11 + HEADROOM
        if abs(count) < BIAS - room:
            return w << HALF | lane << LANE_SHIFT | shift, count + BIAS
        return None

    def _term_in_new_lane(self, position: int, mean: int, scale: int, top: int, w: int) -> "Term":
        # The coarsest point that resolves the deviation puts the clamp furthest out.
        point = min(max(11 - top, LOWEST_POINT), HIGHEST_POINT)
        offset = 0
        if abs(shifted(mean, point - scale)) > BIAS - (1 << 21):
            point = max(10 - top, LOWEST_POINT)
            count = shifted(mean, point - scale)
            offset = count >> OFFSET_SHIFT if abs(count) > BIAS - (1 << 21) else 0
        words = self.term(self.add_lane(position, point, offset), mean, scale, top, w)
        assert words
        return words

    def add_column(
        self, position: int, means: "list[int]", variances: "list[int]", scale: int
    ) -> None:
        """Give each row a term for the reading at `position`.

        Rows share a lane unless their scales are too far apart, as after a spike in one class.
        """
        spreads = []
        for row, variance in enumerate(variances):
            spreads.append(deviation(variance, scale) + (row,))
        spreads.sort()
        top, w, _ = spreads[0]
        if spreads[-1] < (top, w + 2) and shifted(max(means) - min(means), 10 - top - scale) == 0:
            # The same in every row: it cannot change the ranking, so it is only watched.
            if len(means) > 1:  # and is not worth the slower reading that an offset brings
                top = max(top, bit_length(abs(means[0])) - scale - 17)
            self.watched.extend(
                array("i", self._term_in_new_lane(position, means[0], scale, top, w))
            )
            return
        self.octaves += spreads[-1][0] - top + 1
        first = FIRST_LANE + len(self.lanes)
        for top, w, row in spreads:
            words = None
            for lane in range(first, FIRST_LANE + len(self.lanes)):
                words = words or self.term(lane, means[row], scale, top, w)
            words = words or self._term_in_new_lane(position, means[row], scale, top, w)
            self.rows[row].extend(array("i", words))

    def table(
        self,
        width: int,
        labels: "list[int]",
        coarseness: int,
        extra_lanes: int = 0,
        into: "array[int] | None" = None,
    ) -> "array[int]":
        """Lay out the table, with constants of 0. Each row's terms are given up as it is laid."""
        first = FIRST_LANE + len(self.lanes)
        scores = first + extra_lanes
        table = into or array("i")  # on a board, an array that shrinks keeps its room
        table[:] = array("i", (width, first, 0, scores, scores + len(labels), 0))
        table.extend(self.lanes)
        for label in labels:
            _lay_row(
                table, self.rows.pop(0) or array("i", (NULL_RULE, 0)), label, coarseness
            )  # no row is empty
        table[TABLE_WATCHED] = len(table)
        if self.watched:
            _lay_row(table, self.watched, 0, coarseness)
        return table


def _lay_row(table: "array[int]", terms: "array[int]", label: int, coarseness: int) -> None:
    for at in range(0, len(terms), TERM_SIZE):
        w = terms[at + TERM_RULE] >> HALF
        if w:
            terms[at + TERM_RULE] += coarseness
            # The kernel rounds down twice, by half a step of u and of z on average. A mean that
            # is lower by as many counts makes up for both.
            step = 1 << (terms[at + TERM_RULE] & SHIFT_MASK)
            terms[at + TERM_MEAN] = max(terms[at + TERM_MEAN] - ((step << 14) // w + step >> 1), 0)
    table.extend(array("i", (0, label << HALF | len(terms) // TERM_SIZE)))
    table.extend(terms)


def coarseness_for(terms: int, octaves: int) -> int:
    """Return how many fraction bits z gives up, so that constants fit and one pass is enough."""
    coarseness = 0
    while terms > 512 << 2 * coarseness or octaves > 730 << 2 * coarseness:  # 730 < 1024 / ln(4)
        coarseness += 1
    return coarseness


def quantize(
    columns: "Iterable[Column]",
    labels: "list[int]",
    weights: "list[int]",
    into: "array[int] | None" = None,
) -> "tuple[array[int], list[int] | None, int]":
    """Return the table, the lanes' offsets if any has one, and the coarseness.

    `columns` yields (means, variances, scale) for each feature. Each row has a label's index and
    a weight, which is its prior as a positive int on any scale. `into` is an array to reuse as
    the table, and holds the width.
    """
    builder = Builder(len(labels), into[TABLE_WIDTH] if into else 0)
    width = 0
    for means, variances, scale in columns:
        builder.add_column(width, means, variances, scale)
        width += 1
    coarseness = coarseness_for(width, builder.octaves + bit_length(max(weights) // min(weights)))
    table = builder.table(width, labels, coarseness, 0, into)
    rows = row_starts(table)
    logs = []
    for at, row in enumerate(rows):
        logs.append(log2_spread(table, row, None) - log2(weights[at]))
    set_constants(table, rows, logs, coarseness)
    return table, builder.offsets if any(builder.offsets) else None, coarseness
