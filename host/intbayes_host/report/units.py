"""A recipe's features in the user's units, rather than the board's counts."""

import math

import numpy as np

from intbayes.kernels.layout import LOG_BITS, RECIPES

from ..arrays import Floats
from ..modelfile.window_section import Framed, Window
from ..training import Training

_DECIBELS = 20 * math.log10(2)  # in an octave of amplitude
_HANN = 3 / 16  # a frame of N samples with a variance of 1 has N * N times this in its bands

_Unit = tuple[str, float, float]  # a remark for the name, a slope and a start


def in_user_units(training: Training) -> tuple[list[str], Floats, Floats]:
    """Return each feature's name, and the slope and start that convert it. A dB is of one unit."""
    recipe, names = training.model.sections.window, training.data.features
    if isinstance(recipe, Framed):
        each = [_framed(recipe, *column, training.data.rate) for column in recipe.columns]
        units = [unit for unit in each for _ in range(recipe.segments)]
    elif recipe:
        axes = range(len(recipe.axes))
        units = [_first(recipe, axis, n, training.data.rate) for axis in axes for n in RECIPES[0]]
    else:
        units = [("", 1, 0)] * len(names)
    remarks, slopes, starts = zip(*units, strict=True)
    named = [f"{name} ({r})" if r else name for name, r in zip(names, remarks, strict=True)]
    return named, np.array(slopes), np.array(starts)


def _first(recipe: Window, axis: int, name: str, rate: float | None) -> _Unit:
    point, centre = recipe.scales[axis]
    if name == "mean":
        return "", 2.0**-point, centre * 2.0**-point
    if name == "crossings":
        return ("a second", rate / recipe.length, 0) if rate else ("", 1, 0)
    return "dB", _DECIBELS / 2**10, -_DECIBELS * point * (name == "deviation")


def _framed(recipe: Framed, axis: int, name: str, rate: float | None) -> _Unit:
    point, slope = recipe.scales[axis][0], _DECIBELS / 2**LOG_BITS
    if name == "mean":
        return _first(recipe, axis, name, rate)
    if name == "deviation":
        return "dB", slope, -_DECIBELS * point
    band = int(name.split()[-1])
    low, high = ((edge - 0.5) * (rate or 1) / recipe.size for edge in recipe.edges[band - 1 :][:2])
    span = f"{low:,.0f} to {high:,.0f}" if high >= 100 else f"{low:.3g} to {high:.3g}"
    start = -_DECIBELS * point - 10 * math.log10(_HANN * recipe.size**2)
    return f"{span} {'Hz' if rate else 'cycles a sample'}, dB", slope / 2, start
