"""The viper functions that are their own portable twins, and the projection's assembly."""

import copy
import importlib
from functools import cache

import pytest
from kernel_cases import TARGETS
from one_source_cases import calls

from benchmarks.emulation import load, releases_for
from benchmarks.emulation.compiler import native_functions
from benchmarks.emulation.function import PACKAGE, source_of
from benchmarks.emulation.kernels import SCORED, Plan, projection_kernel, run_projection

FUNCTIONS = [
    (path.stem, function.name)
    for path in sorted(PACKAGE.glob("*.py"))
    for function in native_functions(source_of(path.stem))
    if not path.stem.endswith(("_xtensa", "_kernel_viper"))
    # One that takes only objects has no pointers or arithmetic: it just calls the runtime.
    if any(argument.annotation for argument in function.args.args)
]


@cache
def _answers(module, name):
    """Return (arguments, result, the arguments afterwards) for each call, from CPython."""
    function = getattr(importlib.import_module(f"intbayes.{module}"), name)
    given = [arguments for *place, arguments in calls() if place == [module, name]]
    assert given, f"one_source_cases.py has no call of {module}.{name}"
    return [(before, function(*(after := copy.deepcopy(before))), after) for before in given]


@pytest.mark.parametrize(("architecture", "release"), [t for t in TARGETS if t[0] != "xtensa"])
def test_viper_does_what_the_same_source_does_on_cpython(architecture, release):
    for module, name in FUNCTIONS:
        scope = vars(importlib.import_module(f"intbayes.{module}"))
        with load(module, architecture, release, name, scope=scope) as function:
            for before, result, after in _answers(module, name):
                arguments = copy.deepcopy(before)
                assert (function(*arguments), arguments) == (result, after), name


@pytest.mark.parametrize("release", releases_for("xtensa"))
def test_the_assembly_projection_is_the_portable_one(release):
    with projection_kernel("xtensa", release) as project:
        for before, _, after in _answers("_project_kernel", "run"):
            arguments = copy.deepcopy(before)
            assert run_projection(project, *arguments) == SCORED
            assert arguments == after
        # Here Python has answered in the converting kernel's place.
        assert project(Plan(*copy.deepcopy(before), converted=2)) == 2 and not project.written
