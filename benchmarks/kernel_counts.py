"""Counts the instructions of intbayes's own machine code, without the interpreter's call."""

from array import array
from collections.abc import Callable

import numpy as np

from intbayes_host.arrays import Floats
from tools.emulation import Core, shipped
from tools.emulation.plans import method_plan

from .c_compiler import Run
from .tasks import Fitted

CONTAINERS: dict[str, Callable[[Floats], object]] = {
    '`"f"`': lambda row: array("f", row),
    '`"B"`': lambda row: array("B", row.astype(int)),
    '`"h"`': lambda row: array("h", row.astype(int)),
    '`"i"`': lambda row: array("i", row.astype(int)),
    "list of floats": lambda row: row.tolist(),
    "list of ints": lambda row: row.astype(int).tolist(),
}


def run_kernel(fitted: Fitted, core_name: str = "xtensa", container: str = '`"f"`') -> Run:
    """Count `predict`, from MicroPython's jump into it to its return."""
    plan = method_plan(fitted.model.on_board, "predict")
    code = shipped("armv6m" if core_name.startswith("arm") else core_name)
    with Core(core_name, code, counting=True) as core:
        rows = map(CONTAINERS[container], fitted.rows)
        answers, instructions = np.array([(core.run(plan, x), core.instructions) for x in rows]).T
    if answers.tolist() != fitted.model.predict(fitted.rows):
        raise AssertionError(f"the {core_name} code disagrees with the host")
    return Run(answers, instructions)
