"""The scoring kernel, as each release of mpy-cross emits it, on each chip's instruction set."""

import math
from array import array

import pytest
from kernel_cases import TARGETS, bare_model, cases, portable_answer

import intbayes_host
from benchmarks.emulation import ARCHITECTURES
from benchmarks.emulation.kernels import RESCUED, predict, run_job, scoring_kernel
from benchmarks.emulation.worst_case import most_instructions, most_passes
from intbayes._inputs import kind_of
from intbayes._job import kernel_job
from intbayes._logs import row_starts
from intbayes._quantize import BIAS, FIRST_LANE
from samples import model_of, table


@pytest.mark.parametrize(("architecture", "release"), TARGETS)
def test_winner_lanes_level_and_scores_are_the_portable_kernels(architecture, release):
    with scoring_kernel(architecture, release) as kernel:
        for model, readings, margin, winner, work in cases():
            found = predict(kernel, model, readings, margin)
            assert found == (winner, work), readings
            assert [id(buffer) for buffer in kernel.written] == [id(found[1])]


def test_the_cases_reach_coarse_passes_both_clamps_and_hundreds_of_classes():
    works = [(model._table, work) for model, *_, work in cases()]
    assert {work[0] for _, work in works} >= set(range(0, 16, 2))
    assert {1, BIAS, 2 * BIAS - 1} <= {x for table, work in works for x in work[6 : table[1]]}
    assert max(winner for *_, winner, _ in cases()) > 128


@pytest.mark.parametrize(("architecture", "release"), TARGETS)
def test_unusual_readings_go_to_rescue(architecture, release):
    model = model_of("iris").on_board
    floats, shorts = kind_of(array("f")), kind_of(array("h"))
    nans = [array("f", bytes(12) + nan) for nan in (b"\1\0\x80\x7f", b"\xff" * 4)]
    odd_items = math.nan, None, True, False, "5.1", 2**30, -(2**40), [1.0], b"1"
    with scoring_kernel(architecture, release) as kernel:
        for readings, kind in [
            *(([1, 2.0, 3, item], None) for item in odd_items),
            *(([item, 1, 2.0, 3], None) for item in odd_items),
            *((readings, None) for readings in nans),
            *(([1.0] * size, None) for size in (0, 3, 5)),
            *((array(code, [1] * size), None) for size in (0, 3, 5) for code in "fhiB"),
            (array("B", [1] * 4), floats),  # a quarter of the bytes that it expects
            (array("i", [1] * 4), floats),
            (array("H", [1] * 4), shorts),
            (array("d", [1] * 4), None),
        ]:
            assert predict(kernel, model, readings, kind=kind)[0] == RESCUED, readings


@pytest.mark.parametrize(("architecture", "release"), TARGETS)
def test_lanes_that_are_already_filled_are_only_scored(architecture, release):
    with scoring_kernel(architecture, release) as kernel:
        for model, _, margin, winner, work in cases()[::25]:
            job = kernel_job(model, margin=margin)
            lanes = slice(FIRST_LANE, model._table[1])
            job.work[lanes] = work[lanes]
            assert (run_job(kernel, job), job.work) == (winner, work)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_row_whose_constant_alone_passes_the_bound_cannot_wrap_round_and_win(architecture):
    far = (0, 0, 0x3FFF, BIAS - 65000)  # its square is nearly 2**32
    model = bare_model(1, [(0, 0)], [(0, [(0, 0, 0x2000, BIAS - 9)]), (1 << 20, [far])])
    with scoring_kernel(architecture) as kernel:
        assert predict(kernel, model, [0])[0] == 0


def _bound(architecture, table, passes):
    rows = row_starts(table)
    terms = sum(table[row + 1] & 0xFFFF for row in rows)
    return most_instructions(architecture, table[1] - FIRST_LANE, len(rows), terms, passes)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_no_call_takes_more_than_the_stated_worst_case(architecture):
    with scoring_kernel(architecture, counting=True) as kernel:
        for model, readings, margin, _, work in cases():
            predict(kernel, model, readings, margin)
            passes = 2 + work[0] // 2
            assert passes <= most_passes(model._width)
            assert kernel.instructions <= _bound(architecture, model._table, passes)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_slowest_table_comes_close_to_the_worst_case(architecture):
    # Only each row's last term ends it, so every pass reads every term.
    terms = [(lane, 31, 0x2000, 0) for lane in range(29)] + [(29, 0, 0x3FFF, 0)]
    model = bare_model(30, [(0, at) for at in range(30)], [(0, terms)] * 4)
    with scoring_kernel(architecture, counting=True) as kernel:
        work = predict(kernel, model, [math.inf] * 30)[1]
    bound = _bound(architecture, model._table, 2 + work[0] // 2)
    assert 0.85 * bound < kernel.instructions <= bound


@pytest.mark.parametrize(("features", "passes"), [(60, 11), (1000, 12), (2000, 13)])
def test_the_farthest_readings_take_the_stated_number_of_passes(features, passes):
    model = bare_model(1, [(0, 0)], [(2**30 - 1, [(0, 0, 0x3FFF, 0)] * features)])
    level = portable_answer(model, [math.inf], 23 << 20)[1][0]
    assert 2 + level // 2 == most_passes(features) == passes


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("name", ["digits", "breast_cancer"])
def test_ints_take_no_more_instructions_than_the_same_readings_as_floats(architecture, name):
    X, y = table(name)
    X = (X * (1 if name == "digits" else 255 / X.max(axis=0))).astype(int)
    model = intbayes_host.fit(X, y).on_board
    with scoring_kernel(architecture, counting=True) as kernel:

        def cost(convert):
            return sum(
                predict(kernel, model, convert(x)) and kernel.instructions for x in X[:8].tolist()
            )

        floats = cost(lambda x: array("f", x))
        for code in "hiB":
            assert cost(lambda x, code=code: array(code, x)) <= floats, code
        assert cost(list) <= cost(lambda x: [float(value) for value in x])
