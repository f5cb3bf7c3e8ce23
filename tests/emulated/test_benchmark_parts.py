"""The parts of the benchmarks that need no C."""

from dataclasses import replace
from functools import cache

import pytest

from benchmarks import interpreter
from benchmarks.emulation import ARCHITECTURES
from benchmarks.kernel_counts import run_kernel
from benchmarks.tasks import load_tasks


@cache
def fitted(kind):
    task = load_tasks(None)[0][1]
    return replace(task, rows=task.rows[:20]).fit(kind)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("kind", ["mixture", "lda", "qda"])
def test_each_kind_gives_its_float_models_labels_on_each_core(architecture, kind):
    run = run_kernel(fitted(kind), architecture)
    assert run.answers.tolist() == fitted(kind).float_answers().tolist()


def test_the_whole_call_script_reports_each_way_of_calling():
    times = interpreter.on_unix({"model": fitted("nb")})
    assert set(times["model"]) == {"bound", "array", "list", "float"}
