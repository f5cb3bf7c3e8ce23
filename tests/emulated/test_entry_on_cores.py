"""The entry from MicroPython: how it takes its arguments, and what it leaves to `rescue`."""

import math
from array import array
from collections import namedtuple

import pytest

from intbayes._machine import blank_plan, blank_table
from samples import model_of
from tools.emulation import ARCHITECTURES, Core, rebuilt, shipped
from tools.emulation.plans import TYPES, method_plan

SETOSA, VIRGINICA = [5, 3.5, 1.5, 0.25], [7, 3, 6, 2]
RESCUED = "rescued"
NOT_NUMBERS = True, False, "5.1", 2**30, -(2**40), [1.0], (), b"1", object()
NOT_READINGS = [
    *(None, True, 4, 4.0, "abcd", 2**40, b"1234", range(4), {}, object()),
    namedtuple("Four", "a b c d")(1, 2, 3, 4),
    *(array(code, [1] * 4) for code in "IlLqQd"),
    *(kind([1] * size) for size in (0, 1, 3, 5) for kind in (list, tuple, bytearray)),
    *(array(code, [1] * size) for size in (0, 3, 5) for code in "fhiB"),
]


@pytest.fixture(params=[(code, name) for code in (shipped, rebuilt) for name in ARCHITECTURES])
def start(request):
    code, architecture = request.param
    return lambda: Core(architecture, code(architecture))


def _plan(gaps=False):
    return method_plan(model_of("iris").on_board, "predict", gaps)


def _is_rescued(core, plan, x):
    seen = []
    plan = plan._replace(rescue=lambda *given: seen.append(given) or RESCUED)
    for core.at_end in False, True:
        if core.run(plan, x) != RESCUED:
            return False
    return [(box[0].table is plan.table, given is x) for box, given in seen] == [(True, True)] * 2


def _among_numbers(items):
    return [
        kind(x) for i in items for x in ([1, 2.0, 3, i], [i, 1, 2, 3]) for kind in (list, tuple)
    ]


def test_what_only_bytecode_can_judge_goes_to_rescue(start):
    with start() as core:
        for plan in _plan(), _plan(gaps=True):
            assert not _is_rescued(core, plan, SETOSA)
            for x in NOT_READINGS + _among_numbers(NOT_NUMBERS):
                assert _is_rescued(core, plan, x), x


def test_missing_readings_go_to_rescue_unless_the_plan_takes_them(start):
    nans = [array("f", bytes(12) + nan) for nan in (b"\0\0\xc0\x7f", b"\xff" * 4)]
    with start() as core:
        for x in nans + _among_numbers([None, math.nan]):
            assert _is_rescued(core, _plan(), x), x
            assert not _is_rescued(core, _plan(gaps=True), x), x
        assert _is_rescued(core, _plan(), array("f", bytes(12) + b"\1\0\x80\x7f"))


def test_a_blank_plan_leaves_everything_to_rescue(start):
    plan = blank_plan(blank_table(), None, TYPES.home, None)
    with start() as core:
        for x in SETOSA, [], (), array("f"), None:
            assert _is_rescued(core, plan, x), x
    assert plan.table == blank_table()


def test_boxed_floats_of_another_size_go_to_rescue(start):
    with start() as core:
        plan = _plan()._replace(types=TYPES._replace(float=None))
        assert _is_rescued(core, plan, SETOSA) == (core.architecture != "xtensa")


def test_one_argument_may_have_a_keyword_and_any_other_number_means_the_buffer(start):
    with start() as core:
        for core.at_end in False, True:
            bound = _plan()._replace(buffer=VIRGINICA)
            assert core.run(bound, SETOSA) == core.run(bound, x=SETOSA) == 0
            assert core.run(bound) == 2
            unbound = _plan()._replace(rescue=lambda box, x: RESCUED if x is None else x)
            assert core.run(unbound) == RESCUED
            assert core.run(unbound, SETOSA, SETOSA) == RESCUED
            assert core.run(unbound, SETOSA, x=SETOSA) == RESCUED
            assert core.run(unbound, x=SETOSA, y=SETOSA) == RESCUED
