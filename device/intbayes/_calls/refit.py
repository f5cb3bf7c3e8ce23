"""The rare, slow side of learning, in long ints: fits a cell's scale to its readings.

The kernel in kernels/learn.py adds the readings that fit a cell as it is.
"""

from struct import pack, unpack

from ..kernels.floats import DOUBLES, STORED_BITS
from ..kernels.layout import CELLS_LIMIT, FIRST_LANE, LARGEST_EXPONENT, MAX_LABELS, MISFIT
from .cells import blank, moments, store
from .logs import bit_length, shifted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..kernels.records import Label, Words
    from .learn import Tally
    from .plans import Route


def add_misfits(route: "Route", tally: "Tally", readings: "list[object]", work: "Words") -> None:
    """Add a row that `route` has turned down, and marked in `work`."""
    fitting = [None if work[FIRST_LANE + at] == MISFIT else x for at, x in enumerate(readings)]
    route.once(fitting)
    offsets = list(tally.offsets or bytes(len(readings)))
    for feature, reading in enumerate(readings):
        if reading is not fitting[feature]:
            _add(tally.cells, offsets, feature, reading)
    tally.offsets = offsets if any(offsets) else None


def _add(cells: "Words", offsets: "list[int]", feature: int, reading: object) -> None:
    """Add a reading by Welford's rule. A cell that is full first forgets half."""
    count, mean, variance, scale = moments(cells, offsets, feature)
    value, exponent = _split(reading)
    if bit_length(abs(value)) + exponent > LARGEST_EXPONENT:
        raise ValueError("reading %d is infinite or beyond 1.7e38; give None to skip it" % feature)
    value = shifted(value, exponent + scale)
    if count >= cells[CELLS_LIMIT]:
        count = cells[CELLS_LIMIT] // 2
    step = value - mean
    mean += step // (count + 1)
    variance = (variance * count + step * (value - mean)) // (count + 1)
    offsets[feature] = store(cells, feature, count + 1, mean, variance, scale)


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


def new_label(label: "Label", labels: int, width: int) -> "tuple[Label, Words]":
    """Return a label as a file can hold it, and its cells. There are `labels` already."""
    if hasattr(label, "item"):
        label = label.item()
    if isinstance(label, str):
        label.encode()
    elif not isinstance(label, (int, float, bool)) or _split(label)[1] > 100:
        raise TypeError("a label must be text or a finite number, not %r" % (label,))
    if labels >= MAX_LABELS:
        raise ValueError("a model holds at most %d labels" % MAX_LABELS)
    return label, blank(width)
