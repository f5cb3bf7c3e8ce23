"""Feeds a stream with blocks of interleaved samples, as a sensor's FIFO gives them."""

import sys
from array import array
from io import BytesIO

from .._parts import part
from ..kernels.records import NamedTuple
from ..kernels.typecode import typecode
from .stream_kernels import kernel_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from _typeshed import ReadableBuffer

    from ..kernels.records import Bytes, Function, Label, Readings
    from .stream import Stream

    Feed: TypeAlias = Callable[..., Label | None]

# Room for one sample of a block: an array, its bytes, their number, and what reverses a reading's.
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
    _sample: ByteSample
    _kernel: "Feed"
    _push: "Function"

    def __init__(self, stream: "Stream") -> None:
        self._stream, self.axes, self.push = stream, stream.axes, stream.push
        self._push_wide: Function | None = None
        # Frames take 16- and 32-bit readings without a `push` for each, if no count can overflow.
        direct = all(-22 <= point <= 13 for point in stream._points)
        self._signal = stream._signal if direct else None
        self._width = 0  # the bytes in a reading of the known block, if it can go that way
        self._feeds: dict[str, Feed] = {}
        self._items, self._span = [0] * self.axes, array("i", (0, 0))
        self._block: object = self  # the last one of bytes, which need not be checked again
        self._order: str | None = None
        self._bits = self._room = 0
        self._known: object = None  # the array or byte order that `_sample` is for
        self._file, self._bytes = BytesIO(), bytearray()

    def feed(
        self, block: "Readings | bytes", byteorder: "str | None", each: "Function | None", bits: int
    ) -> "Label | None":
        if block is not self._block or byteorder is not self._order or bits != self._bits:
            if self._has_items(block, byteorder, bits):
                feed = self._feed("window", "feed_items")
                return self._run(feed, self.push, self._items, block, len(block), each)
            self._prepare(block, byteorder, bits)
        # Machine code gets a copy: `each` might resize the block, or it might lie in flash.
        size, sample = self._copy(block), self._sample  # type: ignore[arg-type]
        if size % sample.size:
            _require_whole(size, sample.size, "bytes")
        if size > self._room:
            self._bytes, self._room = bytearray(size), size
        self._file.readinto(self._bytes)
        if self._width:
            count, big = size // sample.size, sample.swap & 1
            return self._kernel(self._signal, each, self._bytes, count, self._width, big)
        return self._run(self._kernel, self._push, sample, self._bytes, size, each)

    def _run(
        self,
        feed: "Feed",
        push: "Function",
        sample: object,
        block: object,
        size: int,
        each: "Function | None",
    ) -> "Label | None":
        """The kernels stop at each label: with this loop, neither would fit an ESP8266."""
        span, at, last = self._span, 0, None
        while at < size:
            span[0], span[1] = at, size
            label, at = feed(push, sample, block, span), span[0]
            if label is not None:
                last = label
                if each is not None:
                    each(label)
        return last

    def _has_items(self, block: "Readings | bytes", byteorder: "str | None", bits: int) -> bool:
        """Say whether the block's readings are objects, or raise if it is no block at all."""
        if bits not in (16, 32) or bits == 32 and byteorder is None:
            raise ValueError("bits must be 16 or 32, and 32 needs a byte order")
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
            return True
        elif byteorder not in ("big", "little"):
            raise ValueError("the byte order must be 'big' or 'little'")
        if not isinstance(block, _BUFFERS):
            raise TypeError("a byte order is for bytes, not for a " + type(block).__name__)
        return False

    def _prepare(self, block: "Readings | bytes", byteorder: "str | None", bits: int) -> None:
        """Get ready for a kind of block. Only another byte order or array allocates."""
        if self._known is not (byteorder or block) or bits != self._bits:
            code = "h" if bits == 16 else "i"
            if isinstance(block, array) and not byteorder:
                code = typecode(block)
            readings = array(code, [0] * self.axes)
            size = self._copy(readings)
            swap = bits // 8 - 1 if byteorder == "big" else 0
            self._sample = ByteSample(readings, _bytes_of(readings, size), size, swap)
            self._width = bits // 8 if self._signal and (byteorder or code == "h") else 0
            if self._width:
                self._kernel = self._feed("recipe2", "feed_words")
            else:
                self._kernel = self._feed("window", "feed_bytes")
                if bits == 32:
                    self._push_wide = self._push_wide or self._stream._pusher(
                        part("_calls.plans"), 16
                    )
            self._push = bits == 32 and self._push_wide or self.push
        self._known, self._block, self._order, self._bits = (
            byteorder or block,
            block,
            byteorder,
            bits,
        )

    def _feed(self, home: str, name: str) -> "Feed":
        if name not in self._feeds:
            feed = kernel_for(self._stream._model, home, name)
            self._feeds[name] = feed  # type: ignore[assignment]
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
