"""What a model's file needs so that a board can move its means and add to them."""

from dataclasses import replace

import numpy as np

from intbayes.kernels.layout import TAG_MEANS, TAG_ROOM

from ..arrays import Floats
from ..errors import InputError
from ..fitting.gaussians import Gaussians
from ..kinds import kind_named
from ..modelfile import board_code
from ..modelfile.means_section import Means, room_section
from ..modelfile.table_section import WORD

ROOM_BYTES = 6_000  # that spare directions may add, once a model learns
_FEW_ROWS = 1.2  # a mean of five rows is off by a fifth of a variance
_USUAL = 0.95  # the quantile at which distances are compared


def teaching_sections(
    model: Gaussians, label_rows: Floats, X: Floats, roomy: Gaussians | None = None
) -> dict[bytes, bytes]:
    """`roomy` is the same model with spare directions, and X holds some normal rows."""
    if not kind_named(model.kind).learns_means:
        return {}
    room = _room(model, roomy) if roomy else b""
    later = _unwatched(roomy if roomy and room else model)
    weights = np.exp(model.log_weights - model.log_weights.max())
    shares = weights / np.maximum(np.bincount(model.owners, weights), 1e-300)[model.owners]
    counts = np.rint(label_rows[model.owners] * shares).astype(int)
    means = Means(0, _FEW_ROWS * _usual(later, X) / _usual(model, X), counts)
    return {TAG_MEANS: means.to_bytes(), TAG_ROOM: room}


def _unwatched(model: Gaussians) -> Gaussians:
    """New classes lie outside the old ones' readings, so `classify` must stop watching those."""
    assert model.projection
    return replace(model, projection=replace(model.projection, watched=False))


def _usual(model: Gaussians, X: Floats) -> float:
    """Return the sum of z squared that few normal rows pass."""
    assert model.projection
    distances = model.distances(X)
    distances = distances[~np.isnan(distances)] * len(model.used) / 1000
    if len(distances):
        return max(float(np.quantile(distances, _USUAL)), 1)
    terms = model.means.shape[1] + len(model.used) * model.projection.watched
    return terms + 2 * (2 * terms) ** 0.5


def _room(model: Gaussians, roomy: Gaussians) -> bytes:
    """Return nothing if the board could not simply swap one table and projection for the other."""
    encode = kind_named(model.kind).encode
    try:
        before, after = encode(model), encode(_unwatched(roomy))
    except (InputError, board_code.TooManyLanes):
        return b""
    if before.offsets or after.offsets or before.coarseness != after.coarseness:
        return b""
    board_code.spread_out(after.table, roomy.width, roomy.used)
    return room_section(after)


def spare_directions(model: Gaussians, budget: int | None) -> int:
    """Return how many more a model can project onto once it learns, within the budget."""
    if not kind_named(model.kind).learns_means:
        return 0
    (rows, rank), width = model.means.shape, len(model.used)

    def size(count: int) -> int:
        words = 10 + width + rows * (2 + 2 * count) + count * (2 * width + 5 - count) // 2
        return WORD.itemsize * words

    most = min(size(rank) + ROOM_BYTES, budget or np.inf)
    return sum(size(count) <= most for count in range(rank + 1, width + 1))
