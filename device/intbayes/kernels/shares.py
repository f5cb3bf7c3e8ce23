"""The step that turns scores into probabilities."""

from .convert import shift_down
from .layout import (
    CERTAIN,
    HALF,
    MARGIN,
    RANK_SCORE,
    RANK_SIZE,
    ROW_SHAPE,
    TABLE_LANES_END,
    TABLE_ROWS,
    TABLE_WATCHED,
    WORK_BOUND,
    WORK_LABEL,
    WORK_LEVEL,
)
from .objects import zeros
from .rows import row_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Halves, InTable, InWork, Plan, Words


def share_out(plan: "Plan", work: "Words", halvings: "Halves", x: object) -> object:
    """Return each label's share of CERTAIN. `halvings` has 2**(-i / 128) in Q1.14."""
    table = plan.table
    count = len(plan.labels)
    shares: list[int] = zeros(count)
    shift = work[WORK_LEVEL] + plan.coarseness << 1
    total = 0  # at most 2**14 for each label
    row: InTable = table[TABLE_ROWS]
    out: InWork = table[TABLE_LANES_END]
    while row != table[TABLE_WATCHED]:
        behind = work[out + RANK_SCORE] - work[WORK_BOUND] + MARGIN
        if behind <= shift_down(MARGIN - 1, shift):
            # exp(-behind / 2) in Q1.14. 23637 / 2**28 turns Q.20 into 128ths of a halving.
            steps = (behind << (shift & 31) >> 10) * 23637 + (1 << 17) >> 18  # below 2**30 before
            label = table[row + ROW_SHAPE] >> HALF
            more = (halvings[steps & 127] >> (steps >> 7)) - shares[label]
            if more > 0:  # in a mixture, a label's best row speaks for it
                shares[label] += more
                total += more
        row = row_after(table, row)
        out += RANK_SIZE
    rest = CERTAIN
    for label in range(count):
        share = shares[label]
        if share:
            share = (share << 15) // total
        shares[label] = share
        rest -= share
    shares[work[WORK_LABEL]] += rest
    return shares
