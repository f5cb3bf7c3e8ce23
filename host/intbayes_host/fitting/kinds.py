"""The forms that each kind of model can take, and fitting any of them to one set of rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from .dataset import Dataset
from .discriminants import linear, quadratic
from .gaussians import Gaussians
from .naive_bayes import fit_naive_bayes
from .parts import Parts, Splitter, whitening
from .standardize import Standardized

# Strongest first, so that a tie goes to the steadier model.
_RIDGES = (0.3, 0.03, 0.001)
_POOLINGS = (10.0, 1.0, 0.0)


@dataclass(frozen=True)
class Form:
    """All that is left to choose about a model once its rows are known."""

    kind: str
    parts: int = 1  # the most Gaussians to a class
    ridge: float = 0  # added to each variance, as a share of its column's typical one
    pooling: float = 0  # the pull toward the covariance of all classes, in rows per feature

    @property
    def name(self) -> str:
        return self.kind if self.parts == 1 else f"{self.kind}, {self.parts} parts"

    @property
    def projects(self) -> bool:
        return self.kind in ("lda", "qda")

    @property
    def has_covariances(self) -> bool:
        """Whether fitting it takes a full covariance for every part."""
        return self.kind == "qda" or self.kind == "lda" and self.parts > 1

    def regularized(self) -> list["Form"]:
        """Return this kind and size with each regularisation worth trying."""
        if self.kind == "nb":
            return [self]
        poolings = _POOLINGS if self.kind == "qda" else (0,)
        return [Form(self.kind, self.parts, r, pooling) for r in _RIDGES for pooling in poolings]


_MIXTURES = [Form("mixture", parts) for parts in (2, 4, 8, 16)]
FORMS = {
    "nb": [Form("nb")],
    "mixture": _MIXTURES,
    "lda": [Form("lda")],
    "qda": [Form("qda")],
    "auto": [Form("nb"), *_MIXTURES]
    + [Form(kind, parts) for kind in ("lda", "qda") for parts in (1, 2, 4, 8)],
}


class Fitter:
    """Fits any form to these rows. Forms share the work that they have in common."""

    def __init__(self, data: Dataset, priors: Floats, seed: int) -> None:
        self._data, self._priors, self._seed = data, priors, seed
        self._labels = np.flatnonzero(priors)

    @cached_property
    def _standard(self) -> Standardized:
        return Standardized(self._data, self._labels, self._seed)

    @cached_property
    def _uncorrelated(self) -> list[Splitter]:
        return [Splitter(rows, correlated=False) for rows in self._standard.classes]

    @cached_property
    def _correlated(self) -> list[Splitter]:
        return [Splitter(rows, correlated=True) for rows in self._standard.complete]

    @cached_property
    def _pooled(self) -> Floats:
        """The covariance within classes. It needs no matrix for each of them."""
        rows = np.vstack([rows - rows.mean(axis=0) for rows in self._standard.complete])
        freedom = len(rows) - len(self._labels) + 1
        return (rows.T @ rows + np.eye(rows.shape[1])) / freedom

    def fit(self, form: Form) -> Gaussians:
        if form.kind == "nb":
            return fit_naive_bayes(self._data, self._priors)
        standard = self._standard
        splitters = self._correlated if form.has_covariances else self._uncorrelated
        found = [splitter.parts(form.parts) for splitter in splitters]
        classes = np.repeat(np.arange(len(found)), [len(parts.sizes) for parts in found])
        owners = self._labels[classes]
        shares = np.concatenate([parts.sizes / parts.sizes.sum() for parts in found])
        log_weights = np.log(self._priors[owners] * shares)
        means = standard.means(classes, np.vstack([parts.means for parts in found]))
        if form.kind == "mixture":
            spreads = np.vstack([parts.spreads(1, 1) for parts in found]) + form.ridge
            return Gaussians("mixture", owners, log_weights, means, standard.variances(spreads))

        covariances = self._covariances(form, found)
        spreads = np.diagonal(covariances, axis1=1, axis2=2)
        variances = np.broadcast_to(standard.variances(spreads), means.shape)
        if form.kind == "lda":
            slopes = np.linalg.solve(covariances[0], standard.steps(means - means[0]).T).T
            return linear(owners, log_weights, standard.weights(slopes), means, variances)
        matrices, logs = whitening(covariances)
        return quadratic(owners, log_weights + logs, standard.weights(matrices), means, variances)

    def _covariances(self, form: Form, found: list[Parts]) -> Floats:
        """Return a covariance for each part, or one that they share."""
        unit = np.eye(len(self._pooled))
        if form.kind == "qda":
            # One very wide class dominates the pool, so it must be possible to do without it.
            prior = (self._pooled, form.pooling * len(unit)) if form.pooling else (unit, 1)
            covariances = np.vstack([parts.spreads(*prior) for parts in found])
        elif form.has_covariances:
            scatter = unit + sum(parts.scatters.sum(axis=0) for parts in found)
            covariances = scatter[None] / (1 + sum(parts.freedom().sum() for parts in found))
        else:
            covariances = self._pooled[None]
        return covariances + form.ridge * unit
