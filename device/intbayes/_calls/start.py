"""Gives a model its learner: an empty one, or one that goes on from the statistics in its file."""

import sys
from struct import unpack

from .._file import require
from .._machine import TARGET, refusal
from .._parts import part
from ..kernels.layout import (
    FINEST,
    FIXED_PRIORS,
    FRACTION,
    LARGEST_EXPONENT,
    LEARNED,
    MAX_COUNT,
    MAX_FEATURES,
    MOST_PRECISION,
    OWN_THRESHOLD,
    SAVED_CELL,
    SAVED_CELL_SIZE,
    TAG_STATISTICS,
)
from ..kernels.roots import multiplier_of
from .cells import blank, store
from .learn import Learner, Tally
from .logs import bit_length, shifted
from .origin import other_sections, reopen, statistics_head
from .text import as_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from .._model import Model


def _empty_learner(model: "Model") -> Learner:
    found = Learner()
    found.model, found.tallies, found.ready, found.others = model, [], {}, []
    found.priors = found.twin = found.fit = None
    found.used = None if model._features else part("_calls.used").used_positions(model._table)
    width = len(found.used) if found.used else model._width
    found.threshold = found.changes = 0
    found.precisions = bytes((MOST_PRECISION,)) * width
    # Wilson and Hilferty: 1 - s * s + 2.326 * s, with s = 1 / sqrt(4.5 * width), in Q.14.
    half = 30 - bit_length(18 * width) >> 1
    s = multiplier_of(18 * width << 2 * half) >> 13 - half
    found.root = (1 << 14) + (s * (38115 - s) >> 14)
    if model.kernel == "native" and TARGET != "xtensa":  # an ESP8266 has no room for it
        try:
            found.fit = part("kernels.native.ordinary_" + TARGET).fit_table
        except (ImportError, MemoryError, ValueError) as error:
            refusal(error)
    return found


def begin(model: "Model", features: object) -> "Model":
    """Give an empty model its features, and a learner."""
    names = features if isinstance(features, (list, tuple)) else ()
    if not 0 < len(names) <= MAX_FEATURES or set(map(type, names)) != {str}:
        raise ValueError("features must be a list of 1 to %d names" % MAX_FEATURES)
    if len(set(names)) < len(names):
        raise ValueError("each feature needs a name of its own")
    model._features, model._width, model._stale = as_json(names), len(names), 1
    _attach(model, _empty_learner(model))
    return model


def resume(model: "Model") -> Learner:
    """Return the learner of a model from a file."""
    if model.kind != "nb":
        raise ValueError("a model of kind '%s' cannot learn; train an 'nb' or 'lda'" % model.kind)
    found = _empty_learner(model)
    earlier, origin, count = model._learner, model._origin, len(model.labels)  # all at once
    if earlier:
        return earlier
    width = len(found.precisions)
    if found.used and model._fills:  # now, as the twin of `learn_csv` cannot read them
        part("_calls.names").names_of(model)
    file, places, threshold = reopen(origin)
    with file:
        if TAG_STATISTICS not in places:
            raise ValueError("this model's file has no statistics to learn on; train it again")
        place = places.pop(TAG_STATISTICS)
        flags, found.precisions, labels = statistics_head(file, place, width, count)
        for rows, _ in labels:
            found.tallies.append(_read_tally(file, rows, width))
        found.others = other_sections(model, file, places)
    found.changes = flags & LEARNED
    found.priors = [prior for _, prior in labels] if flags & FIXED_PRIORS else None
    found.threshold = threshold if flags & OWN_THRESHOLD else None
    return _attach(model, found)


def _attach(model: "Model", found: Learner) -> Learner:
    # A handler may have got there first.
    found = (model._learner, found)[not model._learner]  # type: ignore[assignment]
    model._learner, model._origin = found, (None, model._origin)[not model._features]
    # Here threads take turns only where handlers do. The lock and a call would double the time.
    if sys.platform in ("esp32", "esp8266"):
        model.learn = found.add  # type: ignore[method-assign]
    return found


def _read_tally(file: "BinaryIO", rows: int, width: int) -> Tally:
    cells, offsets = blank(width), [0] * width
    for feature in range(width):
        count, mean, power, variance, square_power = unpack(SAVED_CELL, file.read(SAVED_CELL_SIZE))
        size = max(2 * (bit_length(abs(mean)) + power), bit_length(variance) + square_power)
        require(size <= 2 * LARGEST_EXPONENT)
        if count:
            # The coarsest scale that loses nothing keeps the long ints short.
            scale = min(max(-power, 1 - square_power >> 1, -FRACTION), FINEST)
            mean = shifted(mean, power + scale)
            variance = shifted(variance, square_power + 2 * scale)
            offsets[feature] = store(cells, feature, min(count, MAX_COUNT), mean, variance, scale)
    return Tally(rows, cells, offsets if any(offsets) else None)
