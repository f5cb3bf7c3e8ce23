"""The plans that the board package makes, in a form for `Core.run`.

A plan for bytecode names the kernels' Python functions, for which a core has machine code.
"""

from array import array

from intbayes import Model
from intbayes._calls.plans import Route, declined
from intbayes._machine import work_area
from intbayes.kernels.records import Plan, Types
from intbayes.kernels.score import score

TYPES = Types(list, tuple, array, bytearray, float, score)  # as a 32-bit board has them


def plan_of(route: Route) -> Plan:
    """Return a route's plan, with a work area of its own."""
    plan = route.plan(False, declined)
    assert plan
    work = work_area(plan.table, True)
    assert isinstance(work, array)
    return plan._replace(work=work, types=TYPES)


def method_plan(model: Model, name: str, gaps: bool = False) -> Plan:
    route = Route(model, name)
    route.gaps = gaps
    return plan_of(route)
