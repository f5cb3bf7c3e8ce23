"""The example programs, run by the real mpremote on the simulated board."""

import subprocess
import sys
from pathlib import Path

import pytest

from intbayes_host import load
from intbayes_host.board import connect, package_files
from samples import fit_classes

EXAMPLES = Path(__file__).parents[2] / "examples"

FAKE_MACHINE = """
from struct import pack
scenes = []  # (colour, whether the button is pressed), one for each time that it is looked at
class Pin:
    IN = PULL_UP = 0
    def __init__(self, *args): pass
    def value(self):
        return not scenes.pop(0)[1]
class SoftI2C:
    reads = 0
    def __init__(self, scl, sda): pass
    def writeto_mem(self, address, register, data): pass
    def readfrom_mem(self, address, register, size):
        if not scenes:
            raise SystemExit
        self.reads += 1
        noise = [self.reads * step % 21 - 10 for step in (5, 8, 13)]
        return pack("<3H", *[level + noise[at] for at, level in enumerate(scenes[0][0])])
"""
RED, GREEN, BLUE = (900, 200, 150), (250, 800, 300), (150, 300, 850)


@pytest.fixture
def run(sim_port, flash):
    """Return a function that resets the board, then runs some code and an example."""
    with connect(sim_port) as board:
        files = package_files(board.facts)
    for name, data in files.items():
        path = flash / name.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)

    def run(code, example):
        mpremote = [sys.executable, "-m", "mpremote", "connect", sim_port]
        command = [*mpremote, "exec", code, "+", "run", str(EXAMPLES / example)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stdout + done.stderr
        return [line.strip() for line in done.stdout.splitlines()]

    return run


def test_typed_samples_get_labels_and_probabilities(run, flash):
    classes = {"a": [[-1, 5], [1, 7]], "b": [[1, 5], [3, 7]]}
    fit_classes(classes, features=["x", "y"]).save(flash / "model.ib")
    typed = ["1.5, 6", "0.5 ?", "1", "one two", "900 6", ""]
    lines = run(f"typed = {typed}; input = lambda prompt: typed.pop(0)", "type_a_sample.py")
    assert lines[0] == "Type x, y"
    assert [line[-1] for line in lines[2:8]] == ["b", "a", "b", "a", "a", "b"]
    percents = [float(lines[at].split("%")[0]) for at in (3, 4, 6, 7)]
    assert percents == pytest.approx([26.9, 73.1, 73.1, 26.9], abs=0.2)
    assert lines[8] == "Try again: expected 2 readings, got 1"
    assert lines[9].startswith("Try again:")
    assert lines[10:] == ["b (but unlike any class)", "0.0% a", "100.0% b"]


def test_taught_colours_survive_a_reset(run, flash):
    (flash / "machine.py").write_text(FAKE_MACHINE)
    (flash / "time.py").write_text("def sleep_ms(ms): pass")

    def show(*scenes):
        return run(f"import machine; machine.scenes += {scenes}", "teach_colours.py")

    first = show((RED, 0), (RED, 1), (RED, 0), (GREEN, 0), (GREEN, 1), (GREEN, 0), (RED, 0))
    assert first == [
        "seeing nothing known",
        "learned colour 1",
        "seeing nothing known",
        "learned colour 2",
        "seeing colour 1",
    ]
    second = show((GREEN, 0), (BLUE, 0), (BLUE, 1), (BLUE, 0), (RED, 1), (RED, 0), (BLUE, 0))
    assert second == [
        "seeing colour 2",
        "seeing nothing known",
        "learned colour 3",
        "learned colour 1",
        "seeing colour 3",
    ]
    model = load(flash / "colours.ib")
    assert model.learned and model.counts == [60, 30, 30]
    assert model.predict([RED, GREEN, BLUE]) == ["colour 1", "colour 2", "colour 3"]
