"""The step that leaves missing readings out of the rows' constants."""

from .layout import (
    FIRST_LANE,
    LOW_HALF,
    RANK_CONSTANT,
    RANK_SIZE,
    TABLE_LANES_END,
    TABLE_ROWS,
    TABLE_WATCHED,
    WORK_GAPS,
)
from .rows import constant_of, log2_spread, row_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import InTable, InWork, Plan, Unsigned, Words


def leave_out(plan: "Plan", work: "Words", logs: "Words", x: object) -> None:
    """`logs` has each ranked row's constant as a log2, in Q.14."""
    if not work[WORK_GAPS]:
        return
    table = plan.table
    lane: InWork = FIRST_LANE
    row: InTable = FIRST_LANE + 1
    while row != table[TABLE_ROWS]:  # a feature's lanes are neighbours
        lane += 1
        if work[lane] < 0 and table[row] & LOW_HALF == table[row - 1] & LOW_HALF:
            work[WORK_GAPS] -= 1
        row += 1
    first: InWork = table[TABLE_LANES_END] + RANK_CONSTANT
    out = first
    least: Unsigned = 0
    number = 0
    while row != table[TABLE_WATCHED]:
        log: Unsigned = logs[number]
        log -= log2_spread(table, row, work)
        work[out] = log
        below: int = log - least
        if below < 0 or not number:
            least = log
        number += 1
        out += RANK_SIZE
        row = row_after(table, row)
    for at in range(first, out, RANK_SIZE):
        work[at] = constant_of(work[at] - least, plan.coarseness)
