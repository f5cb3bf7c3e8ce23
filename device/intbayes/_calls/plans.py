"""Makes a call's plan, and takes over whenever the plan cannot serve the readings.

This module takes 7 kB, so it leaves RAM when it can. Whoever gets it from `part` calls `leave`
when done, and whatever holds on to any of it beyond that calls `keep`.
"""

import sys
from array import array

from .._machine import TARGET, blank_plan, blank_table, refusal, types, work_area
from .._model import rescue
from .._parts import LOCK, PLANNING, part, unload
from ..kernels.homes import native_file
from ..kernels.layout import FIRST_LANE, HALF, ROW_SHAPE, TABLE_WIDTH
from ..kernels.records import PLAN_TABLE, PLAN_TAKES_GAPS, Plan, Step
from ..kernels.rows import row_starts
from .inputs import checked, has_gaps, in_place
from .steps import answer_steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import ModuleType

    from .._model import Model
    from ..kernels.records import Call, Function, Kernel, Label, Words
    from .steps import Order

BLANK = blank_table()
_refused: "dict[str, str]" = {}  # why a kernel's machine code did not load
_kept = False


def keep() -> None:
    global _kept
    _kept = True


def leave(for_long: bool = True) -> None:
    """Let this module go, after which the caller must not touch it."""
    users = PLANNING
    with LOCK:
        if for_long and users[0] == 1 and not _kept and sys.implementation.name == "micropython":
            unload("_calls.plans")
            # An old word on the stack, or in the scheduler's queue, may pass for a pointer to
            # one of its functions. That would keep them all, beside the next copy.
            if not _kept:  # by a handler, just before the unloading
                globals().clear()
        users[0] -= 1


def engine(native: bool) -> "ModuleType":
    """Return the module with `call`, which makes a function of a Call, and the kernel `score`."""
    return part("_" + TARGET if native else "kernels.run")


def kernel(model: "Model", native: bool, home: str, name: str) -> "Kernel | None":
    """Return a kernel's bytecode, or else its machine code if there is room."""
    if not native:
        first = home if home in ("answers", "shares", "window") else "run"  # those read nothing
        return getattr(part("kernels." + first, "kernels." + home), name)
    if name not in _refused:
        file = "kernels.native." + native_file(TARGET, home, name)
        try:
            return getattr(part("_" + TARGET if name == "score" else file), name)
        except (ImportError, MemoryError, ValueError) as error:
            _refused[name] = refusal(error)
            keep()  # as each try takes long
    note = "; %s runs as bytecode (%s)" % (name, _refused[name])
    if note not in model.kernel_reason:
        model.kernel_reason += note
    return None


def best_kernel(model: "Model", home: str, name: str) -> "Kernel | None":
    """Return a kernel that Python calls itself."""
    with LOCK:
        try:
            code = model.kernel == "native" and kernel(model, True, home, name)
            return code or kernel(model, False, home, name)
        finally:
            leave()


def blank(rescue: "Function") -> Plan:
    """Return the first plan of a model that runs as bytecode."""
    keep()
    return blank_plan(BLANK, rescue, None, None)


def lanes_table(scales: "Iterable[int]", more: int = 0) -> "Words":
    """Return a table without rows that has a lane for each reading, and `more` words of 0."""
    lanes = [scale << HALF | at for at, scale in enumerate(scales)]
    end = FIRST_LANE + len(lanes)
    table = array("i", bytes(4 * (end + more)))
    table[:end] = array("i", [len(lanes), end, end, end, end, 0] + lanes)
    return table


def declined(call: "Call", x: object) -> None:
    """A `rescue` that leaves the matter to the caller."""


