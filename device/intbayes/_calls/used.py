"""Which of a row's readings a table reads."""

from array import array

from .._parts import part
from ..kernels.layout import FIRST_LANE, LOW_HALF, TABLE_ROWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._model import Model
    from ..kernels.records import Halves, Words


def used_positions(table: "Words") -> "Halves":
    found = array("H", (table[FIRST_LANE] & LOW_HALF,))
    for lane in range(FIRST_LANE, table[TABLE_ROWS]):
        if table[lane] & LOW_HALF > found[-1]:  # lanes rise, and any second set repeats the first
            found.append(table[lane] & LOW_HALF)
    return found


def readings(model: "Model", row: "Sequence[object]") -> "list[object]":
    """Return those that the model uses, or none if some are missing and it has values for them."""
    found = [row[at] for at in used_positions(model._table)]
    if model._fills and any(value is None or value != value for value in found):
        if part("_calls.names").row(model, row) is not row:
            return []
    return found


def spread(table: "Words", used: "Halves") -> None:
    """Make a table for the used readings read them from a whole row."""
    for lane in range(FIRST_LANE, table[TABLE_ROWS]):
        position = table[lane] & LOW_HALF
        table[lane] += used[position] - position


def filled(model: "Model", row: "Sequence[object]", used: "Halves") -> "list[object]":
    """Return the used readings to learn from."""
    if model._fills:
        row = part("_calls.names").row(model, row)
    return [row[at] for at in used]
