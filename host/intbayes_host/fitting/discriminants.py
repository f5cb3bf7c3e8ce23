"""LDA and QDA as a projection followed by unit Gaussians."""

import numpy as np

from ..arrays import Floats, Ints
from .gaussians import Gaussians, Projection


def linear(
    owners: Ints, log_weights: Floats, whitener: Floats, means: Floats, variances: Floats
) -> Gaussians:
    """Return the model whose rows share the covariance that `whitener` undoes.

    Only the directions in which the means differ can change the ranking, so only they are kept.
    """
    centres = (means - means[0]) @ whitener.T
    directions = np.linalg.svd(centres, full_matrices=False)[2][: max(len(means) - 1, 1)]
    # Any rotation of them scores the same. This one leaves a triangle of zeros, which cost nothing.
    matrix = np.linalg.qr(directions @ whitener, mode="r")
    projected = means @ matrix.T
    projection = Projection(matrix[None], means, variances)
    return Gaussians("lda", owners, log_weights, projected, np.ones_like(projected), projection)


def quadratic(
    owners: Ints, log_weights: Floats, whiteners: Floats, means: Floats, variances: Floats
) -> Gaussians:
    """Return the model with a whitener for each row. `log_weights` include their determinants."""
    projected = np.einsum("rdf,rf->rd", whiteners, means)
    projection = Projection(whiteners, means, variances)
    return Gaussians("qda", owners, log_weights, projected, np.ones_like(projected), projection)
