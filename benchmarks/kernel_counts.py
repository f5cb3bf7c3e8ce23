"""Counts the instructions of intbayes's own machine code, without the interpreter's call."""

from array import array
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np

from intbayes._inputs import kind_of
from intbayes._job import attach, kernel_job
from intbayes._project import _EMPTY_ROW
from intbayes_host.arrays import Floats

from .c_compiler import Run
from .emulation import Function
from .emulation.kernels import projection_kernel, run_job, run_projection, scoring_kernel
from .tasks import Fitted

CONTAINERS: dict[str, Callable[[Floats], Any]] = {
    "f": lambda row: array("f", row),
    "B": lambda row: array("B", row.astype(int)),
    "h": lambda row: array("h", row.astype(int)),
    "i": lambda row: array("i", row.astype(int)),
    "list of floats": lambda row: row.tolist(),
    "list of ints": lambda row: row.astype(int).tolist(),
}


def _calls(
    score: Function, project: Function | None, model: Any, x: Any
) -> Iterator[tuple[int, int]]:
    """Make the calls that a board makes for one prediction. Yield each one's result and count."""
    job = kernel_job(model, None, kind_of(x))
    if project:
        first = model._table[1]
        lanes = model._table[:first] + array("i", _EMPTY_ROW)
        attach(job, lanes, job.work, first, len(lanes))
        yield run_job(score, job, x), score.instructions
        yield run_projection(project, model._projection, job.work), project.instructions
        work, job = job.work, kernel_job(model)
        attach(job, model._table, work)
    yield run_job(score, job, x), score.instructions


def run_kernel(fitted: Fitted, architecture: str = "xtensa", container: str = "f") -> Run | None:
    """Return None for a model with offsets, whose readings are converted in Python."""
    model = fitted.model.on_board
    if model._offsets:
        return None
    with ExitStack() as stack:
        score = stack.enter_context(scoring_kernel(architecture, counting=True))
        project = None
        if model._projection:
            project = stack.enter_context(projection_kernel(architecture, counting=True))
        rows = map(CONTAINERS[container], fitted.rows)
        calls = np.array([list(_calls(score, project, model, x)) for x in rows])
    answers = calls[:, -1, 0]
    if answers.tolist() != fitted.model.predict(fitted.rows):
        raise AssertionError(f"the {architecture} kernel disagrees with the host")
    return Run(answers, calls[:, :, 1].sum(axis=1))
