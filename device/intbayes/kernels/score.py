"""From lanes to the winning row. docs/arithmetic.md derives it.

A score is the row's constant plus the sum of z * z, in Q10.20, and the lowest wins.
"""

from .convert import COMPILED
from .layout import (
    BIAS,
    CONTEST_END,
    CONTEST_FIRST,
    CONTEST_GUESS,
    CONTEST_MARGIN,
    CONTEST_RANKS,
    HALF,
    LANE_MASK,
    LANE_SHIFT,
    LOW_HALF,
    MAX_WORD,
    MULTIPLIER_BITS,
    OUTPUT_SOURCES,
    OUTPUT_START,
    OUTPUT_WEIGHTS,
    RANK_CONSTANT,
    RANK_SCORE,
    RANK_SIZE,
    ROW_CONSTANT,
    ROW_SHAPE,
    ROW_TERMS,
    SHIFT_MASK,
    TERM_MEAN,
    TERM_RULE,
    TERM_SIZE,
    WORK_BOUND,
    WORK_GAPS,
    WORK_LABEL,
    WORK_LEVEL,
    WORK_SQUARES,
)
from .rows import row_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import InProjection, InTable, InWork, Plan, Unsigned, Words


def weighted_sum(projection: "Words", output: "InProjection", work: "Words") -> int:
    """Return a projected lane's value. The loader checks that every sum is within 0..2**30."""
    sources: Unsigned = projection[output + OUTPUT_SOURCES]
    total = projection[output + OUTPUT_START]
    source: InWork = sources >> HALF
    at = output + OUTPUT_WEIGHTS
    end = at + (sources & LOW_HALF)
    while True:
        # weight * lane >> 29, from halves whose products are within +-2**30. Rounds down.
        weight = projection[at]
        lane = work[source]
        high = (weight >> 14) - (BIAS >> 14)
        total += high * (lane >> 15) + (high * (lane & 0x7FFF) >> 15)
        total += (weight & 0x3FFF) * (lane >> 15) >> 14
        source += 1
        at += 1
        if at == end:
            return total


def room_left(
    table: "Words",
    work: "Words",
    at: "InTable",
    end: "InTable",
    left: int,
    level: int,
    plain: bool,
    projection: "Words | None",
) -> int:
    """Take the squares of the terms in table[at:end] from `left`, or return 0 if they pass it.

    `plain` promises that every lane has its value. One that has not is skipped as missing, or
    else with a projection holds -1 - its output's place.
    """
    while True:
        rule: Unsigned = table[at + TERM_RULE]
        value = work[rule >> LANE_SHIFT & LANE_MASK]
        if projection is not None and value < 0:
            value = weighted_sum(projection, -1 - value, work)
            work[rule >> LANE_SHIFT & LANE_MASK] = value
        if plain or value >= 0:
            u = value - table[at + TERM_MEAN] >> (rule & SHIFT_MASK) >> level  # within +-2**30
            size: Unsigned = abs(u)
            if size >= 65536:  # z is past 32, so its square alone passes any bound
                return 0
            multiplier: int = rule >> HALF
            z = u * multiplier >> MULTIPLIER_BITS  # Q6.10; the mean allows for rounding down
            if not COMPILED and not -32768 < z < 32768:  # bytecode would allocate for the square
                return 0
            square: Unsigned = z * z
            if square > left:  # which is in 0..2**30
                return 0
            left -= square
        at += TERM_SIZE
        if at == end:
            return left


def rank(plan: "Plan", work: "Words", contest: "Words", projection: "Words | None") -> object:
    """Return the label of the contest's winner, or its index if the plan has no labels."""
    table = plan.table
    bound = contest[CONTEST_GUESS]  # then the best score so far, plus the margin
    level = 0
    last: InTable = contest[CONTEST_END]
    work[WORK_LABEL] = -1
    while True:
        row: InTable = contest[CONTEST_FIRST]
        out: InWork = contest[CONTEST_RANKS]
        unusual = level | work[WORK_GAPS]
        while True:
            end = row_after(table, row)
            at = row + ROW_TERMS
            room = bound - table[row + ROW_CONSTANT]
            left = 0
            if projection is not None or unusual:
                constant = work[out + RANK_CONSTANT] if work[WORK_GAPS] else bound - room
                room = bound - (constant >> level >> level)
                if room > 0:
                    left = room_left(table, work, at, end, room, level, False, projection)
            elif room > 0:  # the usual case gets machine code of its own
                left = room_left(table, work, at, end, room, 0, True, None)
            work[out + RANK_SCORE] = bound - left
            if left > contest[CONTEST_MARGIN]:
                bound += contest[CONTEST_MARGIN] - left
                work[WORK_SQUARES] = room - left
                work[WORK_LABEL] = table[row + ROW_SHAPE] >> HALF
            out += RANK_SIZE
            row = end
            if row == last:
                break
        label = work[WORK_LABEL]
        if label >= 0:
            work[WORK_LEVEL] = level
            work[WORK_BOUND] = bound
            return plan.labels[label] if label < len(plan.labels) else label
        # If no row survived the guess, lift the bound. If none survived that, make z 4x coarser.
        level += 2 * (bound >> 29)
        bound = MAX_WORD


def score(plan: "Plan", work: "Words", contest: "Words", x: object) -> object:
    return rank(plan, work, contest, None)
