"""The bound that docs/performance.md gives for `predict`."""

import math
from array import array

import pytest
from ingredients import bare_model
from kernel_cases import FAMILIES, cases
from outcomes import Planned

from intbayes.kernels.layout import TABLE_GUESS, WORK_BOUND, WORK_LEVEL
from intbayes_host.modelfile.table_section import Table
from tools.emulation import ARCHITECTURES, Core, shipped
from tools.emulation.plans import method_plan
from tools.emulation.worst_case import most_instructions, most_passes

each_core = pytest.mark.parametrize("architecture", ARCHITECTURES)


def _passes(plan, outcome):
    level, best = (outcome["work"][at - 1] for at in (WORK_LEVEL, WORK_BOUND))
    return 1 if not level and best < plan.table[TABLE_GUESS] else 2 + level // 2


def _bound(architecture, plan, passes):
    table = Table(plan.table)
    terms = sum(len(row.terms) for row in table.rows)
    return most_instructions(architecture, len(table.lanes), len(table.rows), terms, passes)


@each_core
def test_no_call_takes_more_than_the_stated_worst_case(architecture):
    plain = [
        (case, outcome)
        for family in FAMILIES
        for case, outcome in cases(family)
        if case.kernels() == {"call", "function", "score"}
    ]
    assert len(plain) > 100
    with Core(architecture, shipped(architecture), counting=True) as core:
        for case, outcome in plain:
            (case.without_work() if "xtensa" not in architecture else case).on(core)
            passes = _passes(case.plan, outcome)
            assert passes <= most_passes(case.plan.width)
            assert core.instructions <= _bound(architecture, case.plan, passes)


@each_core
def test_the_slowest_table_comes_close_to_the_worst_case(architecture):
    # Only each row's last term ends it, so every pass reads every term.
    terms = [(lane, 31, 0x2000, 0) for lane in range(29)] + [(29, 0, 0x3FFF, 0)]
    model = bare_model(30, [(30, at) for at in range(30)], [(0, terms)] * 4)
    case = Planned(method_plan(model, "predict"), array("h", [30000] * 30))
    with Core(architecture, shipped(architecture), counting=True) as core:
        bound = _bound(architecture, case.plan, _passes(case.plan, case.on(core)))
    assert 0.85 * bound < core.instructions <= bound


@pytest.mark.parametrize(("features", "passes"), [(60, 11), (1000, 12), (2000, 13)])
def test_the_farthest_readings_take_the_stated_number_of_passes(features, passes):
    model = bare_model(1, [(0, 0)], [(2**30 - 1, [(0, 0, 0x3FFF, 0)] * features)])
    case = Planned(method_plan(model, "predict_proba"), [math.inf])
    assert _passes(case.plan, case.in_python()) == most_passes(features) == passes
