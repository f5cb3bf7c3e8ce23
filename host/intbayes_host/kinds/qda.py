"""Quadratic discriminant analysis: a projection for each row, followed by a unit Gaussian."""

import numpy as np

from ..arrays import Floats, Ints
from ..fitting.fitter import Fitter
from ..fitting.gaussians import Gaussians, Projection
from ..fitting.parts import whitening
from ..modelfile.board_code import Quantized
from ..quantizing.projected import quantize_projected
from .kind import Form, Kind, Shape


class Quadratic(Kind):
    name = "qda"
    takes_missing = False
    auto_parts = (1, 2, 4, 8)
    poolings = (10.0, 1.0, 0.0)  # strongest first, as the ridges are

    def has_covariances(self, form: Form) -> bool:
        return True

    def shape(self, width: int, rows: int, rank: int = 0) -> Shape:
        terms = rows * width
        return Shape(terms, terms, terms * (width + 1) // 2)

    def fit(self, fitter: Fitter, form: Form) -> Gaussians:
        split, standard = fitter.split(form.parts, correlated=True), fitter.standard
        unit = np.eye(len(fitter.pooled))
        # One very wide class dominates the pool, so it must be possible to do without it.
        prior = (fitter.pooled, form.pooling * len(unit)) if form.pooling else (unit, 1)
        covariances = np.vstack([parts.spreads(*prior) for parts in split.classes])
        covariances = covariances + form.ridge * unit
        variances = standard.variances(np.diagonal(covariances, axis1=1, axis2=2))
        matrices, logs = whitening(covariances)
        whiteners = standard.weights(matrices)
        return quadratic(split.owners, split.log_weights + logs, whiteners, split.means, variances)

    def encode(self, model: Gaussians) -> Quantized:
        return quantize_projected(model)


KIND = Quadratic()


def quadratic(
    owners: Ints, log_weights: Floats, whiteners: Floats, means: Floats, variances: Floats
) -> Gaussians:
    """Return the model with a triangular matrix for each row, which undoes its covariance.

    `log_weights` include their determinants.
    """
    projected = np.einsum("rdf,rf->rd", whiteners, means)
    projection = Projection(whiteners, means, variances)
    return Gaussians(KIND.name, owners, log_weights, projected, np.ones_like(projected), projection)
