"""`intbayes record` on the simulated board."""

import json
from pathlib import Path

import numpy as np
import pytest
from replayed_board import fit_stand_ins

from intbayes_host.board import Board, BoardError
from intbayes_host.cli import main
from intbayes_host.reading import read_table

COUNTING = """
import time
AXES = "level", "tilt"
n = -2  # the first call only counts the readings
def read():
    global n
    n += 1
    {}
    return n * 7 % 11, n % 4 / 4
"""


@pytest.fixture
def record(tmp_path, flash, monkeypatch, capsys):
    """Runs the command. Gives its status, its JSON if any, and its stderr."""
    monkeypatch.chdir(tmp_path)
    fit_stand_ins(flash)

    def run(*arguments, line="pass", source=None):
        Path("sensor.py").write_text(source or COUNTING.format(line))
        common = ["--seconds", "0.5", "--json", "--port", f"sim:{flash}"]
        status = main(["record", "sensor.py", *common, *(arguments or ["walk"])])
        out, err = capsys.readouterr()
        return status, json.loads(out or "null"), err

    return run


def saved():
    return read_table(["recordings"])


def test_recordings_add_up_and_read_back_with_no_flags(record):
    results = [record(label, line="print('chatter 1 2')") for label in ("run", "run", "notes 2")]
    assert [status for status, _, _ in results] == [0, 0, 0]
    assert {(f["samples"], f["rate"], len(f["gaps"])) for _, f, _ in results} == {(50, 100, 0)}
    table = saved()
    assert (table.features, table.labels) == (["level", "tilt"], ["notes 2", "run"])
    assert table.recordings == [0, 50, 100] and not table.notes
    assert table.X.tolist() == [[n * 7 % 11, n % 4 / 4] for n in range(50)] * 3


def test_a_stall_is_a_gap_and_a_short_pause_is_not(record):
    _, facts, err = record(line="time.sleep_ms({9: 30, 19: 115}.get(n, 0))")
    assert (facts["samples"], facts["rate"]) == (40, 80)
    assert facts["gaps"] == [{"at": 0.2, "samples": 10}] and "samples were lost" in err
    assert np.flatnonzero(np.isnan(saved().X).all(axis=1)).tolist() == [20]


@pytest.mark.parametrize("value, expected", [("2.5", [2.5]), ("[None, True, -3]", [np.nan, 1, -3])])
def test_single_numbers_and_missing_readings(record, value, expected):
    _, facts, _ = record(source=f"def read():\n    return {value}")
    cells = Path(facts["output"]).read_text().splitlines()[1].split(",")
    assert np.array_equal(np.array(cells[:-1], float), expected, equal_nan=True)


@pytest.mark.parametrize("fault, status", [(KeyboardInterrupt(), 130), (BoardError("lost"), 1)])
def test_ctrl_c_or_a_lost_link_keeps_the_samples(record, monkeypatch, fault, status):
    stream = Board.stream

    def cut_short(self, *arguments, on_line, silence):
        def pass_on(line):
            if line.split(" ")[1] == "12":
                assert len(saved().X) == 12  # already in the file
                raise fault
            on_line(line)

        stream(self, *arguments, on_line=pass_on, silence=silence)

    monkeypatch.setattr(Board, "stream", cut_short)
    result = record()
    assert (result[0], result[1]["samples"], result[1]["complete"]) == (status, 12, False)
    assert len(saved().X) == 12


@pytest.mark.parametrize(
    "line, message",
    [("if n == 20: raise OSError(19)", "wiring"), ("if n == 20: return [1]", "but 2 before")],
)
def test_a_failing_sensor_keeps_the_samples(record, line, message):
    status, _, err = record(line=line)
    assert status == 1 and message in err and len(saved().X) == 20


@pytest.mark.parametrize(
    "source, message",
    [
        ("x = 1", "must define a function read()"),
        ("def read(:", "SyntaxError"),
        ("import no_such_driver", "mpremote cp"),
        ("def read(): return {'x': 1}", "not a dict"),
        ("def read(): return ['1']", "gave a str"),
        ("def read(): return []", "no readings"),
        ("AXES = 'a', 'A'\ndef read(): return 1, 2", "2 different names"),
        ("AXES = ['label']\ndef read(): return 1", "would not read back"),
        (COUNTING.format("assert n < 0"), "AssertionError"),
    ],
)
def test_a_bad_sensor_file_leaves_no_recording(record, source, message):
    status, _, err = record(source=source)
    assert status == 1 and message in err and not list(Path().glob("recordings/*"))


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["../up"], "cannot be a label"),
        (["=1+1"], "cannot be a label"),
        (["a,b"], "cannot be a label"),
        (["walk", "--rate", "nan"], "--rate is from"),
        (["walk", "--seconds", "0"], "Change --seconds"),
        (["walk", "--rate", "50"], "cannot mix rates"),
    ],
)
def test_bad_options_are_refused(record, arguments, message):
    Path("recordings").mkdir()
    Path("recordings/sit_100Hz_001.csv").touch()
    status, _, err = record(*arguments)
    assert status == 1 and message in err
