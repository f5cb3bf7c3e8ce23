"""Linear discriminant analysis: one projection, followed by unit Gaussians.

Any rotation of the projection scores the same, so it is made triangular: zeros cost nothing.
"""

import numpy as np

from ..arrays import Floats, Ints
from ..fitting.fitter import Fitter
from ..fitting.gaussians import Gaussians, Projection
from ..modelfile.board_code import Quantized
from ..quantizing.projected import quantize_projected
from .kind import Form, Kind, Shape

_NEGLIGIBLE = 1e-13  # of the largest squared distance between means: float64's rounding


class Linear(Kind):
    name = "lda"
    takes_missing = False
    auto_parts = (1, 2, 4, 8)

    def has_covariances(self, form: Form) -> bool:
        return form.parts > 1

    def shape(self, width: int, rows: int) -> Shape:
        outputs = min(max(rows - 1, 1), width)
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
        return linear(split.owners, split.log_weights, slopes, means, variances)

    def encode(self, model: Gaussians) -> Quantized:
        return quantize_projected(model)


KIND = Linear()


def linear(
    owners: Ints, log_weights: Floats, slopes: Floats, means: Floats, variances: Floats
) -> Gaussians:
    """Return the model whose rows share a covariance, given `(means - means[0]) / covariance`.

    Only the directions in which the means differ can change the ranking, so only they are kept.
    """
    vectors, squares, _ = np.linalg.svd(slopes @ (means - means[0]).T)
    rank = np.clip(np.sum(squares > _NEGLIGIBLE * squares[0]), 1, means.shape[1])
    vectors, lengths = vectors[:, :rank], np.sqrt(squares[:rank] if squares[0] else 1)
    rotation, matrix = np.linalg.qr((vectors / lengths).T @ slopes)
    projected = matrix @ means[0] + (vectors * lengths) @ rotation
    projection = Projection(matrix[None], means, variances)
    return Gaussians(KIND.name, owners, log_weights, projected, np.ones_like(projected), projection)
