"""Each class's rows without spikes or units, which mixtures, LDA and QDA are fitted to."""

import math
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..dataset import Dataset
from .moments import floored, moments

MOST_ROWS = 20_000  # more would take longer and hardly move a mean or a covariance
_TAIL = 0.01  # the share of a class's readings, at each end, that may be spikes
# A spike lies this many times the range of the others beyond them. Whole readings cannot tie it.
_FENCE = 5.000001
_LEAST_FOR_SPIKES = 10  # readings: fewer cannot show what is usual


class Standardized:
    """Rows as deviations from their class's mean, over the column's typical deviation.

    Columns that never vary are left out, and the methods put them back.
    """

    def __init__(self, data: Dataset, labels: Ints, seed: int) -> None:
        self._seed = seed
        class_rows = data.sample(MOST_ROWS, seed).class_rows()
        blocks = [_without_spikes(data.X[class_rows[label]]) for label in labels]
        ends = np.cumsum([len(block) for block in blocks])
        raw = moments(np.vstack(blocks), np.split(np.arange(ends[-1]), ends[:-1]))
        self._centres, variances = floored(raw)
        # The median over the classes in which the column varies, so no one class sets it.
        varies = (raw.counts > 1) & (raw.variances > (self._centres * 2.0**-46) ** 2)
        typical = np.ma.median(np.ma.array(variances, mask=~varies), axis=0)
        self._variances = np.where(varies.any(axis=0), typical, variances.min(axis=0))
        self._used = varies.any(axis=0) | (np.ptp(self._centres, axis=0) ** 2 > self._variances)
        self._used[0] |= not self._used.any()
        self._scales = np.sqrt(self._variances[self._used])
        self._spreads = np.sqrt(variances[:, self._used]) / self._scales
        self.classes = [
            (block - centre)[:, self._used] / self._scales
            for block, centre in zip(blocks, self._centres, strict=True)
        ]

    @cached_property
    def complete(self) -> list[Floats]:
        """Each class's rows that lack nothing, or all of them if that would be under half.

        Gaps are then filled with draws from the class's own Gaussian, which keep its spread.
        """
        random = np.random.default_rng(self._seed)
        result = []
        for rows, spread in zip(self.classes, self._spreads, strict=True):
            missing = np.isnan(rows)
            whole = ~missing.any(axis=1)
            if whole.mean() >= 0.5:
                result.append(rows[whole])
            else:
                result.append(np.where(missing, spread * random.normal(size=rows.shape), rows))
        return result

    def means(self, classes: Ints, means: Floats) -> Floats:
        result = self._centres[classes]
        result[:, self._used] += means * self._scales
        return result

    def variances(self, variances: Floats) -> Floats:
        result = np.tile(self._variances, (len(variances), 1))
        result[:, self._used] *= variances
        return result

    def steps(self, differences: Floats) -> Floats:
        """Return differences between readings, standardized."""
        return differences[:, self._used] / self._scales

    def standard_weights(self, weights: Floats) -> Floats:
        """The inverse of `weights`."""
        return weights[..., self._used] * self._scales

    def weights(self, weights: Floats) -> Floats:
        """Return the weights that do to readings what these do to standardized rows."""
        result = np.zeros((*weights.shape[:-1], len(self._used)))
        result[..., self._used] = weights / self._scales
        return result


def _without_spikes(rows: Floats) -> Floats:
    """Return a class's rows with its spikes made missing, and a row of gaps if it has none."""
    if not len(rows):
        return np.full((1, rows.shape[1]), np.nan)
    counts = (~np.isnan(rows)).sum(axis=0)
    tail = np.where(counts >= _LEAST_FOR_SPIKES, np.ceil(counts * _TAIL), 0).astype(int)
    low, high = np.take_along_axis(np.sort(rows, axis=0), np.array([tail, counts - 1 - tail]), 0)
    reach = np.where(high > low, _FENCE * (high - low), math.inf)
    return np.where((rows < low - reach) | (rows > high + reach), np.nan, rows)