class Route:
    """One call's way to its answer: by machine code if possible, and otherwise by bytecode.

    Its table and steps are those of the model's method `name`, unless they are `fixed`. A private
    route has a work area of its own, and allocates nothing.
    """

    def __init__(
        self,
        model: "Model",
        name: str,
        private: bool = False,
        buffer: object = None,
        fixed: "tuple[Words, int, list[Order]] | None" = None,
    ) -> None:
        self.model, self.name, self.private = model, name, private
        self.buffer, self.fixed = buffer, fixed
        self.native = model.kernel == "native" and (buffer is None or in_place(buffer))
        self.home = engine(True).score if self.native else None
        self.gaps = bool(fixed)  # whether the plan allows for missing readings
        self.table: Words | None = None  # for which it was planned
        self.slow: Function | None = None  # the call in bytecode, beside the one in machine code
        first = blank_plan(BLANK, rescue, self.home, buffer)
        self.call: Call = [first, model, name, private, buffer, fixed]  # type: ignore[list-item]

    def function(self) -> "Function":
        return engine(self.native).call(self.call)

    def plan(
        self, native: bool, rescue: "Function", first: int = 0, end: "int | None" = None
    ) -> "Plan | None":
        """Return None if there is no machine code for some step."""
        model = self.model
        table, coarseness, orders = self.fixed or answer_steps(model, self.name, self.gaps)
        steps = []
        for home, name, data, small in orders[first:end]:  # first to last, as the first matter most
            code = (small or not native) and kernel(model, native, home, name)
            if not code:
                return None
            if name in ("judge", "weigh") and data:
                data = Step(engine(native).score, data, None)
            steps.append((code, data))
        code, data = steps.pop()
        step = Step(code, data, None)
        while steps:
            code, data = steps.pop()
            step = Step(code, data, step)
        if native:
            work = work_area(table, self.private)
        else:
            work = engine(False).new_work(table, self.buffer) if self.private else None
        labels: list[Label] = [] if self.name in ("bind", "distance", "check") else model.labels
        if self.name in ("predict_proba", "scores"):  # only the length counts, and must stay
            highest = max(table[row + ROW_SHAPE] >> HALF for row in row_starts(table))
            labels = [0] * max(len(labels), highest + 1)
        width = model._width
        if not model._features and self.name in ("classify", "distance"):
            width = len(part("_calls.used").used_positions(table))
        return Plan(
            table=table,
            step=step,
            work=work,
            buffer=self.buffer,
            takes_gaps=int(self.gaps),
            rescue=rescue,
            types=types(self.home),
            labels=labels,
            coarseness=coarseness,
            width=width,
            threshold=model._threshold,
        )

    def replan(self) -> bool:
        """Give the call a plan for the latest table. Say whether it has every step."""
        if not self.native:
            keep()
        self.table, self.slow = self.fixed[0] if self.fixed else self.model._table, None
        plan = whole = self.plan(self.native, self.rescue if _kept else rescue)
        if not plan:
            keep()
            instead: Function = self._in_bytecode
            if self.name not in ("predict", "bind") and not self.fixed:
                instead = self._finisher() or instead
            plan = blank_plan(BLANK, instead, self.home, self.buffer)
        self.call[0] = plan
        return bool(whole)

    def _finisher(self) -> "Function | None":
        """Return a `rescue` that leaves only the last step to bytecode, if that is enough."""
        self.private = True
        head = self.plan(True, declined, 0, -1)
        self.private = False
        tail = head and self.plan(False, declined, -1)
        if not (head and head.work and tail):
            return None
        score, scores, step = engine(True).call([head]), head.work, tail.step

        def finish(call: "Call", x: object) -> object:
            with LOCK:
                label, work = score(x), scores[:]  # no branch, so no handler, between the two
            if label is None:
                return self.rescue(call, x)
            return step.kernel(tail, work, step.data, x)

        return finish

    def _in_bytecode(self, call: "Call", x: object) -> object:
        slow = self.slow
        if not slow:
            with LOCK:
                slow = self.slow = engine(False).call([self.plan(False, self.rescue)])
        return slow(x)

    def rescue(self, call: "Call", x: object) -> object:
        model = self.model
        if isinstance(x, dict) and not self.fixed:
            return part("_calls.names").rescue(self, x, x)
        used = readings = checked(x, self.fixed[0][TABLE_WIDTH] if self.fixed else model._width)
        if not (model._features or self.fixed):
            used = part("_calls.used").readings(model, readings)
            if not used:
                return part("_calls.names").rescue(self, x, readings)
        with LOCK:
            planned = call[0][PLAN_TABLE]
            if not self.gaps and has_gaps(used):
                if model._projection:
                    message = "a model of kind '%s' cannot skip a missing reading"
                    raise ValueError(message % model.kind)
                self.gaps, self.table, planned = True, None, BLANK
            if model._learner and model._stale and not self.fixed:
                model._learner.rebuild()
                planned = BLANK
                if model._stale:  # a handler learns faster than tables are made: use this one
                    table, coarseness, orders = answer_steps(model, self.name, self.gaps)
                    table = table[:]
                    table[TABLE_WIDTH] = model._width
                    fixed = table, coarseness, orders
                    return prepared(Route(model, self.name, True, None, fixed))(readings)
            table = self.fixed[0] if self.fixed else model._table
            outdated = self.table is not table
            if outdated:
                if planned is table or readings is not x:  # more such readings will come
                    keep()
                self.replan()
        if readings is x and (planned is table or not outdated):
            if call is not self.call:  # a handler made a new table while bytecode was being planned
                self.slow = None
            return self._in_bytecode(call, x)
        return self.function()(readings)

    def once(self, x: object) -> "tuple[object, Words]":
        """Run a private route on readings that are `checked`. Also return its work area."""
        for native in self.native, False:
            plan = self.plan(native, declined)
            answer = plan and engine(native).call([plan])(x)
            if plan and plan.work and answer is not None:
                return answer, plan.work
        raise ValueError("the model changed meanwhile")


def adopt(call: "Call") -> Route:
    """Give a route to a call that has none. After its plan, it has the route's arguments."""
    route = Route(*call[1:])  # type: ignore[arg-type]
    route.call, route.gaps = call, bool(route.gaps or call[0][PLAN_TAKES_GAPS])
    return route


def prepared(route: Route) -> "Function":
    """Return a route's function. If the route is private, that need not allocate from now on."""
    with LOCK:
        private = route.private
        if (route.fixed or not route.model._stale) and not route.replan() and private:
            route.slow = engine(False).call([route.plan(False, route.rescue)])
        return route.function()


def bind(model: "Model", buffer: object) -> "Callable[[], int]":
    try:
        if isinstance(buffer, dict):
            return part("_calls.names").bind(model, prepared(Route(model, "bind", True)), buffer)
        checked(buffer, model._width)
        return prepared(Route(model, "bind", True, buffer))  # type: ignore[return-value]
    finally:
        leave()
