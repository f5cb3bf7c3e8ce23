"""The suite for any board: `make test PORT=...`, or the simulated board without a port.

All that it writes goes into one folder, which it removes. It checks that nothing else has changed.
"""

import inspect
import posixpath
import subprocess
import sys
import textwrap
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

from intbayes_host import fit, load
from intbayes_host.board import connect, install, plan_install
from intbayes_host.board.plan import define_scripts
from intbayes_host.deploying.deploy import deploy
from intbayes_host.selftest import FOLDER
from intbayes_host.sim import simulated_board
from samples import model_of, table
from window_signals import gestures, words

ROOT = Path(__file__).parents[2]
PATIENCE = 600


class Bench:
    """A connected board, with the package and the models in the suite's own folder."""

    def __init__(self, board, folder):
        self.board, self.folder, self.platform = board, folder, board.facts.platform

    def reset(self):
        self.board.soft_reset()
        lib = f"{self.folder}/lib"
        self.board.run(f"import os, sys; sys.path.insert(0, {lib!r}); os.chdir({self.folder!r})")

    def __call__(self, function, *arguments):
        """Run a function after a reset. It may use only its arguments, which are literals."""
        self.reset()
        self.board.run(textwrap.dedent(inspect.getsource(function)))
        return self.board.call(function.__name__, *arguments, timeout=PATIENCE)


@pytest.fixture(scope="session")
def board_port(request):
    with ExitStack() as stack:
        yield request.config.getoption("--port") or stack.enter_context(simulated_board())


@pytest.fixture(scope="session")
def models():
    files = {path.name: path.read_bytes() for path in FOLDER.glob("*.ib")}
    for signal in gestures, words:
        model, samples, _ = signal()
        files[f"{signal.__name__}.ib"] = model.data
        files[f"{signal.__name__}.raw"] = samples.astype("<i2").tobytes()
    iris = fit(table("iris")[0], [f"class {y}" for y in table("iris")[1]], "lda")
    files["fruit.csv"] = (ROOT / "examples" / "fruit.csv").read_bytes()
    return files | {"30x2.ib": model_of("breast_cancer").data, "iris-lda.ib": iris.data}


def _files(board, folder):
    board.soft_reset()
    define_scripts(board)
    return board.call("hash_folder", folder.rstrip("/") or "/", timeout=PATIENCE)


@pytest.fixture(scope="session", params=["deploy", "mip"])
def installed(request, board_port, models):
    """The suite's folder, after each way of installing."""
    with connect(board_port) as board:
        home = posixpath.dirname(board.facts.lib)
        folder = posixpath.join(home, "intbayes-test")
        before = _files(board, home)
        assert not board.call("is_folder", folder), f"Remove {folder}, which a cut run has left."
    try:
        if request.param == "mip":
            command = ["connect", board_port, "mip", "--target", f"{folder}/lib", "install"]
            mpremote = [sys.executable, "-m", "mpremote", *command, "./package.json"]
            subprocess.run(mpremote, cwd=ROOT, check=True, capture_output=True)
        with connect(board_port) as board:
            lib = f"{folder}/lib"
            board.facts = replace(board.facts, lib=lib, search_path=(lib,))
            define_scripts(board)
            board.call("make_parents", f"{lib}/", timeout=PATIENCE)
            if request.param == "deploy":
                for name in "nb.ib", "windows.ib", "lda.ib":  # each adds a part of the package
                    assert deploy(board, load(FOLDER / name), name).proof.samples
            install(board, plan_install(board, {f"{folder}/{n}": d for n, d in models.items()}))
        yield folder
    finally:
        with connect(board_port) as board:
            define_scripts(board)
            board.call("remove_tree", folder, timeout=PATIENCE)
            assert _files(board, home) == before


@pytest.fixture
def bench(board_port, installed):
    with connect(board_port) as board:
        yield Bench(board, installed)
        board.soft_reset()


@pytest.fixture
def on_host(models, tmp_path, monkeypatch):
    """Make the current folder hold the same models, for running a function on CPython too."""
    for name, data in models.items():
        (tmp_path / name).write_bytes(data)
    monkeypatch.chdir(tmp_path)
