"""How raw samples become features: choosing the recipe, storing it, and following it."""

import math
import struct
from dataclasses import dataclass

import numpy as np

from intbayes import _window
from intbayes._quantize import BIAS, HIGHEST_POINT, LOWEST_POINT
from intbayes._window_kernel import describe

from ..arrays import Floats, Ints
from ..errors import InputError
from ..integer.scoring import as_on_board
from ..model import Model
from ..progress import progress

FEATURES = ("mean", "crossings", "deviation", "range", "roughness")
MAX_HOP = 2**16 - 1
_STEP_BITS = 7  # a sensor's step gets 64 to 127 counts, so that averages keep its fractions
_READING_BITS = 25  # which leaves a factor of 16 below the clamp


@dataclass(frozen=True)
class Window:
    length: int  # in samples
    hop: int  # samples from the start of one window to the start of the next
    axes: list[str]  # the raw columns' names
    scales: list[tuple[int, int]]  # for each axis: its binary point, and its centre in counts

    @property
    def features(self) -> list[str]:
        return [f"{axis} {feature}" for axis in self.axes for feature in FEATURES]

    def to_bytes(self) -> bytes:
        header = struct.pack(_window.HEADER, _window.VERSION, len(self.axes), self.length, self.hop)
        return header + b"".join(struct.pack(_window.AXIS, *scale) for scale in self.scales)

    def describe(self, samples: Floats, first_rows: Ints) -> Floats:
        """Return the features of the windows that begin at those rows, by the board's own code."""
        points = np.array([point for point, _ in self.scales])
        header = _window.state_header(self.length, self.scales)
        features = np.empty((len(first_rows), len(self.features)))
        with progress("Windows", len(first_rows), "window") as bar:
            for row, first in zip(features, first_rows, strict=True):
                lanes = _counts(samples[first : first + self.length], points) + BIAS
                state = header + lanes.ravel().tolist()
                for axis in range(len(self.axes)):
                    describe(state, axis, row)
                bar.update()
        return features


def choose_window(samples: Floats, axes: list[str], length: int, hop: int | None) -> Window:
    """Return a recipe whose scales suit these samples. The hop defaults to half a window."""
    hop = length // 2 if hop is None else hop
    if not _window.MIN_LENGTH <= length <= _window.MAX_LENGTH:
        raise InputError(
            f"--window is from {_window.MIN_LENGTH} to {_window.MAX_LENGTH:,} samples, "
            f"not {length:,}."
        )
    if not 1 <= hop <= MAX_HOP:
        raise InputError(f"--hop is from 1 to {MAX_HOP:,} samples, not {hop:,}.")
    if len(axes) > _window.MAX_AXES:
        raise InputError(
            f"A window has at most {_window.MAX_AXES} axes, but the data has {len(axes):,} "
            "columns. Leave some out with --ignore."
        )
    return Window(length, hop, axes, [_scale(column[~np.isnan(column)]) for column in samples.T])


def recipe_of(model: Model) -> Window | None:
    """Return the recipe of a model that has windows."""
    if not model.on_board._window:
        return None
    try:
        length, hop, scales = _window.recipe(model.on_board)
    except ValueError as error:
        raise InputError(f"Cannot use the model: {error}.") from error
    axes = [name.removesuffix(f" {FEATURES[0]}") for name in model.features[:: len(FEATURES)]]
    return Window(length, hop, axes, scales)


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
    return point, int(_counts(np.median(readings, keepdims=True), np.array(point))[0])


def _point_for(size: float, bits: int) -> int:
    """Return the point at which `size` is a number of that many bits."""
    return bits - math.frexp(size)[1]


def _counts(samples: Floats, points: Ints) -> Ints:
    with np.errstate(over="ignore"):
        return np.ldexp(as_on_board(samples), points).clip(1 - BIAS, BIAS - 1).astype(np.int64)
