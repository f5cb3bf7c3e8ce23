"""Runs a test's function against the board package: on CPython, and on unix MicroPython."""

import ast
import inspect
import os
import subprocess
import tempfile
import textwrap
from functools import cache
from pathlib import Path

import pytest

from intbayes_host.board import Facts, package_files
from intbayes_host.board.literals import literal
from intbayes_host.sim import find_micropython

_PRELUDE = """
import gc, intbayes, sys
from array import array
KERNEL = {kernel!r}
def loads(data):
    return intbayes.loads(data, KERNEL)
def raised(function, *args):
    try:
        function(*args)
    except Exception as error:
        return type(error).__name__, str(error)
def interrupted(mine, theirs, wait):
    # Gives the result of `mine`, and that of `theirs` if a handler ran it after so many branches.
    import micropython
    seen = [wait]
    def handler(_):
        if seen[0] > 0:
            micropython.schedule(handler, 0)
        elif not seen[0]:
            seen.append("raised")
            seen[1] = theirs()
        seen[0] -= 1
    micropython.schedule(handler, 0)
    answer = mine()
    seen[0] = -1
    for _ in range(3):  # lets the last handler run
        pass
    return [answer] + seen[1:]
"""


@cache
def _installed():
    folder = tempfile.TemporaryDirectory()
    unix = Facts("linux", "", (1, 29, 0), (6, 3), "x64", None, 0, 0, folder.name, ())
    for name, data in package_files(unix).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)
    return folder


def library():
    """Return a folder with the package as `deploy` installs it."""
    return _installed().name


class Runtime:
    """Calls a function that uses only its arguments and the names of the prelude.

    Arguments and results are plain literals.
    """

    def __init__(self, name, folder):
        self.name = name
        self.folder = folder
        self.heap = "64M"
        self.kernel = "bytecode" if name == "cpython" else name

    def __call__(self, function, *args):
        source = _PRELUDE.format(kernel=self.kernel) + textwrap.dedent(inspect.getsource(function))
        source += f"result = {function.__name__}(*{literal(args)})\n"
        if self.name == "cpython":
            scope = {}
            exec(source, scope)
            return scope["result"]
        script = self.folder / "script.py"
        script.write_text(source + "print(repr(result))\n", encoding="utf-8")
        done = subprocess.run(
            [find_micropython(), "-X", f"heapsize={self.heap}", script],
            env=os.environ | {"MICROPYPATH": library()},
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return ast.literal_eval(done.stdout.splitlines()[-1])


def _runtime(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Runtime(request.param, tmp_path)


@pytest.fixture(params=["cpython", "native", "bytecode"])
def runtime(request, tmp_path, monkeypatch):
    return _runtime(request, tmp_path, monkeypatch)


@pytest.fixture(params=["native", "bytecode"])
def micro(request, tmp_path, monkeypatch):
    """MicroPython only."""
    return _runtime(request, tmp_path, monkeypatch)
