"""Runs the guides' numbered steps on the simulated board, with replayed sensors."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from replayed_board import fit_stand_ins, replay

from examples.invent import ACCESS_POINTS, MOTIONS, gesture, in_turn, motion, scan, word
from intbayes_host.cli import main

ROOT = Path(__file__).parents[2]
# A radio that ends the program when its scans run out.
NETWORK = """
import binascii, json
STA_IF = 0
class WLAN:
    def __init__(self, interface):
        self.scans = json.load(open("/scans.json"))
    def active(self, on):
        pass
    def scan(self):
        if not self.scans:
            raise SystemExit
        return [(b"net", binascii.unhexlify(name[3:]), 1, x, 0, 0) for name, x in self.scans.pop(0)]
"""


@pytest.fixture(autouse=True)
def clone(tmp_path, flash, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    fit_stand_ins(flash)


def commands(name):
    page = (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    return [shlex.split(line) for block in blocks for line in block.splitlines()]


def mpremote(port, words):
    line = [sys.executable, "-m", "mpremote", "connect", port, *words]
    done = subprocess.run(line, capture_output=True, text=True, timeout=60, check=True)
    return done.stdout.split()


def test_the_motion_guide_ends_in_live_labels(flash, sim_port, capsys):
    upside_down = -motion("still", 640)
    live = np.concatenate([*(motion(label, 640, seed=1) for label in MOTIONS), upside_down])
    for program, *words in commands("motion"):
        if program == "intbayes":
            if words[0] == "record":
                replay(flash, motion(words[2], 10_000))
            assert main(words + ["--port", sim_port] * (words[0] != "train")) == 0
        else:
            replay(flash, live)
            labels = mpremote(sim_port, words)
    assert len(labels) == 39
    for at, label in enumerate(MOTIONS):  # every tenth window holds two motions
        answers = labels[10 * at : 10 * at + 9]
        assert {answer.rstrip("?") for answer in answers} == {label} and label in answers
    assert all(label.endswith("?") for label in labels[30:])
    from_fifo = mpremote(sim_port, ["run", "examples/motion/fifo.py"])
    assert from_fifo == [label.rstrip("?") for label in labels]

    capsys.readouterr()
    assert main(["predict", "model.ib", "recordings/motion/wave_100Hz_001.csv"]) == 0
    assert [row.split(",")[0] for row in capsys.readouterr().out.split()[1:]] == ["wave"] * 30
    assert main(["bench", "model.ib", "--port", "sim"]) == 0
    assert "push" in capsys.readouterr().out


@pytest.mark.parametrize(
    "page, make, size, form, spoken",
    [
        ("gestures", gesture, 200, ">i2", ["clockwise", "anticlockwise", "clockwise"]),
        ("words", word, 24_576, "<i2", ["no", "yes", "yes"]),  # with the block that is discarded
    ],
)
def test_a_guide_ends_in_one_label_for_each_event(
    flash, sim_port, capsys, page, make, size, form, spoken
):
    rng = np.random.default_rng(0)
    live = in_turn(partial(make, count=size), spoken, rng)
    for program, *words in commands(page):
        if program == "intbayes":
            if words[0] == "record":
                words = ["6" if (page, each) == ("words", "20") else each for each in words]  # slow
                replay(flash, np.vstack([make(words[2], rng, size) for _ in range(31)]), form)
            assert main(words + ["--port", sim_port] * (words[0] != "train")) == 0
        else:
            replay(flash, live, form)
            labels = mpremote(sim_port, words)
    assert labels == spoken

    assert "take 6 of " in capsys.readouterr().err
    take = min(Path("recordings", page).glob(f"{spoken[0]}*"))
    assert main(["predict", "model.ib", str(take)]) == 0
    header, row = capsys.readouterr().out.split()
    label, start, end = row.split(",")
    assert (header, label) == ("label,start,end", spoken[0]) and 0 <= int(start) < int(end) <= size


def test_the_wifi_guide_ends_in_rooms(flash, sim_port, capsys):
    def visit(rooms):
        scans = [zip(ACCESS_POINTS, scan(room, rng)) for room in rooms]
        heard = [[(name, int(x)) for name, x in each if not np.isnan(x)] for each in scans]
        (flash / "scans.json").write_text(json.dumps([*heard, []]))

    rng, walk = np.random.default_rng(0), ["study", "kitchen", "study"]
    (flash / "network.py").write_text(NETWORK)
    for program, *words in commands("wifi"):
        if program == "intbayes":
            if words[0] == "record":
                visit([words[2]] * 40)
            assert main(words + ["--port", sim_port] * (words[0] != "train")) == 0
        else:
            visit(walk)
            printed = mpremote(sim_port, words)
    assert printed == [*walk, "somewhere", "else"]

    capsys.readouterr()
    assert main(["predict", "model.ib", str(min(Path("recordings/wifi").iterdir()))]) == 0
    assert capsys.readouterr().out.split() == ["label", *["kitchen"] * 30]
    assert main(["train", "recordings/wifi"]) == 1  # the rooms hear other access points
    assert "--absent" in capsys.readouterr().err
