"""Timing a model on a board, by the board's own clock."""

import statistics
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from intbayes.check import samples

from ..arrays import Floats
from ..board import Board, BoardError
from ..board.literals import literal
from ..errors import InputError
from ..modelfile import Model
from ..progress import progress
from . import REMOTE, plain_python
from .deploy import visiting
from .streams import StreamTiming, time_stream
from .verify import SLOW, Proof

_MOST_ROWS = 40
_ITEMS_PER_COMMAND = 24  # a board compiles each command in RAM


@dataclass(frozen=True)
class Timing:
    name: str
    median_us: float
    worst_us: float  # the slowest row's
    allocated_bytes: int  # by one call, at most
    agreement: float  # the share of rows with the host's label


@dataclass(frozen=True)
class Benchmark:
    proof: Proof
    rows: int
    timings: dict[str, Timing]
    too_large: list[str]  # the forms for which the board had no room
    stream: StreamTiming | None  # for a model with windows


def bench(board: Board, model: Model, X: Floats | None = None, compare: bool = False) -> Benchmark:
    """Time the kernel and the float model on rows of X, or else on the model's check samples."""
    if compare and model.sections.projection:
        raise InputError(f"--compare times forms of naive Bayes, and this model is {model.kind}.")
    rows = _choose_rows(model, X)
    expected = [model.labels.index(label) for label in model.predict(rows)]
    plain = {"float": plain_python.FLOAT} | (plain_python.OTHERS if compare else {})
    timings, too_large, stream = {}, [], None
    with (
        visiting(board, model, rows.tobytes()) as (proof, paths),
        progress("Timing", 2 + len(plain), "runs") as bar,
    ):

        def time(name: str, call: str) -> Timing:
            board.define(REMOTE / "timing.py")
            lines = board.run(f"time_rows({literal(paths[1])},{rows.shape[1]},{call})", 5 * SLOW)
            bar.update()
            return _summary(name, lines, expected)

        timings["bound"] = time("bound call", "model.bind,bind=True")
        timings["predict"] = time("predict on a list", "model.predict,model.labels.index")
        for key, form in plain.items():
            try:
                _load(board, plain_python.program(form, model))
                timings[key] = time(form.name, "classify")
            except BoardError as error:
                if "MemoryError" not in error.traceback:
                    raise
                too_large.append(form.name)
                board.soft_reset()
        if model.sections.window:
            board.soft_reset()
            stream = time_stream(board, model, paths[0])
    return Benchmark(proof, len(rows), timings, too_large, stream)


def _choose_rows(model: Model, X: Floats | None) -> NDArray[np.float32]:
    if X is None:
        X = np.array(list(samples(model.on_board)), dtype=float)
    X = X[np.isfinite(X).all(axis=1)]
    if not len(X):
        raise InputError("No row has all its readings, so there is nothing to time.")
    return np.random.default_rng(0).permutation(X)[:_MOST_ROWS].astype("<f4")


def _load(board: Board, program: plain_python.Program) -> None:
    board.run("model = classify = None; rows = []; inputs = []")
    for name, items in (("rows", program.rows), ("inputs", program.inputs)):
        for *head, last in items:
            terms = last if isinstance(last, list) else []
            board.call(f"{name}.append", (*head, [] if isinstance(last, list) else last))
            for start in range(0, len(terms), _ITEMS_PER_COMMAND):
                board.call(f"{name}[-1][-1].extend", terms[start : start + _ITEMS_PER_COMMAND])
    board.run(program.code)


def _summary(name: str, lines: list[str], expected: list[int]) -> Timing:
    results = [map(int, line.split()[1:]) for line in lines if line.startswith("timed ")]
    times, allocated, answers = zip(*results, strict=True)
    agreement = float(np.mean(np.array(answers) == expected))
    return Timing(
        name, statistics.median(times) / 1000, max(times) / 1000, max(allocated), agreement
    )
