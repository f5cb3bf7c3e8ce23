"""The section of a model file from which a board goes on learning."""

import io
from typing import Any

import numpy as np

from intbayes import _file, _section

from .arrays import Floats, Ints
from .fitting.gaussians import Gaussians, Moments
from .fitting.naive_bayes import LabelMoments

_CELL = np.dtype("<u4,<i8,<i2,<u4,<i2")  # _section.CELL
_MOST = 2**32 - 1
_DOUBLE_BITS = 46  # of a reading, beyond which a difference is only rounding
_BOARD_BITS = 20


def sections(model: Gaussians, priors_given: bool) -> list[tuple[bytes, int, list[bytes]]]:
    """Return the section as `_write.write` takes it, or nothing for a kind that cannot learn."""
    moments = model.moments
    if model.kind != "nb" or moments is None:
        return []
    rows = moments.rows if isinstance(moments, LabelMoments) else moments.counts.max(axis=1)
    priors = np.zeros(len(rows))
    priors[model.owners] = np.exp(model.log_weights - model.log_weights.max())
    fixed = priors_given or not np.allclose(priors, rows / rows.max(), rtol=1e-6, atol=0)
    labels = np.column_stack([rows.clip(max=_MOST), np.ceil(priors * 2**29) * fixed])
    rounded = _rounded_constants(moments)
    precisions = np.where(rounded.any(axis=0), _BOARD_BITS, _DOUBLE_BITS)
    means = np.where(rounded, moments.means.astype(np.float32), moments.means)
    cells = [moments.counts.clip(max=_MOST), *_split(means, 62), *_split(moments.variances, 32)]
    chunks = [
        bytes([_section.FIXED_PRIORS * fixed, *precisions.tolist()]),
        labels.astype("<u4").tobytes(),
        np.rec.fromarrays(cells, dtype=_CELL).tobytes(),
    ]
    return [(_section.TAG, sum(map(len, chunks)), chunks)]


def summary(data: bytes, model: Any) -> tuple[bool, list[int] | None]:
    """Return whether a board has learned anything, and the rows of each label if they are known."""
    file = io.BytesIO(data)
    place = _file.sections(file)[1].get(_section.TAG)
    if not place:
        return False, None
    flags, _, labels = _section.read_head(file, place, model)
    return bool(flags & _section.LEARNED), [rows for rows, _ in labels]


def _rounded_constants(moments: Moments) -> np.ndarray:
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
