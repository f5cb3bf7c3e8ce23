"""Checks readings that a kernel has turned away, and puts them in a form that it reads."""

from array import array

from ..kernels.typecode import typecode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def in_place(x: object) -> bool:
    """Say whether machine code reads this container where it is."""
    return typecode(x) in "bBhHif" if type(x) is array else type(x) in (list, tuple, bytearray)


def checked(x: object, width: int) -> "Sequence[object]":
    """Return `x` itself if no other form of it would be read faster."""
    if hasattr(x, "tolist") and not isinstance(x, array):  # NumPy and ulab
        x = x.tolist()
    if not isinstance(x, (list, tuple, array, bytes, bytearray, memoryview)):
        raise TypeError("readings must be a list, tuple or array, not " + type(x).__name__)
    if len(x) != width:
        raise ValueError("expected %d readings, got %d" % (width, len(x)))
    if isinstance(x, array) and typecode(x) not in "bBhHiIlLqQfd":
        raise TypeError("an array of typecode '%s' holds no readings" % typecode(x))
    if in_place(x) and bool not in map(type, x):
        return x
    return [int(value) if type(value) is bool else value for value in x]


def has_gaps(x: "Sequence[object]") -> bool:
    for value in x:
        if value is None or value != value:
            return True
    return False
