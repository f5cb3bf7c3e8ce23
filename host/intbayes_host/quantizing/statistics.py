"""A float model's moments as the integers from which a board goes on learning."""

import numpy as np
from numpy.typing import NDArray

from intbayes.kernels.layout import FIXED_PRIORS, MOST_PRECISION

from ..arrays import Floats, Ints
from ..fitting.gaussians import Gaussians, Moments
from ..fitting.moments import LabelMoments
from ..modelfile.statistics_section import CELL, LABEL, Statistics

_MOST = 2**32 - 1  # rows that a count can hold
_TOP_PRIOR = 2**29  # that of the likeliest label
_BOARD_BITS = 20  # of a reading, which every board's floats keep
_MEAN_BITS, _VARIANCE_BITS = 62, 32  # of their mantissas


def statistics_of(model: Gaussians, moments: Moments, priors_given: bool) -> Statistics:
    rows = moments.rows if isinstance(moments, LabelMoments) else moments.counts.max(axis=1)
    priors = np.zeros(len(rows))
    priors[model.owners] = np.exp(model.log_weights - model.log_weights.max())
    fixed = priors_given or not np.allclose(priors, rows / rows.max(), rtol=1e-6, atol=0)
    labels = np.empty(len(rows), LABEL)
    labels["rows"], labels["prior"] = rows.clip(max=_MOST), np.ceil(priors * _TOP_PRIOR) * fixed
    rounded = _rounded_constants(moments)
    precisions = np.where(rounded.any(axis=0), _BOARD_BITS, MOST_PRECISION)
    means = np.where(rounded, moments.means.astype(np.float32), moments.means)
    cells = np.empty(means.shape, CELL)
    cells["count"] = moments.counts.clip(max=_MOST)
    cells["mean"], cells["mean_exponent"] = _split(means, _MEAN_BITS)
    cells["variance"], cells["variance_exponent"] = _split(moments.variances, _VARIANCE_BITS)
    return Statistics(FIXED_PRIORS * fixed, precisions, labels, cells)


def _rounded_constants(moments: Moments) -> NDArray[np.bool_]:
    """Find constants such as 0.1, which a board's floats will report a little differently.

    Learning must not take that for a real difference, unless the column has spreads as small.
    """
    means, variances = moments.means, moments.variances
    inexact = (np.ldexp(np.frexp(means)[0], _BOARD_BITS) % 1 != 0) & (means % 1 != 0)
    narrow = (variances > 0) & (variances < np.ldexp(means, -_BOARD_BITS) ** 2)
    return inexact & (variances == 0) & ~narrow.any(axis=0)


def _split(values: Floats, bits: int) -> tuple[Ints, Ints]:
    fractions, exponents = np.frexp(values)
    return np.ldexp(fractions, bits).astype(np.int64), exponents - bits
