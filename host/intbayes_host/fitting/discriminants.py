"""LDA and QDA as a projection followed by unit Gaussians.

Any rotation of a projection scores the same, so each is made triangular: zeros cost nothing.
"""

import numpy as np

from ..arrays import Floats, Ints
from .gaussians import Gaussians, Projection

_NEGLIGIBLE = 1e-13  # of the largest squared distance between means: float64's rounding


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
    return Gaussians("lda", owners, log_weights, projected, np.ones_like(projected), projection)


def quadratic(
    owners: Ints, log_weights: Floats, whiteners: Floats, means: Floats, variances: Floats
) -> Gaussians:
    """Return the model with a triangular matrix for each row, which undoes its covariance.

    `log_weights` include their determinants.
    """
    projected = np.einsum("rdf,rf->rd", whiteners, means)
    projection = Projection(whiteners, means, variances)
    return Gaussians("qda", owners, log_weights, projected, np.ones_like(projected), projection)
