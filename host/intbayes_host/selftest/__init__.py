"""Checks every kernel and feature on a board, against the host.

The models in this folder also pin each version of the file format. Never write them again.
"""

import runpy
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

from ..board import Board, BoardError, scratch_files
from ..deploying.deploy import install_package
from ..deploying.streams import verify_stream
from ..deploying.verify import SLOW
from ..modelfile import load
from ..progress import progress

FOLDER = Path(__file__).parent
_CASES = {  # name: (function in cases.py, model)
    "naive Bayes": ("scoring", "nb"),
    "mixture": ("scoring", "mixture"),
    "LDA": ("scoring", "lda"),
    "QDA": ("scoring", "qda"),
    "format version 2": ("scoring", "named"),
    "offsets": ("scoring", "offset"),
    "a model that learned": ("scoring", "learned"),
    "kinds of input": ("inputs", "nb"),
    "probabilities, missing readings": ("answers", "nb"),
    "learning and saving": ("learning", "nb"),
}


@dataclass(frozen=True)
class Selftest:
    kernel: str
    kernel_reason: str
    faults: dict[str, dict[str, str]]  # by check, then by kernel: "" if it passed


def selftest(board: Board) -> Selftest:
    files = sorted(FOLDER.glob("*.ib"))
    install_package(board)
    with scratch_files(board, [file.read_bytes() for file in files]) as scratch:
        paths = {file.stem: path for file, path in zip(files, scratch, strict=True)}
        kernel, reason = cast(tuple[str, str], _call(board, "kernel_of", paths["nb"], None))
        faults = {}
        with progress("Checking", len(_CASES), "checks") as bar:
            for name, (function, model) in _CASES.items():
                expected = _on_host(function, model)
                faults[name] = {
                    each: _fault(
                        board, partial(_call, board, function, paths[model], each), expected
                    )
                    for each in dict.fromkeys([kernel, "bytecode"])
                }
                bar.update()
        board.soft_reset()
        windows = partial(verify_stream, board, load(FOLDER / "windows.ib"), paths["windows"])
        faults["windows"] = {kernel: _fault(board, windows, None)}
    return Selftest(kernel, reason, faults)


def _call(board: Board, function: str, path: str, kernel: str | None) -> object:
    board.soft_reset()
    board.define(FOLDER / "cases.py")
    return board.call(function, path, kernel, timeout=SLOW)


def _on_host(function: str, model: str) -> object:
    with tempfile.TemporaryDirectory() as folder:
        path = shutil.copy(FOLDER / f"{model}.ib", folder)
        return runpy.run_path(str(FOLDER / "cases.py"))[function](path, None)


def _fault(board: Board, check: Callable[[], object], expected: object) -> str:
    try:
        return "" if check() == expected else "the answers differ from the host's"
    except BoardError as error:
        return str(error).removeprefix(f"{board.port}: ")
