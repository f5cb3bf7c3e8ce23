"""The float model. Every kind is a table of diagonal Gaussians, perhaps after a projection."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, chunks
from ..modelfile.inputs_section import Inputs


@dataclass(frozen=True)
class Moments:
    """Statistics of the readings that are present, each as groups x features."""

    counts: Ints
    means: Floats
    variances: Floats


@dataclass(frozen=True)
class Projection:
    """A linear map from the readings to the space in which the rows are diagonal."""

    matrices: Floats  # (1 or one per row) x dimensions x features
    means: Floats  # rows x features, in the readings' own units: they set the input ranges
    variances: Floats
    watched: bool = True  # False if the variances are guesses, too rough for `classify`

    def overall(self) -> tuple[Floats, Floats]:
        """Return each feature's mean and variance over all rows, which `classify` watches."""
        return self.means.mean(axis=0), self.variances.mean(axis=0) + self.means.var(axis=0)


@dataclass(frozen=True)
class Gaussians:
    """Rows of means and variances. A class has one row, several in a mixture, or none."""

    kind: str
    owners: Ints  # each row's index into the labels
    log_weights: Floats  # ln of its prior, plus ln of its projection's determinant
    means: Floats  # rows x dimensions
    variances: Floats
    projection: Projection | None = None
    moments: Moments | None = None  # of each label, before any floor: a board learns on from them
    inputs: Inputs | None = None  # unless it takes every reading as it comes

    @property
    def used(self) -> Ints:
        """The positions of the readings that the arrays have columns for."""
        count = (self.projection or self).means.shape[1]
        return self.inputs.used if self.inputs else np.arange(count)

    @property
    def width(self) -> int:
        """The readings in a whole row."""
        return self.inputs.width if self.inputs else len(self.used)

    def within(self, width: int, used: Ints, fills: Floats | float | None = None) -> "Gaussians":
        """Return this model for rows of `width` readings, of which it reads those at `used`."""
        values = np.full(len(used), np.nan if fills is None else fills, dtype=float)
        plain = len(used) == width and np.isnan(values).all()
        return replace(self, inputs=None if plain else Inputs(width, used, values))

    def _read(self, X: Floats) -> Floats:
        return self.inputs.read(X) if self.inputs else X

    def constants(self) -> Floats:
        return np.log(self.variances).sum(axis=1) - 2 * self.log_weights

    def _squares(self, X: Floats) -> Floats:
        """Return each sample's sum of z squared for each row. A missing reading adds 0."""
        result = np.empty((len(X), len(self.owners)))
        values = X
        for row, (mean, variance) in enumerate(zip(self.means, self.variances, strict=True)):
            if self.projection and row < len(self.projection.matrices):
                values = X @ self.projection.matrices[row].T
            deviations = values - mean
            deviations[np.isnan(deviations)] = 0
            result[:, row] = np.square(deviations, out=deviations) @ (1 / variance)
        return result

    def scores(self, X: Floats) -> Floats:
        """Return -2 ln of each row's joint density, less a shared constant. The lowest wins."""
        X = self._read(X)
        return self._scores(X, self._squares(X))

    def _scores(self, X: Floats, squares: Floats) -> Floats:
        scores = squares + self.constants()
        if not self.projection and (missing := np.isnan(X)).any():
            scores -= missing @ np.log(self.variances).T
        return scores

    def predict(self, X: Floats, rows: Ints) -> Ints:
        """Return the index of the label of each of those rows of X."""
        winners = [self.scores(X[part]).argmin(axis=1) for part in self._chunks(X, rows)]
        return self.owners[np.concatenate(winners)]

    def distances(self, X: Floats) -> Floats:
        """Return what the board's `distance` does: 1000 times the winner's mean z squared."""
        parts = self._chunks(X, np.arange(len(X)))
        return np.concatenate([[], *(self._distances(X[part]) for part in parts)])

    def _chunks(self, X: Floats, rows: Ints) -> Iterator[Ints]:
        # Each chunk costs a Python loop over the model's rows, so many rows must not shrink it.
        return chunks(rows, max(X.shape[1], min(len(self.owners), 128)))

    def _distances(self, X: Floats) -> Floats:
        X = self._read(X)
        squares = self._squares(X)
        total = squares[np.arange(len(X)), self._scores(X, squares).argmin(axis=1)]
        missing = np.isnan(X).sum(axis=1)
        if self.projection:
            total[missing > 0] = np.nan  # a board refuses these
            if self.projection.watched:
                mean, variance = self.projection.overall()
                total += np.square(X - mean) @ (1 / variance)
        return 1000 * (total + missing) / X.shape[1]

    def unscaled(self, scale: Floats, shift: Floats) -> "Gaussians":
        """Return the model for raw readings, given this one for `raw * scale + shift`."""
        if not self.projection:
            means, variances = (self.means - shift) / scale, self.variances / scale**2
            moments = self.moments and Moments(
                self.moments.counts,
                (self.moments.means - shift) / scale,
                self.moments.variances / scale**2,
            )
            return replace(self, means=means, variances=variances, moments=moments)
        old = self.projection
        means, variances = (old.means - shift) / scale, old.variances / scale**2
        new = replace(old, matrices=old.matrices * scale, means=means, variances=variances)
        return replace(self, means=self.means - old.matrices @ shift, projection=new)
