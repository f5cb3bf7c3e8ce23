"""From raw samples to a label for each window or event. docs/windows.md describes the methods."""

import gc
import json
from array import array
from struct import unpack_from

from .._machine import TARGET
from .._parts import part, unload
from ..kernels.layout import (
    BIAS,
    FRAMED,
    FRAMED_TRIGGER,
    HIGHEST_POINT,
    LOWEST_POINT,
    MAX_AXES,
    MAX_LENGTH,
    MIN_LENGTH,
    POINT_BIAS,
    RECIPE_AXIS,
    RECIPE_AXIS_SIZE,
    RECIPE_HEADER,
    RECIPE_HEADER_SIZE,
    RECIPES,
    RUN_SIZE,
    STATE_AXES,
    STATE_CENTRES,
    STATE_DUE,
    STATE_END,
    STATE_HOP,
    STATE_LENGTH,
    STATE_OLDEST,
    STATE_RING,
)
from ..kernels.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

    from .._model import Model
    from ..kernels.records import Function, Label, Readings, Words  # noqa: F401
    from .blocks import Blocks
    from .frames import Signal
    from .steps import Order

_STEP = "relay" if TARGET == "xtensa" else "recipe2"  # of a stream with frames

Window = NamedTuple("Window", [("state", "Words"), ("features", "Words"), ("predict", "Function")])


def recipe(model: "Model") -> "tuple[int, int, int, list[tuple[int, int]]]":
    """Return the version, a window's length, the hop, and (point, centre) for each axis."""
    data = model._recipe
    if not data:
        raise ValueError("this model has no windows; train it with --window, or use predict")
    if data[0] == FRAMED:
        framing = part("_calls.frames").Framing(data, model._width)
        return FRAMED, framing.length, framing.hop, framing.scales
    if data[0] > FRAMED:
        raise ValueError("this model's windows are newer than this intbayes; upgrade the package")
    axes, rest = divmod(len(data) - RECIPE_HEADER_SIZE, RECIPE_AXIS_SIZE)
    if 0 < axes <= MAX_AXES and not rest:
        version, stated, length, hop = unpack_from(RECIPE_HEADER, data)
        places = range(RECIPE_HEADER_SIZE, len(data), RECIPE_AXIS_SIZE)
        scales = [unpack_from(RECIPE_AXIS, data, at) for at in places]
        if (
            version
            and (stated, axes * len(RECIPES[version - 1])) == (axes, model._width)
            and MIN_LENGTH <= length <= MAX_LENGTH
            and hop
            and all(LOWEST_POINT <= p <= HIGHEST_POINT and abs(c) < BIAS for p, c in scales)
        ):
            return version, length, hop, scales
    raise ValueError("this model's window recipe does not fit it; train it again")


def state_header(length: int, hop: int, scales: "list[tuple[int, int]]") -> "list[int]":
    """Return the words of an empty window's state that come before its samples."""
    ring = STATE_CENTRES + len(scales)
    words = [0] * STATE_CENTRES + [centre + BIAS for _, centre in scales]
    words[STATE_AXES], words[STATE_LENGTH], words[STATE_HOP] = len(scales), length, hop
    words[STATE_RING] = words[STATE_OLDEST] = ring
    words[STATE_END], words[STATE_DUE] = ring + length * len(scales), length
    return words


def _make_room() -> None:
    """Collect from a shallow stack: within an import, stale words there keep modules alive."""
    unload("_calls.frames")
    gc.collect()


class Stream:
    """One sensor's latest samples."""

    push: "Callable[[Readings], Label | None]"  # machine code, or its bytecode

    def __init__(self, model: "Model") -> None:
        version, self.length, self.hop, scales = recipe(model)
        self.axes = len(scales)
        self.rate: float | None = json.loads(model._rate) if model._rate else None
        self.features = array("i", bytes(4 * model._width))
        self._model = model
        self._points = [point for point, _ in scales]
        self._blocks: Blocks | None = None
        self._signal: Signal | None = None
        if version == FRAMED:
            # `frames` and `plans` take turns, as an ESP8266's heap cannot hold both.
            _make_room()
            if _STEP == "relay":  # afterwards, an ESP8266's heap is in pieces too small for it
                part("_calls.take")
        # Elsewhere each of the kernels would load it again.
        plans = None if version == FRAMED and _STEP == "relay" else part("_calls.plans")
        try:
            if version == FRAMED:
                answers = self._answers()
                _make_room()
                self._signal = self._new_signal(answers)
                _make_room()
                self._step: Order = "recipe2", _STEP, self._signal, True
            elif plans:
                header = state_header(self.length, self.hop, scales)
                self._state = array("i", range(header[STATE_END]))
                self._state[: len(header)] = array("i", header)
                predict = plans.prepared(plans.Route(model, "predict", True, self.features))
                self._step = "recipe1", "recipe1", Window(self._state, self.features, predict), True
            self.push = self._pusher(part("_calls.plans"), 0)
        finally:
            if plans:
                plans.leave()
        if self._signal:
            _make_room()

    def _new_signal(self, answers: "tuple[Words, Function, Function]") -> "Signal":
        return part("_calls.frames").new_signal(self._model, self.features, *answers)

    def _answers(self) -> "tuple[Words, Function, Function]":
        """Return the features of a possible event, a bound `predict`, and what weighs the first."""
        model, trial, plans = self._model, self.features, part("_calls.plans")
        try:
            predict = weigh = plans.prepared(plans.Route(model, "predict", True, trial))
            if model._recipe and model._recipe[FRAMED_TRIGGER]:
                trial = trial[:]
                weigh = plans.prepared(plans.Route(model, "weigh", True, trial))
            if _STEP == "relay" and model.kernel == "native":  # room goes to those who ask first
                plans.kernel(model, True, "recipe2", _STEP)
            return trial, predict, weigh
        finally:
            plans.leave()

    def _pusher(self, plans: "ModuleType", fraction: int) -> "Callable[[Readings], Label | None]":
        """Return a `push` for readings that have so many bits below the model's unit.

        The caller imports `plans`, where the stack is shallower.
        """
        try:
            table = plans.lanes_table(POINT_BIAS - point + fraction for point in self._points)
            route = plans.Route(self._model, "push", True, None, (table, 0, [self._step]))
            return plans.prepared(route)
        finally:
            plans.leave()

    def reset(self) -> None:
        """Forget the samples so far."""
        if self._signal:
            state = self._signal.state
            for word in range(RUN_SIZE):
                state[word] = state[RUN_SIZE + word]
        else:
            self._state[STATE_DUE] = self.length

    def take(self) -> "array[int]":
        """Return `features` for what was pushed since `reset`, whatever the model makes of it."""
        if not (self._signal and self._model._recipe):
            raise ValueError("this model has no takes; train it with --events")
        part("_calls.take").take(self._signal, self._model._recipe[FRAMED_TRIGGER])
        self.reset()
        return self.features

    def push_block(
        self,
        block: "Readings | bytes",
        byteorder: "str | None" = None,
        each: "Callable[[Label], object] | None" = None,
        bits: int = 16,
    ) -> "Label | None":
        """Push whole samples, interleaved. Call `each` with every label, and return the last."""
        if not self._blocks:
            self._blocks = part("_calls.blocks").Blocks(self)
        return self._blocks.feed(block, byteorder, each, bits)
