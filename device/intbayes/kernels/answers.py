"""Steps that follow scoring: distance and log scores."""

from .layout import (
    HALF,
    MAX_WORD,
    RANK_CONSTANT,
    RANK_SIZE,
    ROW_CONSTANT,
    ROW_SHAPE,
    ROW_TERMS,
    TABLE_LANES_END,
    TABLE_ROWS,
    TABLE_WATCHED,
    WATCH_RANK,
    WORK_GAPS,
    WORK_LABEL,
    WORK_LEVEL,
    WORK_SQUARES,
)
from .objects import nones
from .rows import row_after
from .score import room_left

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import InTable, InWork, Long, Plan, Step, Words


def judge(plan: "Plan", work: "Words", watch: "Step | None", x: object) -> object:
    """Return the winner's label if it is near enough, or its distance if the plan has no labels.

    `watch` scores the row that takes no part in the ranking.
    """
    label = work[WORK_LABEL]
    missing = work[WORK_GAPS]
    if missing == plan.width:
        return None
    # A missing reading counts as one deviation, which is what a present one averages.
    total: Long = missing << 20  # Q.20; machine code is used only where that is a small int
    while True:
        squares: Long = work[WORK_SQUARES]
        total += squares << 2 * (work[WORK_LEVEL] + plan.coarseness)
        if watch is None:
            break
        work[WATCH_RANK + RANK_CONSTANT] = 0
        watch.kernel(plan, work, watch.data, x)
        watch = None
    distance = (total >> 10) * 125 // (plan.width << 7)
    if label >= len(plan.labels):
        return distance
    return None if distance > plan.threshold[0] else plan.labels[label]


def _score_alone(
    plan: "Plan", table: "Words", work: "Words", row: "InTable", constant: int
) -> "Long":
    """Return one row's whole score in Q.20, however far behind it is."""
    level = 0
    while True:
        left = MAX_WORD - (constant >> level >> level)
        end = row_after(table, row)
        left = room_left(table, work, row + ROW_TERMS, end, left, level, False, None)
        if left:
            score: Long = MAX_WORD - left
            return score << 2 * (level + plan.coarseness)
        level += 2


def log_odds(plan: "Plan", work: "Words", data: object, x: object) -> object:
    """Return ln of each label's probability over the winner's, in Q.10."""
    table = plan.table
    count = len(plan.labels)
    lowest: list[Long] = nones(count)
    row: InTable = table[TABLE_ROWS]
    out: InWork = table[TABLE_LANES_END]
    while row != table[TABLE_WATCHED]:
        constant = work[out + RANK_CONSTANT] if work[WORK_GAPS] else table[row + ROW_CONSTANT]
        score = _score_alone(plan, table, work, row, constant)
        label = table[row + ROW_SHAPE] >> HALF
        if lowest[label] is None or score < lowest[label]:
            lowest[label] = score
        row = row_after(table, row)
        out += RANK_SIZE
    best = lowest[work[WORK_LABEL]]
    for label in range(count):
        score = lowest[label]
        if score is not None:  # a score is -2 ln p, so Q.20 becomes 1024ths of a nat
            lowest[label] = 0 - (score - best >> 11) if score > best else 0
    return lowest
