"""The steps of each call that gives an answer, and the data that they need."""

from array import array

from .._machine import contest
from ..kernels.layout import (
    CONTEST_RANKS,
    LOW_HALF,
    MARGIN,
    PROJECTION_COUNT,
    ROW_CONSTANT,
    ROW_SHAPE,
    TABLE_ROWS,
    TABLE_WATCHED,
    WATCH_RANK,
)
from ..kernels.records import NamedTuple
from ..kernels.rows import row_starts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    from .._model import Model
    from ..kernels.records import Halves, Words

    # A kernel's module and name, its data, and whether that data is small enough for machine code.
    Order: TypeAlias = tuple[str, str, object, bool]

Lazy = NamedTuple("Lazy", [("contest", "Words"), ("projection", "Words")])


def offset_steps(offsets: "list[int] | None") -> "list[Order]":
    if not offsets:
        return []
    small = max(map(abs, offsets)) < 1 << 28
    return [("offsets", "apply_offsets", array("i", offsets) if small else offsets, small)]


def constant_logs(table: "Words", coarseness: int) -> "list[int]":
    """Return each ranked row's constant as a log2 in Q.14. 1453635 is 128 * ln(2) in Q.14."""
    shift = 14 + 2 * coarseness
    return [(table[row + ROW_CONSTANT] << shift) // 1453635 for row in row_starts(table)]


def halvings() -> "Halves":
    """Return 2**(-i / 128) in Q1.14. The factor is 2**(-1 / 128) in Q.30."""
    values = array("H", range(128))
    value = 1 << 30
    for at in range(128):
        values[at] = (value >> 15) + 1 >> 1
        value = value * 1067942999 >> 30
    return values


_halvings: "Halves | None" = None


def answer_steps(model: "Model", name: str, gaps: bool) -> "tuple[Words, int, list[Order]]":
    """Return the model's table and coarseness, and the steps of its method of that name."""
    global _halvings
    table, offsets, coarseness = model._table, model._offsets, model._coarseness
    projection, first, end = model._projection, table[TABLE_ROWS], table[TABLE_WATCHED]
    steps = offset_steps(offsets)
    if gaps:
        logs = constant_logs(table, coarseness)
        small = coarseness <= 2
        steps.append(("gaps", "leave_out", array("i", logs) if small else logs, small))
    rows = contest(table, first, end, {"predict_proba": MARGIN, "check": 1 << 28}.get(name, 0))
    terms = table[first + ROW_SHAPE] & LOW_HALF
    if projection and projection[PROJECTION_COUNT] > terms and name != "scores":
        steps.append(("project", "score_lazily", Lazy(rows, projection), True))
    else:
        if projection:
            steps.append(("project", "project", projection, True))
        steps.append(("run", "score", rows, True))
    if name == "predict_proba":
        _halvings = _halvings or halvings()
        steps.append(("shares", "share_out", _halvings, True))
    elif name == "scores":
        steps.append(("answers", "log_odds", None, True))
    elif name in ("classify", "distance", "weigh"):
        watched = contest(table, end, len(table), 0) if end < len(table) else None
        if watched:
            watched[CONTEST_RANKS] = WATCH_RANK
        if name == "weigh":
            return table, coarseness, steps + [("recipe2_events", name, watched, True)]
        steps.append(("answers", "judge", watched, not gaps or model._width < 1024))
    return table, coarseness, steps
