"""Runs the commands of the tutorials on the simulated board."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from replayed_board import fit_stand_ins, replay

from intbayes_host.cli import main
from window_signals import MOTIONS, gesture, motion, word

ROOT = Path(__file__).parents[2]


def commands(name="tutorial"):
    page = (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    return [shlex.split(line) for block in blocks for line in block.splitlines()]


def mpremote(port, words):
    line = [sys.executable, "-m", "mpremote", "connect", port, *words]
    done = subprocess.run(line, capture_output=True, text=True, timeout=60, check=True)
    return done.stdout.split()


def test_the_tutorial_ends_in_live_labels(tmp_path, flash, sim_port, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    fit_stand_ins(flash)
    upside_down = -motion("still", 640)
    live = np.concatenate([*(motion(label, 640, seed=1) for label in MOTIONS), upside_down])
    for program, *words in commands():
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
    assert main(["predict", "model.ib", "recordings/wave_100Hz_001.csv"]) == 0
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
    tmp_path, flash, sim_port, monkeypatch, capsys, page, make, size, form, spoken
):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    fit_stand_ins(flash)
    rng = np.random.default_rng(0)
    parts = [make(name, rng, size) for label in spoken for name in ("idle", label)]
    live = np.vstack([*parts, make("idle", rng, size)])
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
    assert main(["predict", "model.ib", str(min(Path("recordings").glob(f"{spoken[0]}*")))]) == 0
    header, row = capsys.readouterr().out.split()
    label, start, end = row.split(",")
    assert (header, label) == ("label,start,end", spoken[0]) and 0 <= int(start) < int(end) <= size
