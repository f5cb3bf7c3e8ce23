"""Choosing a window's recipe, with a scale for each axis that suits its samples."""

import math

import numpy as np

from intbayes.kernels.layout import HIGHEST_POINT, LOWEST_POINT, MAX_AXES, MAX_LENGTH, MIN_LENGTH

from ..arrays import Floats
from ..errors import InputError
from ..modelfile.window_section import MAX_HOP, Window, counts

_STEP_BITS = 7  # a sensor's step gets 64 to 127 counts, so that averages keep its fractions
_READING_BITS = 25  # which leaves a factor of 16 below the clamp


def choose_window(samples: Floats, axes: list[str], length: int, hop: int | None) -> Window:
    """Return the newest recipe, scaled for these samples. The hop defaults to half a window."""
    hop = length // 2 if hop is None else hop
    if not MIN_LENGTH <= length <= MAX_LENGTH:
        raise InputError(
            f"--window is from {MIN_LENGTH} to {MAX_LENGTH:,} samples, not {length:,}."
        )
    if not 1 <= hop <= MAX_HOP:
        raise InputError(f"--hop is from 1 to {MAX_HOP:,} samples, not {hop:,}.")
    if len(axes) > MAX_AXES:
        raise InputError(
            f"A window has at most {MAX_AXES} axes, but the data has {len(axes):,} "
            "columns. Leave some out with --ignore."
        )
    return Window(length, hop, axes, [_scale(column[~np.isnan(column)]) for column in samples.T])


def _scale(readings: Floats) -> tuple[int, int]:
    """Return an axis's point and centre.

    The point resolves the sensor's smallest step and leaves room above the largest reading. If
    that reading is a spike that would blur the usual steps, it is left to clamp instead.
    """
    if not len(readings):
        return 0, 0
    steps, sizes = np.abs(np.diff(readings)), np.abs(readings)
    point = _point_for(sizes.max() or 1.0, _READING_BITS)
    if steps.any():
        usual = min(
            _point_for(np.median(steps[steps > 0]), _STEP_BITS),
            _point_for(np.median(sizes[sizes > 0]), _READING_BITS),
        )
        finest = _point_for(np.diff(np.unique(readings)).min(), _STEP_BITS)
        point = min(max(point, usual), finest)
    point = min(max(point, LOWEST_POINT), HIGHEST_POINT)
    return point, int(counts(np.median(readings, keepdims=True), np.array(point))[0])


def _point_for(size: float, bits: int) -> int:
    """Return the point at which `size` is a number of that many bits."""
    return bits - math.frexp(size)[1]
