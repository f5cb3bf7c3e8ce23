"""Machine code gives the same bits as the kernels' Python source, on each instruction set."""

from functools import cache

import frame_cases  # noqa: F401  # which adds its families
import pytest
from kernel_cases import FAMILIES, cases
from outcomes import KERNELS, Planned

from intbayes.kernels.layout import BIAS, MISFIT, MISSING, WORK_LEVEL
from tools.compiler.targets import TARGETS
from tools.emulation import ARCHITECTURES, Core, rebuilt, shipped


@cache  # a rebuild with the GCC that made the shipped code gives the same bytes
def _check(architecture, codes, family):
    with Core(architecture, dict(codes)) as core:
        for number, (case, expected) in enumerate(cases(family)):
            for core.at_end in False, True:
                assert case.on(core) == expected, f"case {number}"
            if isinstance(case, Planned) and TARGETS[architecture].stack_words:
                found = case.without_work().on(core)
                assert found.items() <= expected.items(), f"case {number}, with no work area"


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("code", [shipped, rebuilt])
def test_answers_work_areas_and_buffers_are_the_sources(code, architecture, family):
    _check(architecture, tuple(code(architecture).items()), family)


def _every_case():
    return [pair for family in FAMILIES for pair in cases(family)]


def test_every_kernel_has_a_case():
    assert {name for case, _ in _every_case() for name in case.kernels()} == set(KERNELS)


def test_the_cases_reach_coarse_passes_clamps_gaps_misfits_and_hundreds_of_classes():
    scored = [found for case, found in _every_case() if "score" in case.kernels()]
    assert {found["work"][WORK_LEVEL - 1] for found in scored} >= set(range(0, 16, 2))
    words = {word for _, found in _every_case() for word in found.get("work", ())}
    assert words >= {1, BIAS, 2 * BIAS - 1, MISSING, MISFIT}
    assert any(len(found["answer"]) > 256 for found in scored if type(found["answer"]) is list)
    assert {found["answer"] for _, found in cases("learning")} == {0, 1}
    assert {found["answer"] for _, found in cases("thresholds")} == {0, None}
    assert {found["answer"] for _, found in cases("windows")} == {"wave", None}


@pytest.mark.parametrize("target", [TARGETS["rv32imc"], TARGETS["armv6m"]], ids=lambda t: t.name)
def test_the_cases_have_work_areas_for_the_stack_and_for_the_heap(target):
    sizes = [len(case.plan.work) for case, _ in _every_case() if isinstance(case, Planned)]
    assert min(sizes) <= target.stack_words < max(sizes)
