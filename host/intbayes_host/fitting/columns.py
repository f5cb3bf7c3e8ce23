"""Orders a table's columns by how much they tell the classes apart."""

import numpy as np

from ..arrays import Floats, Ints
from ..dataset import Dataset
from .moments import moments

_MOST_CELLS = 2**21  # that an order rests on
_MOST_PAIR_CELLS = 2**17  # pairs of classes times columns, at each step
_RIDGE = 0.1  # of a column's whole variance, so that one that is nearly constant cannot dominate
_STEPWISE = 256  # columns; any further ones follow in the order of their gain at that point


class Ranking:
    """It has two orders. Neither depends on a column's unit."""

    def __init__(self, data: Dataset, priors: Floats, seed: int) -> None:
        most = max(_MOST_CELLS // len(data.features), 4 * len(data.labels))
        groups = data.sample(most, seed).class_rows()
        labels = [at for at, rows in enumerate(groups) if len(rows) and priors[at]]
        groups = [groups[at] for at in labels]
        raw = moments(data.X, groups)
        counts = np.maximum(raw.counts.sum(axis=0), 1)
        centre = (raw.counts * raw.means).sum(axis=0) / counts
        offsets = np.where(raw.counts > 0, raw.means - centre, 0)
        total = (raw.counts * (raw.variances + offsets**2)).sum(axis=0) / counts
        scales = np.sqrt(np.where(total > (centre * 2.0**-46) ** 2, total, np.inf))
        self._varies = np.isfinite(scales)
        self._shares = priors[labels] / priors[labels].sum()
        self._means = offsets / scales
        self._variances = np.where(raw.counts > 1, raw.variances / scales**2, 1)
        self._present = counts / sum(map(len, groups))
        rows = np.vstack(
            [data.X[rows] - mean for rows, mean in zip(groups, raw.means, strict=True)]
        )
        self._rows = np.nan_to_num(rows / scales) / np.sqrt(max(len(rows) - len(groups), 1))
        self._together: Ints = np.empty(0, np.intp)

    def best(self, count: int, together: bool) -> Ints:
        """Return the positions of that many columns, rising."""
        if together and count > len(self._together):
            self._together = self._stepwise(count)
        return np.sort((self._together if together else self._alone())[:count])

    def _alone(self) -> Ints:
        """By what a Gaussian for each class gains over one for all: spreads count too."""
        gains = np.log(1 + _RIDGE) - self._shares @ np.log(self._variances + _RIDGE)
        return np.argsort(np.where(self._varies, -gains * self._present, np.inf), kind="stable")

    def _stepwise(self, count: int) -> Ints:
        """Add the column that most parts the classes that are still close, given those before."""
        rows, width = self._rows, self._rows.shape[1]
        first, second = self._close_pairs()
        weights = self._shares[first] + self._shares[second]
        gaps = self._means[first] - self._means[second]  # less what the chosen columns explain
        variances = np.einsum("ij,ij->j", rows, rows) + _RIDGE  # the same
        squares = np.zeros((len(gaps), 1))  # each pair's Mahalanobis distance so far
        factors = np.zeros((min(count, _STEPWISE), width))  # of the covariance, by Cholesky
        order: list[int] = []
        for step in range(len(factors) + 1):
            # A pair's errors fall as 1 / (4 + d**2): slower than a Gaussian's, as real tails do.
            losses = weights @ (1 / (4 + squares + gaps**2 / variances))
            losses[~self._varies] = weights.sum() + 1
            losses[order] = np.inf
            if step == len(factors):
                break
            order.append(at := int(losses.argmin()))
            deviation = np.sqrt(variances[at])
            factors[step] = (rows[:, at] @ rows - factors[:step, at] @ factors[:step]) / deviation
            along = gaps[:, at, None] / deviation
            squares += along**2
            gaps -= along * factors[step]
            variances = np.maximum(variances - factors[step] ** 2, _RIDGE)
        rest = np.argsort(losses, kind="stable")[: count - len(order)]
        return np.concatenate([np.array(order, np.intp), rest])

    def _close_pairs(self) -> tuple[Ints, Ints]:
        first, second = np.triu_indices(len(self._means), 1)
        products = self._means @ self._means.T
        apart = products[first, first] + products[second, second] - 2 * products[first, second]
        most = max(_MOST_PAIR_CELLS // self._means.shape[1], 2 * len(self._means))
        close = np.argsort(apart, kind="stable")[:most]
        return first[close], second[close]
