"""The parts of the benchmarks that need no C."""

from dataclasses import replace
from functools import cache

import pytest

from benchmarks.boards import Board
from benchmarks.kernel_counts import run_kernel
from benchmarks.tasks import load_tasks, motion_model
from benchmarks.whole_calls import CALLS
from tools.emulation import ARCHITECTURES


@cache
def fitted(kind):
    task = load_tasks(None)[0][1]
    return replace(task, rows=task.rows[:20]).fit(kind)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("kind", ["mixture", "lda", "qda"])
def test_each_kind_gives_its_float_models_labels_on_each_core(architecture, kind):
    run = run_kernel(fitted(kind), architecture)
    assert run.answers.tolist() == fitted(kind).float_answers().tolist()


def test_the_board_scripts_report_each_way_of_calling(micropython):
    board = Board("x64", ["env", "MICROPYPATH=lib", str(micropython)])
    apart = [["learn", "rebuild"], ["start"]]
    ways = CALLS.keys() - {"offset", "offsets", *sum(apart, [])}
    for group in [sorted(ways), *apart]:
        assert list(board.time({"a": fitted("nb")}, group)) == [("a", way) for way in group]
    model = motion_model()
    for way in "floats", "ints", "block", "float":
        assert list(board.time_stream(model, way)) == [("mean", way), ("longest", way)]
