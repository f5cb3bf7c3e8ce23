"""What machine code needs of Python: its file's name, and the records that every call has."""

import sys
from array import array

from .kernels.floats import DOUBLES
from .kernels.layout import (
    MAX_WORD,
    RANK_SIZE,
    RETIRED,
    TABLE_GUESS,
    TABLE_LANES_END,
    TABLE_SCORES_END,
)
from .kernels.records import Plan, Step, Types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .kernels.records import Function, Words

MPY = getattr(sys.implementation, "_mpy", 0)
ARCH = MPY >> 10 & 15  # py/persistentcode.h numbers them; later Arm cores run the first's code
TARGET = {2: "x64", 9: "xtensa", 10: "xtensawin", 11: "rv32imc"}.get(
    ARCH, "armv6m" * (3 < ARCH < 9)
)


def types(home: object) -> Types:
    # Only x86-64's code expects doubles.
    return Types(list, tuple, array, bytearray, float if DOUBLES == (ARCH == 2) else None, home)


def blank_table() -> "Words":
    """Return a table that turns all readings away."""
    return array("i", (RETIRED, 1, 1, 1, 1))


def blank_plan(table: "Words", rescue: "Function", home: object, buffer: object) -> Plan:
    """Return a plan that hands every call to `rescue`. `home` is None for bytecode."""
    return Plan(
        table=table,
        step=Step(rescue, None, None),  # never taken
        work=table if home else None,
        buffer=buffer,
        takes_gaps=0,
        rescue=rescue,
        types=types(home),
        labels=[],
        coarseness=0,
        width=0,
        threshold=[],
    )


def refusal(error: Exception) -> str:
    """Say why machine code did not load. A full heap is no reason to do without it."""
    if isinstance(error, MemoryError) and "native" not in str(error):
        raise error
    return str(error)


def contest(table: "Words", first: int, end: int, margin: int) -> "Words":
    guess = table[TABLE_GUESS] + margin
    return array(
        "i", (first, end, table[TABLE_LANES_END], margin, MAX_WORD if guess >> 29 else guess)
    )


def work_area(table: "Words", private: bool) -> "Words | None":
    """Return one for machine code, unless threads could share it and run side by side."""
    if private or sys.platform == "esp32" or "xtensa" in TARGET:
        lanes = table[TABLE_LANES_END]
        return array("i", range(lanes + RANK_SIZE * (table[TABLE_SCORES_END] - lanes)))
    return None
