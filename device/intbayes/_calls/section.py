"""Writes the statistics section of a model file, which start.py reads. See docs/format.md."""

from struct import pack

from ..kernels.layout import (
    FIXED_PRIORS,
    LEARNED,
    OWN_THRESHOLD,
    SAVED_CELL,
    SAVED_CELL_SIZE,
    SAVED_LABEL,
    SAVED_LABEL_SIZE,
    TAG_STATISTICS,
)
from .cells import moments
from .logs import bit_length, shifted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .learn import Learner, Tally
    from .write import Section


def _cut(value: int, bits: int, scale: int) -> "tuple[int, int]":
    excess = max(bit_length(abs(value)) - bits, 0)
    return shifted(value, -excess), excess - scale


def statistics(learner: "Learner", labels: int) -> "Section":
    width = len(learner.precisions)
    size = 1 + width + labels * (SAVED_LABEL_SIZE + SAVED_CELL_SIZE * width)
    return TAG_STATISTICS, size, _pieces(learner, learner.tallies[:labels])


def _pieces(learner: "Learner", tallies: "list[Tally]") -> "Iterator[bytes]":
    fixed = learner.priors and learner.weights(tallies)
    own = learner.threshold == learner.model.threshold
    learned = LEARNED * bool(learner.changes)
    yield bytes((learned | FIXED_PRIORS * bool(fixed) | OWN_THRESHOLD * own,))
    yield learner.precisions
    for at, tally in enumerate(tallies):
        yield pack(SAVED_LABEL, min(tally.rows, 0xFFFFFFFF), fixed[at] if fixed else 0)
    for tally in tallies:
        for feature in range(len(learner.precisions)):
            count, mean, variance, scale = moments(tally.cells, tally.offsets, feature)
            yield pack(SAVED_CELL, count, *(_cut(mean, 62, scale) + _cut(variance, 32, 2 * scale)))
