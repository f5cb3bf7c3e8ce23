"""An array's typecode. Each module that needs this gets a copy, and need not import it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array


def typecode(x: "array[int] | array[float]") -> str:
    return repr(x[:0])[7]  # MicroPython's arrays tell it in no other way, and this allocates
