"""The statistics section of a model file, which learning goes on from. See docs/learning.md."""

from struct import pack, unpack

from ..kernels.layout import (
    FIXED_PRIORS,
    LEARNED,
    OWN_THRESHOLD,
    SAVED_CELL,
    SAVED_CELL_SIZE,
    SAVED_LABEL,
    TAG_STATISTICS,
)
from .cells import moments
from .logs import bit_length, shifted
from .origin import reopen, statistics_head
from .refit import restored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..kernels.records import Words
    from .learn import Learner, Tally


def read_statistics(learner: "Learner") -> "list[tuple[int, Words, list[int] | None]]":
    """Fill in the learner of a model from a file. Return each label's rows, cells and offsets."""
    model = learner.model
    if model.kind != "nb":
        raise ValueError("a model of kind '%s' cannot learn; train one of kind 'nb'" % model.kind)
    file, places, threshold = reopen(model._origin)
    with file:
        if TAG_STATISTICS not in places:
            raise ValueError("this model's file has no statistics to learn on; train it again")
        flags, learner.precisions, labels = statistics_head(file, places.pop(TAG_STATISTICS), model)
        tallies = []
        for rows, _ in labels:
            cells = (unpack(SAVED_CELL, file.read(SAVED_CELL_SIZE)) for _ in range(model._width))
            tallies.append((rows,) + restored(cells, model._width))
        for tag, (at, size) in places.items():
            file.seek(at)
            learner.others.append((tag, file.read(size)))
    learner.learned = bool(flags & LEARNED)
    learner.priors = [prior for _, prior in labels] if flags & FIXED_PRIORS else None
    learner.threshold = threshold if flags & OWN_THRESHOLD else None
    return tallies


def _cut(value: int, bits: int, scale: int) -> "tuple[int, int]":
    excess = max(bit_length(abs(value)) - bits, 0)
    return shifted(value, -excess), excess - scale


def statistics_chunks(learner: "Learner", tallies: "list[Tally]") -> "Iterator[bytes]":
    fixed = learner.priors and learner.weights(tallies)
    own = learner.threshold == learner.model.threshold
    yield bytes((LEARNED * learner.learned | FIXED_PRIORS * bool(fixed) | OWN_THRESHOLD * own,))
    yield learner.precisions
    for at, tally in enumerate(tallies):
        yield pack(SAVED_LABEL, min(tally.rows, 0xFFFFFFFF), fixed[at] if fixed else 0)
    for tally in tallies:
        for feature in range(learner.model._width):
            count, mean, variance, scale = moments(tally.cells, tally.offsets, feature)
            yield pack(SAVED_CELL, count, *(_cut(mean, 62, scale) + _cut(variance, 32, 2 * scale)))
