"""The steps that fill further lanes with weighted sums of the readings' lanes."""

from .layout import (
    LOW_HALF,
    OUTPUT_SOURCES,
    OUTPUT_WEIGHTS,
    PROJECTION_OUTPUTS,
    TABLE_LANES_END,
    TABLE_ROWS,
)
from .score import rank, weighted_sum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._calls.steps import Lazy
    from .records import InProjection, InWork, Plan, Words


def _fill(plan: "Plan", work: "Words", projection: "Words", now: bool) -> None:
    output: InProjection = PROJECTION_OUTPUTS
    first: InWork = plan.table[TABLE_ROWS]
    for lane in range(first, plan.table[TABLE_LANES_END]):
        work[lane] = weighted_sum(projection, output, work) if now else -1 - output
        output += OUTPUT_WEIGHTS + (projection[output + OUTPUT_SOURCES] & LOW_HALF)


def project(plan: "Plan", work: "Words", projection: "Words", x: object) -> None:
    _fill(plan, work, projection, True)


def score_lazily(plan: "Plan", work: "Words", lazy: "Lazy", x: object) -> object:
    """Project and score, for rows with lanes of their own: a dropped row needs few of them."""
    _fill(plan, work, lazy.projection, False)
    return rank(plan, work, lazy.contest, lazy.projection)
