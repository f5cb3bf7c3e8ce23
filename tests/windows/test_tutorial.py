"""Runs the commands of docs/tutorial.md on the simulated board."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from replayed_board import fit_stand_ins, replay
from window_signals import MOTIONS, motion

from intbayes_host.cli import main

ROOT = Path(__file__).parents[2]


def commands():
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    return [shlex.split(line) for block in blocks for line in block.splitlines()]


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
            line = [sys.executable, "-m", program, "connect", sim_port, *words]
            printed = subprocess.run(line, capture_output=True, text=True, timeout=60, check=True)
    labels = printed.stdout.split()
    assert len(labels) == 39
    for at, label in enumerate(MOTIONS):  # every tenth window holds two motions
        answers = labels[10 * at : 10 * at + 9]
        assert {answer.rstrip("?") for answer in answers} == {label} and label in answers
    assert all(label.endswith("?") for label in labels[30:])

    capsys.readouterr()
    assert main(["predict", "model.ib", "recordings/wave_100Hz_001.csv"]) == 0
    assert [row.split(",")[0] for row in capsys.readouterr().out.split()[1:]] == ["wave"] * 30
    assert main(["bench", "model.ib", "--port", "sim"]) == 0
    assert "push" in capsys.readouterr().out
