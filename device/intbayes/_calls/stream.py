"""From raw samples to a label for each window. docs/windows.md describes the methods."""

import json
import sys
from array import array
from io import BytesIO
from struct import unpack_from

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
from .inputs import typecode
from .plans import Route, kernel, lanes_table, prepared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._model import Model
    from ..kernels.records import Bytes, Function, Label, Readings, Words  # noqa: F401

Window = NamedTuple("Window", [("state", "Words"), ("features", "Words"), ("predict", "Function")])
# Room for one sample of a block: an array, its bytes, their number, and 1 to swap them in pairs.
ByteSample = NamedTuple(
    "ByteSample", [("readings", "object"), ("view", "Bytes"), ("size", "int"), ("swap", "int")]
)

_BYTES = bytes, bytearray
_ITEMS = list, tuple, memoryview
_BUFFERS = bytes, bytearray, array, memoryview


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


def _bytes_of(readings: "array[int]", size: int) -> "Bytes":
    if sys.implementation.name != "micropython":
        return memoryview(readings).cast("B")
    from uctypes import addressof, bytearray_at

    return bytearray_at(addressof(readings), size)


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
        window = Window(
            self._state, self.features, prepared(Route(model, "predict", True, self.features))
        )
        name = "recipe%d" % version
        table = lanes_table(POINT_BIAS - point for point, _ in scales)
        route = Route(model, "push", True, None, (table, 0, [(name, name, window, True)]))
        self.push = prepared(route)
        self._feeds: dict[str, Function] = {}
        self._items = [0] * self.axes
        self._sample: ByteSample | None = None
        self._known: object = None  # the array or byte order that `_sample` is for
        self._file, self._bytes = BytesIO(), bytearray()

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
        kind = type(block)
        if byteorder is None and kind is not array:
            if kind in _BYTES or kind is memoryview and 0 < len(block) == self._copy(block):
                raise TypeError("a block of bytes needs its byte order, 'big' or 'little'")
            if kind not in _ITEMS:
                raise TypeError(
                    "a block must be a list, tuple, array or bytes, not " + kind.__name__
                )
            _require_whole(len(block), self.axes, "readings")
            return self._feed("feed_items")(self.push, each, self._items, block, len(block))
        if byteorder is None:
            _require_whole(len(block), self.axes, "readings")
        elif byteorder not in ("big", "little"):
            raise ValueError("the byte order must be 'big' or 'little'")
        elif kind not in _BUFFERS:
            raise TypeError("a byte order is for bytes, not for a " + kind.__name__)
        sample = self._sample
        if not sample or self._known is not (byteorder or block):  # a typecode's look-up allocates
            readings = array("h" if byteorder else typecode(block), [0] * self.axes)
            size = self._copy(readings)
            sample = ByteSample(readings, _bytes_of(readings, size), size, int(byteorder == "big"))
            self._sample, self._known = sample, byteorder or block
        # Machine code gets a copy: `each` might resize the block, or it might lie in flash.
        size = self._copy(block)
        _require_whole(size, sample.size, "bytes")
        if size > len(self._bytes):
            self._bytes = bytearray(size)
        self._file.readinto(self._bytes)
        return self._feed("feed_bytes")(self.push, each, sample, self._bytes, size)

    def _feed(self, name: str) -> "Function":
        if name not in self._feeds:
            model = self._model
            native = model.kernel == "native"
            self._feeds[name] = (
                native
                and kernel(model, True, "window", name)
                or kernel(model, False, "window", name)
            )
        return self._feeds[name]

    def _copy(self, block: object) -> int:
        """Make the block's bytes the next that the file gives, and return their number."""
        self._file.seek(0)
        size = self._file.write(block)
        self._file.seek(0)
        return size


def _require_whole(size: int, per_sample: int, unit: str) -> None:
    if size % per_sample:
        raise ValueError(
            "a block must hold whole samples of %d %s, not %d" % (per_sample, unit, size)
        )
