"""The records that Python hands to kernels. Machine code reads them in place, as tuples."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Callable, Mapping, MutableSequence, Sequence
    from typing import NamedTuple, TypeAlias

    Label: TypeAlias = int | float | str
    Readings: TypeAlias = (
        Sequence[float | None] | array[int] | array[float] | Mapping[str, float | None]
    )
    Words: TypeAlias = MutableSequence[int]  # 32 bits each; an array("i") for machine code
    Halves: TypeAlias = array[int]  # an array("H")
    Bytes: TypeAlias = bytearray | memoryview
    Items: TypeAlias = Sequence[object]  # machine code has MicroPython fetch them
    # An index into the local of that name, which machine code holds as a pointer.
    InTable: TypeAlias = int
    InWork: TypeAlias = int
    InProjection: TypeAlias = int
    InState: TypeAlias = int
    InFeatures: TypeAlias = int
    Unsigned: TypeAlias = int  # may use all 32 bits
    Long: TypeAlias = int  # of any size: machine code has MicroPython do its arithmetic
    Number: TypeAlias = float  # or any int: the same goes for it
    Kernel: TypeAlias = Callable[..., object]  # of (plan, work, its step's data, readings)
    Function: TypeAlias = Callable[..., object]
    Call: TypeAlias = list["Plan"]  # first its plan, which a single store replaces
else:
    from collections import namedtuple

    def NamedTuple(name, fields):  # MicroPython has no `typing`
        return namedtuple(name, [field for field, _ in fields])


Step = NamedTuple("Step", [("kernel", "Kernel"), ("data", "object"), ("after", "Step | None")])

# All that one call needs.
Plan = NamedTuple(
    "Plan",
    [
        ("table", "Words"),  # the readings become its lanes
        ("step", "Step"),  # the first to run then; the last one gives the answer
        ("work", "Words | None"),  # None if each call must find its own
        ("buffer", "object"),  # the readings of a call that is given none
        ("takes_gaps", "int"),  # 1 if its steps allow for missing readings
        ("rescue", "Function"),  # of (call, readings), when this plan cannot serve them
        ("types", "Types"),
        ("labels", "list[Label]"),  # empty for a call that gives a number
        ("coarseness", "int"),
        ("width", "int"),
        ("threshold", "list[Number]"),  # holds one, which the user may replace
    ],
)

# Fields by their places, as the plans of _open.py are plain tuples.
PLAN_TABLE = 0
PLAN_TAKES_GAPS = 4
PLAN_RESCUE = 5

# What machine code cannot name. It knows an object's type by its address.
Types = NamedTuple(
    "Types",
    [
        ("list", "object"),
        ("tuple", "object"),
        ("array", "object"),
        ("bytearray", "object"),
        ("float", "object"),  # None if the firmware's floats are of another size than expected
        ("home", "object"),  # any of its own functions, which leads it to MicroPython's runtime
    ],
)
