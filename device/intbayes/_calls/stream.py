"""From raw samples to a label for each window. docs/windows.md describes the methods."""

import json
from array import array
from struct import unpack_from

from .._parts import part
from ..kernels.layout import (
    BIAS,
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

    from .._model import Model
    from ..kernels.records import Function, Label, Readings, Words  # noqa: F401
    from .blocks import Blocks

Window = NamedTuple("Window", [("state", "Words"), ("features", "Words"), ("predict", "Function")])


def recipe(model: "Model") -> "tuple[int, int, int, list[tuple[int, int]]]":
    """Return the version, a window's length, the hop, and (point, centre) for each axis."""
    data = model._window
    if not data:
        raise ValueError("this model has no windows; train it with --window, or use predict")
    if data[0] > len(RECIPES):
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


class Stream:
    """One sensor's latest samples."""

    push: "Callable[[Readings], Label | None]"  # machine code, or its bytecode

    def __init__(self, model: "Model") -> None:
        version, self.length, self.hop, scales = recipe(model)
        self.axes = len(scales)
        self.rate: float | None = json.loads(model._rate) if model._rate else None
        self.features = array("i", bytes(4 * model._width))
        self._model = model
        header = state_header(self.length, self.hop, scales)
        self._state = array("i", range(header[STATE_END]))
        self._state[: len(header)] = array("i", header)
        plans, name = part("_calls.plans"), "recipe%d" % version
        predict = plans.Route(model, "predict", True, self.features)
        window = Window(self._state, self.features, plans.prepared(predict))
        table = plans.lanes_table(POINT_BIAS - point for point, _ in scales)
        steps = table, 0, [(name, name, window, True)]
        self.push = plans.prepared(plans.Route(model, "push", True, None, steps))
        self._blocks: Blocks | None = None

    def reset(self) -> None:
        """Forget the samples so far."""
        self._state[STATE_DUE] = self.length

    def push_block(
        self,
        block: "Readings | bytes",
        byteorder: "str | None" = None,
        each: "Callable[[Label], object] | None" = None,
    ) -> "Label | None":
        """Push whole samples, interleaved. Call `each` with every label, and return the last."""
        if not self._blocks:
            self._blocks = part("_calls.blocks").Blocks(self._model, self.axes, self.push)
        return self._blocks.feed(block, byteorder, each)
