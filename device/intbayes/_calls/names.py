"""Readings by name, and the values that stand in for missing ones."""

from array import array

from .._parts import LOCK, part
from ..kernels.records import PLAN_RESCUE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._model import Model
    from ..kernels.records import Call, Function, Plan


class Names:
    """It knows only the readings that the model uses."""

    def __init__(self, model: "Model") -> None:
        self.width = model._width
        self.places: dict[str, int] = {}
        # What missing readings count as. This is repeated to make a row, so one may serve for all.
        self.fills: list[object] = [None]
        if model._features:
            for at, name in enumerate(model.features):
                self.places[name] = at
        else:
            part("_calls.fetch").read_names(model, self)

    def row(self, x: object) -> object:
        """Return a whole row, for a dict or for a row with gaps. Anything else comes back."""
        fills = self.fills
        if isinstance(x, dict):
            row, place = fills * (self.width // len(fills)), self.places.get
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
        for at in self.places.values():
            value = x[at]
            if (value is None or value != value) and fills[at % len(fills)] is not None:
                if row is x:
                    row = list(x)
                row[at] = fills[at % len(fills)]
        return row


def names_of(model: "Model") -> Names:
    with LOCK:
        model._names = names = model._names or Names(model)
    return names


def adopt(call: "Call", x: object) -> object:
    """Serve a call that has no route. Its planner leaves RAM before the names come in."""
    model: Model = call[1]  # type: ignore[assignment]
    return answer(model, call, part("_calls.plans").settled(call), x)


def answer(model: "Model", call: "Call", function: "Function", x: object) -> object:
    """Serve a call, and see that the next of its kind needs no planner."""
    row_of = names_of(model).row
    result = function(row_of(x))
    plan = call[0]
    fields: list = list(plan)
    fields[PLAN_RESCUE] = _rescue(function, row_of, fields[PLAN_RESCUE])
    better: Plan = tuple(fields) if type(plan) is tuple else type(plan)(*fields)  # type: ignore[assignment]
    with LOCK:  # no branch, so no handler can replace the plan meanwhile
        call[0] = (call[0], better)[call[0] is plan]
    return result


def _rescue(function: "Function", row_of: "Function", other: "Function") -> "Function":
    def rescue(call: "Call", x: object) -> object:
        row = row_of(x)
        return other(call, x) if row is x else function(row)

    return rescue


def bound(model: "Model", function: "Function", buffer: object) -> "Function":
    row_of = names_of(model).row
    return lambda: function(row_of(buffer))
