"""Feeds a stream with blocks of interleaved samples, as a sensor's FIFO gives them."""

import sys
from array import array
from io import BytesIO

from .._parts import part
from ..kernels.records import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from _typeshed import ReadableBuffer

    from .._model import Model
    from ..kernels.records import Bytes, Function, Label, Readings

    Feed: TypeAlias = Callable[..., Label | None]

# Room for one sample of a block: an array, its bytes, their number, and 1 to swap them in pairs.
ByteSample = NamedTuple(
    "ByteSample", [("readings", "object"), ("view", "Bytes"), ("size", "int"), ("swap", "int")]
)

_BYTES = bytes, bytearray
_ITEMS = list, tuple, memoryview
_BUFFERS = bytes, bytearray, array, memoryview


def _bytes_of(readings: "array[int]", size: int) -> "Bytes":
    if sys.implementation.name != "micropython":
        return memoryview(readings).cast("B")
    from uctypes import addressof, bytearray_at

    return bytearray_at(addressof(readings), size)


class Blocks:
    def __init__(self, model: "Model", axes: int, push: "Function") -> None:
        self._model, self.axes, self.push = model, axes, push
        self._feeds: dict[str, Feed] = {}
        self._items = [0] * axes
        self._sample: ByteSample | None = None
        self._known: object = None  # the array or byte order that `_sample` is for
        self._file, self._bytes = BytesIO(), bytearray()

    def feed(
        self, block: "Readings | bytes", byteorder: "str | None", each: "Function | None"
    ) -> "Label | None":
        if isinstance(block, array) and byteorder is None:
            _require_whole(len(block), self.axes, "readings")
        elif byteorder is None:
            if isinstance(block, _BYTES) or (
                isinstance(block, memoryview) and 0 < len(block) == self._copy(block)
            ):
                raise TypeError("a block of bytes needs its byte order, 'big' or 'little'")
            if not isinstance(block, _ITEMS):
                name = type(block).__name__
                raise TypeError("a block must be a list, tuple, array or bytes, not " + name)
            _require_whole(len(block), self.axes, "readings")
            return self._feed("feed_items")(self.push, each, self._items, block, len(block))
        elif byteorder not in ("big", "little"):
            raise ValueError("the byte order must be 'big' or 'little'")
        if not isinstance(block, _BUFFERS):
            raise TypeError("a byte order is for bytes, not for a " + type(block).__name__)
        sample = self._sample
        if not sample or self._known is not (byteorder or block):  # a typecode's look-up allocates
            code = repr(block[:0])[7] if isinstance(block, array) and not byteorder else "h"
            readings = array(code, [0] * self.axes)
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

    def _feed(self, name: str) -> "Feed":
        if name not in self._feeds:
            self._feeds[name] = part("_calls.plans").best_kernel(self._model, "window", name)
        return self._feeds[name]

    def _copy(self, block: "ReadableBuffer") -> int:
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
