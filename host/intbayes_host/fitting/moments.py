"""Means and variances of groups of rows, and making them safe to score with."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, chunks
from ..modelfile.board_code import usable
from .gaussians import Moments

SCALE = 180  # floats become the board code's exact ints in units of 2**-SCALE


@dataclass(frozen=True)
class LabelMoments(Moments):
    rows: Ints  # of each label: more than any of its counts, if every column has gaps


def moments(X: Floats, groups: list[Ints]) -> Moments:
    """Return the moments of each group of rows of X."""
    counts = np.zeros((len(groups), X.shape[1]), dtype=np.int64)
    origins, sums, squares = np.zeros((3, *counts.shape))
    for group, rows in enumerate(groups):
        for part in chunks(rows, X.shape[1]):
            block = X[part]
            # Measuring from one of the readings keeps a constant column's variance at exactly 0.
            if (unset := counts[group] == 0).any():
                origins[group, unset] = np.nan_to_num(np.fmin.reduce(block)[unset])
            block -= origins[group]
            counts[group] += len(block)
            if (missing := np.isnan(block)).any():
                counts[group] -= missing.sum(axis=0)
                block[missing] = 0
            sums[group] += block.sum(axis=0)
            squares[group] += np.einsum("ij,ij->j", block, block)
    mean = sums / np.maximum(counts, 1)
    return Moments(counts, origins + mean, np.maximum(squares / np.maximum(counts, 1) - mean**2, 0))


def exact(values: Floats, scale: int) -> list[int]:
    return [int(value) for value in np.ldexp(values, scale).tolist()]


def floored(raw: Moments) -> tuple[Floats, Floats]:
    """Return means and variances that are safe to score with, by the rule that boards use."""
    means, variances = np.empty((2, *raw.means.shape))
    for at in range(means.shape[1]):
        column = exact(raw.means[:, at], SCALE), exact(raw.variances[:, at], 2 * SCALE)
        means[:, at], variances[:, at] = usable(raw.counts[:, at].tolist(), *column, SCALE)
    return np.ldexp(means, -SCALE), np.ldexp(variances, -2 * SCALE)
