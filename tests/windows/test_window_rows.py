"""Cutting recordings into windows, and checking the result on a board."""

from dataclasses import replace

import numpy as np
import pytest

from intbayes_host.board import BoardError, connect, install, package_files, plan_install
from intbayes_host.deploying.streams import time_stream, verify_stream
from intbayes_host.errors import InputError
from intbayes_host.training import train
from intbayes_host.windows import window_rows, windowed
from samples import model_of
from window_signals import MOTIONS, motion, motion_model, table_of


def test_windows_span_no_file_label_or_missing_reading():
    holed = motion("wave", 100)
    holed[40, 1] = np.nan
    table = table_of(
        [("wave", motion("wave", 50))],
        [("wave", motion("wave", 47)), ("still", motion("still", 32))],
        [("wave", motion("wave", 31))],
        [("wave", holed)],
    )
    assert window_rows(motion_model(), table)[1].tolist() == [0, 16, 50, 97, 160, 201, 217]
    [note] = table.notes
    assert "31 samples are unused, in recording '3' of 4" in note


def test_recordings_are_held_out_whole():
    data, _ = windowed(
        table_of(*([(y, motion(y, 96, n))] for y in MOTIONS for n in range(4))), 32, 16
    )
    rest, held_out = data.split(0.3, 0)
    assert len(held_out.rows) == 3 * 5
    assert not set(rest.rows // 5) & set(held_out.rows // 5)


@pytest.mark.parametrize("count, hop", [(64, 16), (70, 1), (200, 4), (1000, 16), (400, 50)])
def test_a_lone_recording_is_held_out_in_stretches_that_share_no_sample(count, hop):
    table = table_of([("ramp", np.arange(count)[:, None])])
    data, _ = windowed(table, 32, hop)
    assert "separate stretches" in table.notes[0]
    means = data.X[:, 0] / 64  # a ramp's mean tells where its window is
    for seed in range(5):
        rest, held_out = data.split(0.3, seed)
        assert np.abs(means[rest.rows, None] - means[held_out.rows]).min() >= 32


def test_a_lone_recording_too_short_to_divide_is_reported():
    table = table_of([("wave", motion("wave", 50))])
    windowed(table, 32, None)
    assert "says nothing about this class" in table.notes[0]


def test_test_rows_follow_the_training_recipe():
    table = table_of(*([(label, motion(label, 500))] for label in MOTIONS))
    data, test = windowed(table, 64, None, table_of([("wave", motion("wave", 200, seed=5))]))
    training = train(data, test=test)
    assert (training.evaluation.rows, training.evaluation.accuracy) == (5, 1)
    recipe = training.model.sections.window
    assert (recipe.length, recipe.hop, recipe.axes) == (64, 32, ["x", "y", "z"])
    assert model_of("iris").sections.window is None


@pytest.mark.parametrize("offset, unit, spike", [(101325, 0.01, 0), (0, 1e-9, 1e20), (2**23, 1, 0)])
def test_small_motion_survives_an_offset_or_a_spike(offset, unit, spike):
    rng = np.random.default_rng(0)
    sizes = {"calm": 2, "rough": 8}
    files = [[(y, offset + unit * rng.normal(0, sizes[y], (640, 1)).round())] for y in [*sizes] * 3]
    files[0][0][1][-1] += spike
    files[1][0][1][-1] += spike
    data, _ = windowed(table_of(*files), 64, 60)
    assert train(data).evaluation.accuracy == 1


@pytest.mark.parametrize(
    "window, hop, message",
    [
        (3, None, "--window is from 4"),
        (2**19 + 1, None, "--window is from 4"),
        (32, 2**19 + 1, "--hop is from 1"),
        (64, None, "any recording of 'still'"),
        (200, None, "longest such run has 100"),
    ],
)
def test_impossible_windows_are_explained(window, hop, message):
    table = table_of([("wave", motion("wave", 100))], [("still", motion("still", 40))])
    with pytest.raises(InputError, match=message):
        windowed(table, window, hop)


def test_a_board_is_verified_and_timed():
    model, other = motion_model(unit=1 / 8192), motion_model(32, 15, 1 / 8192)
    with connect("sim") as board:
        files = package_files(board.facts) | {"/a.ib": model.data, "/b.ib": other.data}
        install(board, plan_install(board, files))
        board.soft_reset()
        timing = time_stream(board, model, "/a.ib")
        verify_stream(board, model, "/a.ib")
        with pytest.raises(BoardError, match="features differ"):
            verify_stream(board, model, "/b.ib")
    assert timing.heap_per_hop == 0 and timing.heap_kept > 4 * 32 * 3


def test_windows_span_no_pause():
    table = replace(table_of([("wave", motion("wave", 90))]), pauses=[40])
    assert window_rows(motion_model(), table)[1].tolist() == [0, 40, 56]
