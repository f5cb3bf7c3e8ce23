# Feeds a stream with blocks of interleaved samples, as a sensor's FIFO gives them.
import sys
from array import array
from io import BytesIO

from . import const
from ._inputs import kind_of

if False:
    from typing import Any

_DUE = const(5)  # see _window_kernel.py
_INT16 = const(0x02688000)  # the kind of an array("h")
_NUMBERS = (list, tuple, array, memoryview)
_BYTES = (bytes, bytearray)
_BUFFERS = (bytes, bytearray, array, memoryview)


class Blocks:
    """Reading an item of a float array allocates, and so does a slice. Copying bytes does not."""

    def __init__(self, stream: "Any") -> None:
        self._stream = stream
        self._file = BytesIO()
        self._bytes = bytearray()
        self._known: "Any" = None, 0, None  # an array, its kind, and room for one of its samples

    def push(self, block: "Any", byteorder: "str | None", each: "Any") -> "Any":
        if byteorder is not None:
            return self._push_int16(block, byteorder, each)
        stream, kind = self._stream, type(block)
        if kind in _BYTES or kind is memoryview and 0 < len(block) == self._copy(block):
            raise TypeError("a block of bytes needs its byte order, 'big' or 'little'")
        if kind not in _NUMBERS:
            raise TypeError("a block must be a list, tuple, array or bytes, not " + kind.__name__)
        _require_whole(len(block), stream.axes, "readings")
        sample = None
        if kind is array:
            if self._known[0] is not block:  # looking up a typecode allocates
                self._known = block, kind_of(block), block[: stream.axes]
            if self._known[1] == _INT16:
                return self._push_int16(block, sys.byteorder, each)
            sample = self._known[2] or block[: stream.axes]
            self._copy(block)
        last = None
        for at in range(len(block) // stream.axes):
            if sample:
                self._file.readinto(sample)
            label = stream.push(sample or stream._listed(block, at * stream.axes))
            if label is not None:
                last = label
                if each:
                    each(label)
        return last

    def _push_int16(self, block: "Any", byteorder: str, each: "Any") -> "Any":
        if byteorder not in ("big", "little"):
            raise ValueError("the byte order must be 'big' or 'little'")
        if type(block) not in _BUFFERS:
            raise TypeError("a byte order is for bytes, not for a " + type(block).__name__)
        size = len(block)
        if type(block) not in _BYTES:  # only viper could read its single bytes in place
            size = self._copy(block)
            if size > len(self._bytes):
                self._bytes = bytearray(size)
            block = self._bytes
            self._file.readinto(block)
        stream = self._stream
        _require_whole(size, 2 * stream.axes, "bytes")
        state, store = stream._state, stream._kernel["store_int16"]
        high = 0 if byteorder == "big" else 1
        label = None
        at = 0
        while at < size:
            at = store(state, block, high, at, size)
            if not state[_DUE]:
                label = stream._label()
                if each:
                    each(label)
        return label

    def _copy(self, block: "Any") -> int:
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
