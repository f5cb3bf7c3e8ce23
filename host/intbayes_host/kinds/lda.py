"""Linear discriminant analysis: one projection, followed by unit Gaussians.

Any rotation of the projection scores the same, so it is made triangular: zeros cost nothing.
"""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..fitting.fitter import Fitter
from ..fitting.gaussians import Gaussians, Projection
from ..fitting.standardize import Standardized
from ..modelfile.board_code import Quantized
from ..quantizing.projected import quantize_projected
from .kind import Form, Kind, Shape

_NEGLIGIBLE = 1e-13  # of the largest squared distance between means: float64's rounding


class Linear(Kind):
    name = "lda"
    takes_missing = False
    learns_means = True
    auto_parts = (1, 2, 4, 8)

    def has_covariances(self, form: Form) -> bool:
        return form.parts > 1

    def ranks(self, width: int, rows: int) -> list[int]:
        whole = min(rows - 1, width)
        return [0, *sorted({whole * 2 // 3, whole // 3, whole // 8, whole // 32} - {0})]

    def shape(self, width: int, rows: int, rank: int = 0) -> Shape:
        outputs = min(max(rows - 1, 1), width, rank or width)
        return Shape(rows * outputs, outputs, outputs * (2 * width + 1 - outputs) // 2)

    def fit(self, fitter: Fitter, form: Form) -> Gaussians:
        split = fitter.split(form.parts, self.has_covariances(form))
        standard, means = fitter.standard, split.means
        covariance, unit = fitter.pooled, np.eye(len(fitter.pooled))
        if self.has_covariances(form):
            scatter = unit + sum(parts.scatters.sum(axis=0) for parts in split.classes)
            covariance = scatter / (1 + sum(parts.freedom().sum() for parts in split.classes))
        covariance = covariance + form.ridge * unit
        variances = np.broadcast_to(standard.variances(np.diag(covariance)[None]), means.shape)
        steps = standard.steps(means - means[0])
        slopes = standard.weights(np.linalg.solve(covariance, steps.T).T.astype(np.float64))
        if form.rank:  # keep the directions in which the means are furthest apart
            centred = slopes - slopes.mean(axis=0)
            vectors = _principal(centred, means - means.mean(axis=0))[0][:, : form.rank]
            slopes = (vectors - vectors[0]) @ (vectors.T @ centred)
        model = linear(split.owners, split.log_weights, slopes, means, variances, form.rank)
        return _with_spare(model, covariance, standard, form.spare) if form.spare else model

    def encode(self, model: Gaussians) -> Quantized:
        return quantize_projected(model)


KIND = Linear()


def _with_spare(
    model: Gaussians, covariance: Floats, standard: Standardized, count: int
) -> Gaussians:
    """Whiten more directions: those in which the readings vary most, as new classes will too."""
    assert model.projection
    squares, axes = np.linalg.eigh(covariance)
    deviations, axes = np.sqrt(squares[::-1]), axes[:, ::-1]
    own = standard.standard_weights(model.projection.matrices[0]) @ axes * deviations
    basis = np.linalg.qr(np.hstack([own.T, np.eye(len(axes), count)]))[0]
    matrix = np.linalg.qr(standard.weights(basis.T / deviations @ axes.T))[1]
    means = model.projection.means @ matrix.T
    projection = replace(model.projection, matrices=matrix[None])
    return replace(model, means=means, variances=np.ones_like(means), projection=projection)


def _principal(slopes: Floats, steps: Floats) -> tuple[Floats, Floats]:
    """Return the left singular vectors and the singular values of `slopes @ steps.T`."""
    if len(steps) > 2 * steps.shape[1]:  # with many classes, that product would be large
        steps = np.linalg.qr(steps)[1]
    return np.linalg.svd(slopes @ steps.T, full_matrices=False)[:2]


def linear(
    owners: Ints,
    log_weights: Floats,
    slopes: Floats,
    means: Floats,
    variances: Floats,
    most: int = 0,
) -> Gaussians:
    """Return the model whose rows share a covariance, given `(means - means[0]) / covariance`.

    Only the directions in which the means differ can change the ranking, so only they are kept.
    """
    vectors, squares = _principal(slopes, means - means[0])
    rank = np.clip(np.sum(squares > _NEGLIGIBLE * squares[0]), 1, most or means.shape[1])
    vectors, lengths = vectors[:, :rank], np.sqrt(squares[:rank] if squares[0] else 1)
    rotation, matrix = np.linalg.qr((vectors / lengths).T @ slopes)
    projected = matrix @ means[0] + (vectors * lengths) @ rotation
    projection = Projection(matrix[None], means, variances)
    return Gaussians(KIND.name, owners, log_weights, projected, np.ones_like(projected), projection)
