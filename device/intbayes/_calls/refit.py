"""The rare, slow side of learning, in long ints: fits a cell's scale to its readings.

The kernel in kernels/learn.py adds the readings that fit a cell as it is.
"""

from array import array
from struct import pack, unpack

from .._file import require
from ..kernels.floats import DOUBLES, STORED_BITS
from ..kernels.layout import (
    CELL_BIAS,
    CELL_SIZE,
    FINEST,
    FIRST_LANE,
    FRACTION,
    HALF,
    HIGHEST_POINT,
    LOWEST_POINT,
    MAX_COUNT,
    MAX_LABELS,
    OFFSET_SHIFT,
    PIECE_BITS,
    PIECE_MASK,
    POINT_BIAS,
    TABLE_ROWS,
)
from .cells import blank, moments
from .logs import bit_length, shifted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..kernels.records import Label, Words

_LARGEST = 127  # readings are below 2**127
_UNIT = OFFSET_SHIFT + FRACTION  # of an offset, in a moment's bits


def _store(cells: "Words", feature: int, count: int, mean: int, variance: int, scale: int) -> int:
    """Fill a cell, at the binary point that suits these moments. Return the offset it needs."""
    point = _point_for(mean, variance, scale)
    shift = point + FRACTION - scale
    mean = shifted(mean, shift)
    offset = (mean >> _UNIT - 1) + 1 >> 1 if abs(mean) >> _UNIT else 0
    total = (
        count * (mean - (offset - (CELL_BIAS >> OFFSET_SHIFT) << _UNIT)) >> FRACTION - 1
    ) + 1 >> 1
    spread = shifted(count * count * variance, 2 * (shift - FRACTION))
    # To the nearest, except that a constant must keep a variance of 0.
    squares = (total * total + (spread and spread + count // 2)) // count
    cells[FIRST_LANE + feature] = POINT_BIAS - point << HALF | feature
    at = cells[TABLE_ROWS] + CELL_SIZE * feature
    words = (
        count,
        total & PIECE_MASK,
        total >> PIECE_BITS,
        squares & PIECE_MASK,
        squares >> PIECE_BITS & PIECE_MASK,
    )
    cells[at : at + CELL_SIZE] = array("i", words + (squares >> 2 * PIECE_BITS,))
    return offset


def _point_for(mean: int, variance: int, scale: int) -> int:
    deviation = bit_length(variance) + 1 >> 1
    size = max(bit_length(abs(mean)), deviation + 2)
    if not (mean or variance):
        return HIGHEST_POINT
    # 25 bits hold any float32 of this size, and leave room for readings four times as large.
    point = scale + 25 - size
    # Long ints and doubles have more bits, which matter if the deviation is under 2**8 counts.
    if size - deviation > 17 and (DOUBLES or point < 0):
        point += min(size - deviation - 5, 28)
    return min(max(point, LOWEST_POINT), HIGHEST_POINT)


def restored(saved: "Iterable[tuple[int, ...]]", width: int) -> "tuple[Words, list[int] | None]":
    """Return a label's cells and offsets, from the fields of each cell in a file."""
    cells, offsets = blank(width), [0] * width
    for feature, (count, mean, exponent, variance, square_exponent) in enumerate(saved):
        size = bit_length(abs(mean)) + exponent
        require(size <= _LARGEST and bit_length(variance) + square_exponent <= 2 * _LARGEST)
        if count:
            mean = shifted(mean, exponent + FINEST)
            variance = shifted(variance, square_exponent + 2 * FINEST)
            offsets[feature] = _store(cells, feature, min(count, MAX_COUNT), mean, variance, FINEST)
    return cells, offsets if any(offsets) else None


def add_exactly(
    cells: "Words", offsets: "list[int] | None", x: "Sequence[object]", limit: int
) -> "list[int] | None":
    """Add the readings that are not None. Return the new offsets."""
    offsets = list(offsets or bytes(len(x)))
    for feature, reading in enumerate(x):
        if reading is not None:
            _add(cells, offsets, feature, reading, limit)
    return offsets if any(offsets) else None


def _add(cells: "Words", offsets: "list[int]", feature: int, reading: object, limit: int) -> None:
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


def _split(number: object) -> "tuple[int, int]":
    """Return (value, exponent) of value * 2**exponent. Infinity and NaN come out too large."""
    if hasattr(number, "item"):  # a NumPy scalar
        number = number.item()
    if not isinstance(number, float):
        return int(number), 0  # type: ignore[call-overload]
    if DOUBLES:
        bits, size, bias = unpack("<q", pack("<d", number))[0], 52, 1023
    else:
        bits, size, bias = unpack("<i", pack("<f", number))[0] & STORED_BITS - 0x10000, 23, 127
    exponent = bits >> size & 2 * bias + 1
    value = exponent and bits & (1 << size) - 1 | 1 << size  # a denormal is under one count
    return -value if bits < 0 else value, exponent - bias - size


def checked_label(label: "Label", labels: int) -> "Label":
    """Return a new label as a file can hold it, given how many there are already."""
    if hasattr(label, "item"):
        label = label.item()
    if isinstance(label, str):
        label.encode()
    elif not isinstance(label, (int, float, bool)) or _split(label)[1] > 100:
        raise TypeError("a label must be text or a finite number, not %r" % (label,))
    if labels >= MAX_LABELS:
        raise ValueError("a model holds at most %d labels" % MAX_LABELS)
    return label
