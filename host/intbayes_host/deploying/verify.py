"""Proving on a board that a model scores there exactly as it does here."""

from dataclasses import dataclass

import numpy as np

from intbayes.check import fingerprint, samples

from ..board import Board, BoardError
from ..costs import chip_for, coefficient_bytes, peak_heap_bytes
from ..modelfile import Model
from . import REMOTE
from .streams import verify_stream

SLOW = 120.0  # seconds: the bytecode kernel on a large model
_CHUNK = 256  # bytes of readings in one command, which a board compiles in its heap


@dataclass(frozen=True)
class Proof:
    kernel: str
    kernel_reason: str
    heap_bytes: int
    samples: int
    scores: bool  # whether the heap had room to compare those too, and not only the labels


def require_heap(board: Board, model: Model) -> None:
    needed, free = peak_heap_bytes(model, chip_for(board.facts.platform)), board.facts.free_heap
    if needed > free:
        budget = free - needed + coefficient_bytes(model)
        remedy = f"Train with --model auto --budget {budget}, or with fewer features or classes"
        if budget <= 0:
            remedy = "Use fewer columns, shorter windows, a larger chip or a smaller boot.py"
        raise BoardError(
            f"{board.port}: the model needs about {needed:,} bytes of heap, and {free:,} are free. "
            f"Nothing was changed. {remedy}."
        )


def verify(board: Board, model: Model, path: str, lib: str | None = None) -> Proof:
    """Load the board's file at `path` into its global `model`, and compare it with ours.

    `lib` is a folder from which to import the package, in place of the installed one.
    """

    def reset() -> None:
        board.soft_reset()
        if lib:
            board.call("__import__('sys').path.insert", 0, lib)

    if model.sections.window:
        reset()
        verify_stream(board, model, path)
    reset()
    board.define(REMOTE / "verify.py")
    kernel, reason, heap = board.call("load_and_measure", path, len(model.features), timeout=SLOW)
    rows = np.array(list(samples(model.on_board, (0, 1, -2, 90))), dtype="<f4")
    labels = [_label_index(board, row.tobytes()) for row in rows]
    found = board.call("fingerprint_if_room", timeout=SLOW)
    expected = [model.labels.index(label) for label in model.predict(rows)]
    if labels != expected or found not in (None, fingerprint(model.on_board)):
        raise BoardError(
            f"{board.port}: the {kernel} kernel's scores differ from the host's. This is a fault "
            "in intbayes: please report it, with the output of `intbayes check`."
        )
    return Proof(kernel, reason, heap, len(rows), scores=found is not None)


def _label_index(board: Board, readings: bytes) -> int:
    for start in range(0, len(readings), _CHUNK):
        index = board.call("fill", start // 4, readings[start : start + _CHUNK], timeout=SLOW)
    return index
