"""A recipe for a choice of features, with a scale for each axis that suits its samples."""

import math

import numpy as np

from intbayes.kernels import layout
from intbayes.kernels.layout import HIGHEST_POINT, LOWEST_POINT, MAX_AXES, MAX_LENGTH, MIN_LENGTH

from ..arrays import Floats
from ..dataset import check_size
from ..errors import InputError
from ..modelfile.board_code import Scales, ends_before
from ..modelfile.window_section import MAX_HOP, Framed, Spans, Window, counts
from .choices import STATISTICS, Choice

_STEP_BITS = 7  # a sensor's step gets 64 to 127 counts, so that averages keep its fractions
_READING_BITS = 25  # which leaves a factor of 16 below the clamp
_SWING_BITS = 17  # of a frame's sample, which leaves a factor of 4 to 8
_SPIKE = 64  # times the swing that one sample in a thousand passes
_MOST_SORTED = 2**20  # samples
_FAST_RATE = 2_000  # hertz, above which version 1's call for each sample costs too much


def check_window(length: int, hop: int, axes: list[str]) -> None:
    if not MIN_LENGTH <= length <= layout.MAX_FRAMED_LENGTH:
        raise InputError(
            f"--window is from {MIN_LENGTH} to {layout.MAX_FRAMED_LENGTH:,} samples, "
            f"not {length:,}."
        )
    if not 1 <= hop <= layout.MAX_FRAMED_LENGTH:
        raise InputError(f"--hop is from 1 to {layout.MAX_FRAMED_LENGTH:,} samples, not {hop:,}.")
    check_axes(axes)


def check_axes(axes: list[str]) -> None:
    if len(axes) > MAX_AXES:
        raise InputError(
            f"A window has at most {MAX_AXES} axes, but the data has {len(axes):,} "
            "columns. Leave some out with --ignore."
        )


class Recipes:
    """Makes recipes for one table's samples."""

    def __init__(self, samples: Floats, axes: list[str], rate: float | None) -> None:
        self.axes, self.rate = axes, rate
        self._columns = [column[~np.isnan(column)] for column in samples.T]
        self._scales: Scales = []
        self._frame_scales: Scales = []

    def window(self, choice: Choice, length: int, hop: int) -> Window:
        slow = not self.rate or self.rate <= _FAST_RATE
        if choice == STATISTICS and slow and length <= MAX_LENGTH and hop <= MAX_HOP:
            self._scales = self._scales or list(map(_scale, self._columns))
            return Window(length, hop, self.axes, self._scales)
        size = choice.frame_size(length, self.rate)
        count = 1
        while ends_before(count, hop, size // 2) + size <= length:
            count += 1
            if count > layout.MAX_SPAN:
                raise InputError(
                    f"A window of {length:,} samples would have over {layout.MAX_SPAN:,} frames "
                    f"with a hop of {hop:,}. Give a longer --hop or a shorter --window."
                )
        return self.framed(choice, size, length, hop, Spans(0, count, count, 0, count))

    def framed(self, choice: Choice, size: int, length: int, hop: int, spans: Spans) -> Framed:
        check_size(choice.width(len(self.axes)), 1)
        self._frame_scales = self._frame_scales or list(map(_frame_scale, self._columns))
        return Framed(
            length,
            hop,
            self.axes,
            self._frame_scales,
            size=size,
            step=size // 2,
            segments=choice.segments,
            statistics=choice.statistics,
            edges=choice.edges(size, self.rate),
            spans=spans,
        )


def _frame_scale(readings: Floats) -> tuple[int, int]:
    """Return a point at which the largest swing from the centre fits, unless it is a spike."""
    if not len(readings):
        return 0, 0
    some = readings[:: len(readings) // _MOST_SORTED + 1]
    centre = np.median(some, keepdims=True)
    swing = max(readings.max() - centre[0], centre[0] - readings.min())
    swing = min(swing, _SPIKE * np.quantile(np.abs(some - centre), 0.999) or swing)
    steps = np.diff(np.unique(some))
    point = min(
        _point_for(swing or 1.0, _SWING_BITS),
        _point_for(steps.min() if len(steps) else 1.0, _STEP_BITS),
        _point_for(abs(centre[0]), _READING_BITS + 3) if centre[0] else HIGHEST_POINT,
    )
    point = min(max(point, LOWEST_POINT), HIGHEST_POINT)
    return point, int(counts(centre, np.array(point))[0])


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
