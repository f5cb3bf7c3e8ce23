"""Checking and timing a model's stream on a board, with samples made up from its recipe."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from ..arrays import Floats, Ints, Label
from ..board import Board, BoardError
from ..modelfile import Model
from ..modelfile.window_section import Framed, Window
from ..windows.spans import FramedTakes
from ..windows.takes import Takes
from . import REMOTE

_CYCLE = 31  # samples, which the board repeats so that they fit its heap
_ROUNDS = 9
_BITS = 20  # in a reading, so that an ESP8266's short floats hold it exactly
_SECONDS_PER_READING = 1e-3  # several times what the slowest board needs

_Times = tuple[list[tuple[int, int, int]], int, int]  # what remote/stream.py measures


@dataclass(frozen=True)
class CheckSamples:
    cycle: Floats  # samples x axes
    count: int  # how many to push, going round the cycle: enough for two windows
    features: Ints  # 2 x features
    labels: list[Label]


@dataclass(frozen=True)
class StreamTiming:
    """Microseconds per `push`, and bytes of heap."""

    median: float  # of the pushes that only store their sample
    worst: float  # the slowest of those that complete a window
    mean: float  # over a whole hop
    heap_kept: int  # by the stream and its modules
    heap_per_hop: int  # garbage in the steady state


def check_samples(model: Model) -> CheckSamples:
    """Return raw samples for a model with windows, and what a board must make of them."""
    recipe = _recipe(model)
    cycle, count = _cycle(recipe), recipe.length + recipe.hop
    samples = cycle[np.arange(count) % _CYCLE]
    features = recipe.describe(samples, np.array([0, recipe.hop]))
    return CheckSamples(cycle, count, features.astype(np.int64), model.predict(features))


def verify_stream(board: Board, model: Model, path: str) -> None:
    """Raise BoardError unless the model at `path` on the board gives the host's features."""
    recipe = _recipe(model)
    if isinstance(recipe, Framed) and recipe.finds_events:
        agrees = _call(board, "stream_take", path, recipe, recipe.length) == _take(recipe)
    else:
        check = check_samples(model)
        indexes = [model.labels.index(label) for label in check.labels]
        expected = list(zip(check.features.tolist(), indexes, strict=True))
        agrees = _call(board, "stream_windows", path, recipe, check.count) == expected
    if not agrees:
        raise BoardError(
            f"{board.port}: the board's window features differ from this computer's. Do not use "
            "the model there, and report this with the firmware's version."
        )


def time_stream(board: Board, model: Model, path: str) -> StreamTiming:
    """Time `push` for the model at `path`. The heap figures assume a soft reset just before."""
    recipe = _recipe(model)
    times, kept, garbage = cast(_Times, _call(board, "time_stream", path, recipe, _ROUNDS))
    filling, loop, last = np.array(times).T
    storing = float(np.median(filling - loop)) / (recipe.length - 1)
    mean = (storing * (recipe.hop - 1) + float(np.median(last))) / recipe.hop
    return StreamTiming(storing, float(last.max()), mean, kept, garbage)


def _take(recipe: Framed) -> list[int]:
    """Return the features of one take of the cycle."""
    take = _cycle(recipe)[np.arange(recipe.length) % _CYCLE]
    framed = FramedTakes(Takes([take], np.array([0]), [0], -1), recipe)
    return framed.dataset(recipe).X[0].astype(int).tolist()


def _recipe(model: Model) -> Window:
    recipe = model.sections.window
    assert recipe, "only for models with windows"
    return recipe


def _call(board: Board, function: str, path: str, recipe: Window, repeats: int) -> object:
    board.define(REMOTE / ("take.py" if function == "stream_take" else "stream.py"))
    data = _cycle(recipe).astype("<f4").tobytes()  # a board parses decimals inexactly
    patience = 30 + (_ROUNDS * recipe.length + recipe.hop) * len(recipe.axes) * _SECONDS_PER_READING
    return board.call(function, path, data, repeats, timeout=patience)


def _cycle(recipe: Window) -> Floats:
    """Return noise around each axis's centre."""
    points, centres = np.array(recipe.scales).T
    coarse = np.maximum(np.frexp(centres)[1] + 1 - _BITS, 6)
    noise = np.random.default_rng(0).integers(-2000, 2000, (_CYCLE, len(points)))
    return np.ldexp((centres >> coarse) + noise, coarse - points)
