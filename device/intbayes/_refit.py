# The rare, slow side of learning, in long ints: fits a cell's scale to its readings.
# _cells.py describes the words, and _learn_kernel.py adds the readings that fit a cell as it is.
from array import array
from struct import pack, unpack

from . import _module, const
from ._borrow import borrow
from ._cells import FINEST, MOST, blank, moments
from ._logs import bit_length, shifted

if False:
    from typing import Any

_LARGEST = const(127)  # readings are below 2**127
_FRACTION = const(32)
_LOWEST_POINT = const(-98)  # see _quantize.py
_HIGHEST_POINT = const(126)
_OFFSET_SHIFT = const(26 + _FRACTION)
_MAX_LABELS = const(1000)
_FIRST_LANE = const(6)
_PIECE = const((1 << 28) - 1)

_exact = borrow("_exact")
DOUBLES, STORED_BITS = _exact.DOUBLES, _exact.STORED_BITS
del _exact


def _store(cells: array, feature: int, count: int, mean: int, variance: int, scale: int) -> int:
    """Fill a cell, at the binary point that suits these moments. Return the offset it needs."""
    point = _point_for(mean, variance, scale)
    shift = point + _FRACTION - scale
    mean = shifted(mean, shift)
    offset = (mean >> _OFFSET_SHIFT - 1) + 1 >> 1 if abs(mean) >> _OFFSET_SHIFT else 0
    total = (count * (mean - (offset - 2 << _OFFSET_SHIFT)) >> _FRACTION - 1) + 1 >> 1
    spread = shifted(count * count * variance, 2 * (shift - _FRACTION))
    # To the nearest, except that a constant must keep a variance of 0.
    squares = (total * total + (spread and spread + count // 2)) // count
    cells[_FIRST_LANE + feature] = 128 - point << 16 | feature
    at = cells[2] + 6 * feature
    words = count, total & _PIECE, total >> 28, squares & _PIECE, squares >> 28 & _PIECE
    cells[at : at + 6] = array("i", words + (squares >> 56,))
    return offset


def _point_for(mean: int, variance: int, scale: int) -> int:
    deviation = bit_length(variance) + 1 >> 1
    size = max(bit_length(abs(mean)), deviation + 2)
    if not (mean or variance):
        return _HIGHEST_POINT
    # 25 bits hold any float32 of this size, and leave room for readings four times as large.
    point = scale + 25 - size
    # Long ints and doubles have more bits, which matter if the deviation is under 2**8 counts.
    if size - deviation > 17 and (DOUBLES or point < 0):
        point += min(size - deviation - 5, 28)
    return min(max(point, _LOWEST_POINT), _HIGHEST_POINT)


def restored(saved: "Any", width: int) -> "tuple[array, list | None]":
    """Return a label's cells and offsets, from the fields of each cell in a file."""
    cells, offsets = blank(width), [0] * width
    for feature, (count, mean, exponent, variance, square_exponent) in enumerate(saved):
        size = bit_length(abs(mean)) + exponent
        if size > _LARGEST or bit_length(variance) + square_exponent > 2 * _LARGEST:
            _module("_file", False).require(False)
        if count:
            mean = shifted(mean, exponent + FINEST)
            variance = shifted(variance, square_exponent + 2 * FINEST)
            offsets[feature] = _store(cells, feature, min(count, MOST), mean, variance, FINEST)
    return cells, offsets if any(offsets) else None


def add_the_rest(cells: array, work: array, x: list, offsets: "Any", limit: int) -> "list | None":
    """Add the readings that the kernel left in `work`. Return the new offsets."""
    offsets = list(offsets or bytes(len(x)))
    for feature, reading in enumerate(x):
        if work[_FIRST_LANE + feature]:
            _add(cells, offsets, feature, reading, limit)
    return offsets if any(offsets) else None


def _add(cells: array, offsets: list, feature: int, reading: "Any", limit: int) -> None:
    """Add a reading by Welford's rule. A cell that has `limit` readings first forgets half."""
    count, mean, variance, scale = moments(cells, offsets, feature)
    value, exponent = _split(reading)
    if bit_length(abs(value)) + exponent > _LARGEST:
        raise ValueError("reading %d is infinite or beyond 1.7e38; give None to skip it" % feature)
    value = shifted(value, exponent + scale)
    if count >= limit:
        count = limit // 2
    step = value - mean
    mean += step // (count + 1)
    variance = (variance * count + step * (value - mean)) // (count + 1)
    offsets[feature] = _store(cells, feature, count + 1, mean, variance, scale)


def _split(number: "Any") -> "tuple[int, int]":
    """Return (value, exponent) of value * 2**exponent. Infinity and NaN come out too large."""
    if hasattr(number, "item"):  # a NumPy scalar
        number = number.item()
    if not isinstance(number, float):
        return int(number), 0
    if DOUBLES:
        bits, size, bias = unpack("<q", pack("<d", number))[0], 52, 1023
    else:
        bits, size, bias = unpack("<i", pack("<f", number))[0] & STORED_BITS - 0x10000, 23, 127
    exponent = bits >> size & 2 * bias + 1
    value = exponent and bits & (1 << size) - 1 | 1 << size  # a denormal is under one count
    return -value if bits < 0 else value, exponent - bias - size


def checked_label(label: "Any", labels: int) -> "Any":
    """Return a new label as a file can hold it, given how many there are already."""
    if hasattr(label, "item"):
        label = label.item()
    if isinstance(label, str):
        label.encode()
    elif not isinstance(label, (int, float, bool)) or _split(label)[1] > 100:
        raise TypeError("a label must be text or a finite number, not %r" % (label,))
    if labels >= _MAX_LABELS:
        raise ValueError("a model holds at most %d labels" % _MAX_LABELS)
    return label
