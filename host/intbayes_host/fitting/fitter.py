"""The work on one set of rows that the kinds of model have in common, each part done once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..dataset import Dataset
from .columns import Ranking
from .parts import Parts, Splitter
from .standardize import Standardized

_MOST_NARROWED = 8  # each holds a copy of its columns


@dataclass(frozen=True)
class Split:
    """The classes divided into parts. The arrays have an entry for each part."""

    classes: list[Parts]  # standardized
    owners: Ints  # indexes into the labels
    log_weights: Floats
    means: Floats  # in the readings' own units


class Fitter:
    def __init__(self, data: Dataset, priors: Floats, seed: int) -> None:
        self.data, self.priors, self._seed = data, priors, seed
        self._labels = np.flatnonzero(priors)
        self._narrowed: dict[bytes, Fitter] = {}

    def narrowed(self, count: int, together: bool) -> tuple["Fitter", Ints]:
        """Return a fitter for that many of the best columns of these rows, and their positions."""
        used = self._ranking.best(count, together)
        if used.tobytes() not in self._narrowed:
            if len(self._narrowed) >= _MOST_NARROWED:
                self._narrowed.pop(next(iter(self._narrowed)))
            self._narrowed[used.tobytes()] = Fitter(self.data.only(used), self.priors, self._seed)
        return self._narrowed[used.tobytes()], used

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self.data, self.priors, self._seed)

    @cached_property
    def standard(self) -> Standardized:
        return Standardized(self.data, self._labels, self._seed)

    @cached_property
    def pooled(self) -> Floats:
        """The standardized covariance within classes. It needs no matrix for each of them."""
        rows = np.vstack([rows - rows.mean(axis=0) for rows in self.standard.complete])
        freedom = len(rows) - len(self._labels) + 1
        return (rows.T @ rows + np.eye(rows.shape[1])) / freedom

    def split(self, most: int, correlated: bool) -> Split:
        """Divide each class into at most that many parts, with full covariances if `correlated`."""
        splitters = self._correlated if correlated else self._uncorrelated
        found = [splitter.parts(most) for splitter in splitters]
        classes = np.repeat(np.arange(len(found)), [len(parts.sizes) for parts in found])
        owners = self._labels[classes]
        shares = np.concatenate([parts.sizes / parts.sizes.sum() for parts in found])
        means = self.standard.means(classes, np.vstack([parts.means for parts in found]))
        return Split(found, owners, np.log(self.priors[owners] * shares), means)

    @cached_property
    def _uncorrelated(self) -> list[Splitter]:
        return [Splitter(rows, correlated=False) for rows in self.standard.classes]

    @cached_property
    def _correlated(self) -> list[Splitter]:
        return [Splitter(rows, correlated=True) for rows in self.standard.complete]
