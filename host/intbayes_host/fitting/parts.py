"""Divides a class's rows among Gaussian parts: split the widest, then refine all by EM.

scikit-learn's GaussianMixture takes no missing readings and starts afresh for each number of parts.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats

_STEPS = 12  # of EM after each round of splits
_RIDGE = 0.01  # keeps a part from collapsing onto repeated readings while EM runs
# Sizes are often whole numbers but for rounding, which must not decide: units would then matter.
_LEAST_TO_SPLIT = 9.5  # rows
_LEAST_TO_KEEP = 1.5


@dataclass(frozen=True)
class Parts:
    """One class's parts, in units of each column's typical deviation from the class's mean."""

    sizes: Floats  # how many rows each accounts for
    means: Floats  # parts x columns
    scatters: Floats  # sums of squared deviations: parts x columns, x columns again if correlated

    def freedom(self) -> Floats:
        return np.maximum(self.sizes - 1, 0)

    def spreads(self, target: Floats | float, strength: float) -> Floats:
        """Return (co)variances, as if each part also had `strength` rows spread like `target`."""
        return ((self.scatters + strength * target).T / (self.freedom() + strength)).T


def whitening(covariances: Floats) -> tuple[Floats, Floats]:
    """Return triangular matrices that give unit variances, and the ln of their determinants."""
    matrices = np.tril(np.linalg.inv(np.linalg.cholesky(covariances)))
    return matrices, np.log(np.diagonal(matrices, axis1=-2, axis2=-1)).sum(axis=-1)


class Splitter:
    """Finds ever more parts in one class. Only uncorrelated parts allow NaN in `rows`."""

    def __init__(self, rows: Floats, correlated: bool) -> None:
        self._present = 1.0 - np.isnan(rows)
        self._rows = np.nan_to_num(rows)
        self._correlated = correlated
        self._start = np.random.default_rng(0).normal(size=len(rows))
        self._shares = np.ones((1, len(rows)))  # parts x rows
        self._found = [self._parts()]

    def parts(self, most: int) -> Parts:
        """Return at most that many parts, which is a power of two."""
        while len(self._found) < most.bit_length():
            parts = self._found[-1]
            self._shares = np.vstack([self._halves(shares) for shares in self._shares])
            if len(self._shares) > len(parts.sizes):
                for _ in range(_STEPS):
                    self._share_out(self._parts())
                parts = self._parts()
            self._found.append(parts)
        return self._found[most.bit_length() - 1]

    def _halves(self, shares: Floats) -> Floats:
        """Cut a part across its longest axis, unless it has too few rows."""
        if shares.sum() < _LEAST_TO_SPLIT:
            return shares
        centred = (self._rows - shares @ self._rows / shares.sum()) * self._present
        along = self._start
        for _ in range(_STEPS):  # power iteration
            axis = (shares * along) @ centred
            along = centred @ (axis / (np.linalg.norm(axis) or 1))
        halves = shares * np.array([along <= 1e-9, along > 1e-9])
        return halves if halves.sum(axis=1).min() > _LEAST_TO_KEEP else shares

    def _parts(self) -> Parts:
        shares, rows = self._shares, self._rows
        sizes = shares.sum(axis=1)
        # A column that a part has hardly seen takes the class's mean and a typical spread.
        counts = shares @ self._present
        seen = np.maximum(counts, 1e-9)
        means = shares @ rows / seen
        if self._correlated:
            weighted = (rows - means[:, None]) * np.sqrt(shares)[:, :, None]
            return Parts(sizes, means, weighted.transpose(0, 2, 1) @ weighted)
        variances = np.maximum(shares @ rows**2 / seen - means**2, 0)
        variances[counts < np.minimum(_LEAST_TO_KEEP, 0.45 * sizes)[:, None]] = 1
        return Parts(sizes, means, variances * sizes[:, None])

    def _share_out(self, parts: Parts) -> None:
        """Share each row among the parts by likelihood. A part left with too few is dropped."""
        logs = self._log_densities(parts) + np.log(parts.sizes)[:, None]
        logs = logs[parts.sizes >= min(_LEAST_TO_KEEP, parts.sizes.max())]
        shares = np.exp(np.maximum(logs - logs.max(axis=0), -50))
        self._shares = shares / shares.sum(axis=0)

    def _log_densities(self, parts: Parts) -> Floats:
        rows, means = self._rows, parts.means
        if self._correlated:
            unit = np.eye(rows.shape[1])
            matrices, logs = whitening(parts.spreads(unit, 1) + _RIDGE * unit)
            z = (rows - means[:, None]) @ matrices.transpose(0, 2, 1)
            return logs[:, None] - np.einsum("prc,prc->pr", z, z) / 2
        precisions = 1 / (parts.spreads(1, 1) + _RIDGE)
        fixed = (np.log(precisions) - means**2 * precisions) @ self._present.T
        return (fixed - precisions @ (rows**2).T) / 2 + (means * precisions) @ rows.T
