"""Readings by name, and the values that stand in for missing ones."""

import sys
from array import array

from .._parts import LOCK, part
from ..kernels.layout import NAME_STRIDE
from ..kernels.records import PLAN_RESCUE, PLAN_TABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._model import Model
    from ..kernels.records import Call, Function, Halves, Plan
    from .plans import Route

_ON_BOARD = sys.implementation.name == "micropython"


class Names:
    """It knows only the readings that the model uses. fetch.py fills in its fields."""

    width: int
    used: "Halves"  # their positions
    place: "Callable[[str], int | None]"  # gives a name's position
    # What missing readings count as. This is repeated to make a row, so one may serve for all.
    fills: "list[object]"
    small: "array[int] | None"  # a row of those in signed bytes, if they are one such number

    def _small_row(self, x: "dict[str, int]", row: "array[int]") -> "array[int] | None":
        """Signal strengths and the like need only a quarter of a list's RAM."""
        place = self.place
        try:
            for name in x:
                at = place(name)
                if at is not None:
                    row[at] = value = x[name]
                    if row[at] != value:  # MicroPython wraps round
                        return None
        except (TypeError, OverflowError):
            return None
        return row

    def row(self, x: object) -> object:
        """Return a whole row, for a dict or for a row with gaps. Anything else comes back."""
        fills = self.fills
        if isinstance(x, dict):
            if small := self.small and self._small_row(x, self.small[:]):
                return small
            row, place = fills * (self.width // len(fills)), self.place
            for name in x:
                at = place(name)
                if at is not None:
                    value = x[name]
                    if value is not None and value == value:
                        row[at] = value
            return row
        if not isinstance(x, (list, tuple, array)) or len(x) != self.width:
            return x
        row = x  # type: ignore[assignment]
        for at in self.used:
            value = x[at]
            if (value is None or value != value) and fills[at % len(fills)] is not None:
                if row is x:
                    row = list(x)
                row[at] = fills[at % len(fills)]
        return row


def packed(
    text: bytes, ends: "Halves", slots: "Halves", used: "Halves"
) -> "Callable[[str], int | None]":
    """Return a slower `dict.get` in a third of the RAM. Name n is text[ends[n - 1] : ends[n]].

    `slots` is a hash table of those numbers, with 0 for none.
    """
    size, hash_of = len(slots), hash

    def place(name: str) -> "int | None":
        slot = hash_of(name) * NAME_STRIDE % size
        while number := slots[slot]:
            if name.__class__ is str and text[ends[number - 1] : ends[number]] == name.encode():
                return used[number - 1]
            slot = (slot + 1) % size
        return None

    return place


def features(model: "Model") -> bytes:
    """Return all the names as JSON, for a model that has left them in its file."""
    return part("_calls.used", "_calls.fetch").all_names(model)


def names_of(model: "Model") -> Names:
    with LOCK:
        if not model._names:
            private = _ON_BOARD and "intbayes._calls.fetch" not in sys.modules
            fetch, names = part("_calls.used", "_calls.fetch"), Names()
            fetch.read_names(model, names, packed)
            model._names = names
            if private:  # or else one stale pointer on the stack would keep all of it
                fetch.__dict__.clear()
        return model._names


def row(model: "Model", x: object) -> object:
    return names_of(model).row(x)


def adopt(call: "Call", x: object) -> object:
    """Serve a call that has no route. The names and the row come first, before the planner."""
    model: Model = call[1]  # type: ignore[assignment]
    x = row(model, x)
    if len(call) == 3 and call[0][PLAN_TABLE] is model._table:  # a method whose plan is up to date
        return answer(model, call, getattr(model, call[2]), x)  # type: ignore[call-overload]
    return answer(model, call, _planned(call), x)


def _planned(call: "Call") -> "Function":
    plans = part("_calls.plans")
    try:
        return plans.prepared(plans.adopt(call))
    finally:
        plans.leave()


def rescue(route: "Route", x: object, readings: object) -> object:
    """Serve a dict, or a row with gaps to fill. `readings` is `x` in a form that a kernel reads."""
    if readings is x:
        return answer(route.model, route.call, route.function(), row(route.model, x))
    return route.function()(row(route.model, readings))


def answer(model: "Model", call: "Call", function: "Function", x: object) -> object:
    """Answer for a whole row, and see that the next dict or gap needs no planner."""
    row_of = names_of(model).row
    result = function(x)
    plan = call[0]
    fields: list = list(plan)
    fields[PLAN_RESCUE] = _rescue(function, row_of, fields[PLAN_RESCUE])
    better: Plan = tuple(fields) if type(plan) is tuple else type(plan)(*fields)  # type: ignore[assignment]
    with LOCK:  # no branch, so no handler can replace the plan meanwhile
        call[0] = (call[0], better)[call[0] is plan]
    return result


def _rescue(function: "Function", row_of: "Function", other: "Function") -> "Function":
    def take_over(call: "Call", x: object) -> object:
        row = row_of(x)
        return other(call, x) if row is x else function(row)

    return take_over


def bind(model: "Model", function: "Function", buffer: object) -> "Function":
    row_of = names_of(model).row
    return lambda: function(row_of(buffer))
