"""The distance past which `classify` says that a reading looks like no class."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from ..arrays import Floats
from ..dataset import Dataset
from ..errors import InputError
from ..fitting.gaussians import Gaussians
from ..progress import progress

_FOLDS = 5
_ENOUGH_ROWS = 20_000  # from here on, a model fits its own rows no better than new ones
_CLAMPED = 60_000  # a reading at a clamp is 256 deviations out, so its z squared is above this


def unseen_distances(
    model: Gaussians, fit: Callable[[Dataset], Gaussians], data: Dataset, seed: int
) -> Floats:
    """Return the distances that new rows would have, by holding out each row in turn."""
    if len(data.rows) > _ENOUGH_ROWS and data.groups is None:
        sample = np.random.default_rng(seed).choice(data.rows, _ENOUGH_ROWS, replace=False)
        return model.distances(data.X[sample])
    data = data.sample(_ENOUGH_ROWS, seed)
    folds = data.folds(_FOLDS, seed)
    found = [np.empty(0)]
    with progress("Setting the threshold", len(folds), "fit") as bar:
        for rest, held in folds:
            found.append(fit(rest).distances(data.X[held.rows]))
            bar.update()
    return np.concatenate(found)


def threshold(model: Gaussians, distances: Floats, false_alarms: float) -> int:
    """Return the distance that a share `false_alarms` of normal readings will pass."""
    if not 0 < false_alarms < 1:
        raise InputError(f"The false-alarm rate is between 0 and 1, not {false_alarms}.")
    width = len(model.used)
    ranked = np.sort(distances[~np.isnan(distances)])
    rank = math.ceil((len(ranked) + 1) * (1 - false_alarms))
    if rank <= len(ranked):
        limit = ranked[rank - 1]
    else:  # too few rows to see so rare an event, so also allow what true Gaussians would need
        terms = model.means.shape[1] + (
            width if model.projection and model.projection.watched else 0
        )
        limit = ranked.max(initial=1000 * _chi_square(terms, 1 - false_alarms) / width)
    # The slack keeps rounding from flagging the very rows that set the limit.
    return int(min(limit * 1.005 + 1, 1000 * _CLAMPED / width))


def _chi_square(terms: int, quantile: float) -> float:
    """Wilson and Hilferty's approximation."""
    spread = 2 / (9 * terms)
    return terms * max(1 - spread + NormalDist().inv_cdf(quantile) * math.sqrt(spread), 0) ** 3
