"""The scoring kernel on an emulated core, given the job that a board would give it."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from intbayes._choose import XTENSA_CONSTANTS
from intbayes._inputs import kind_of
from intbayes._job import kernel_job
from intbayes._project import CONVERTED

from .compiler import RELEASES
from .function import CALL_FUNCTION, CALL_KERNEL, Function, load
from .heap import FLOAT_TYPE, Heap, Objects, Words

RESCUED = 12345  # what the stand-in for `rescue` answers
SCORED = 77  # what the stand-in for a projection's scoring answers
_HEADER = 6
_KIND, _FIRST, _END, _SCORES = range(6, 10)


@dataclass(eq=False)
class Job(Words):
    """The portable kernel's job, to which intbayes/_job.py adds addresses for native ones."""

    portable: Any
    readings: Any
    assembly: bool

    def words(self, heap: Heap) -> Iterable[int]:
        words = list(self.portable.words)
        box = heap.items(Objects(self.readings, lambda: RESCUED))
        table, work = heap.items(self.portable.table), heap.items(self.portable.work)
        words[:_KIND] = box, 0, table, 0, work, 0
        words[12:16] = 0, FLOAT_TYPE, 0, 0
        if self.assembly:
            words[12:16] = heap.machine.trap(CALL_FUNCTION), *XTENSA_CONSTANTS
            for at, start in (_FIRST, table), (_END, table), (_SCORES, work):
                words[at] = start + 4 * (words[at] - _HEADER)
        return words


@dataclass(eq=False)
class Plan(Words):
    """What intbayes/_project.py gives the assembly, with stand-ins for its calls of the kernel."""

    projection: array
    work: array
    converted: int  # what the converting call gives

    def words(self, heap: Heap) -> Iterable[int]:
        start = heap.items(self.projection)
        calls = (
            heap.machine.trap(CALL_KERNEL),
            heap.word(lambda: self.converted),
            heap.word(lambda: SCORED),
        )
        work, end = heap.items(self.work), start + 4 * len(self.projection) - 8
        return *calls, work, start, end, work + 4 * self.projection[0]


def scoring_kernel(architecture: str, release: str = RELEASES[-1], **options: Any) -> Function:
    module = "_kernel_xtensa" if architecture == "xtensa" else "_kernel_viper"
    package = SimpleNamespace(_Job=SimpleNamespace(slot=Objects(None)))
    return load(module, architecture, release, scope={"intbayes": package}, **options)


def projection_kernel(architecture: str, release: str = RELEASES[-1], **options: Any) -> Function:
    module = "_project_xtensa" if architecture == "xtensa" else "_project_kernel"
    return load(module, architecture, release, **options)


def run_projection(kernel: Function, projection: array, work: array) -> int:
    return (
        kernel(Plan(projection, work, CONVERTED))
        if kernel.code.assembly
        else kernel(projection, work)
    )


def run_job(kernel: Function, job: Any, readings: Any = None) -> int:
    """Run a job of the portable kernel's on `kernel` instead."""
    return kernel(Job(job, readings, kernel.code.assembly))


def predict(
    kernel: Function, model: Any, readings: Any, margin: int = 0, kind: int | None = None
) -> tuple[int, array]:
    """Return the winner and the work area, for a board's model that has no projection."""
    job = kernel_job(model, None, kind_of(readings) if kind is None else kind, margin)
    return run_job(kernel, job, readings), job.work
