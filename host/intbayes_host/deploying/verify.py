"""Proving on a board that a model scores there exactly as it does here."""

from dataclasses import dataclass

from intbayes.check import fingerprint

from ..board import Board, BoardError
from ..costs import coefficient_bytes, peak_heap_bytes
from ..modelfile import Model
from . import REMOTE
from .streams import verify_stream

SLOW = 120.0  # seconds: the bytecode kernel on a large model


@dataclass(frozen=True)
class Proof:
    kernel: str
    kernel_reason: str
    heap_bytes: int
    samples: int


def require_heap(board: Board, model: Model) -> None:
    needed, free = peak_heap_bytes(model), board.facts.free_heap
    if needed > free:
        budget = free - needed + coefficient_bytes(model)
        remedy = f"Train with --model auto --budget {budget}, or with fewer features or classes"
        raise BoardError(
            f"{board.port}: the model needs about {needed:,} bytes of heap, and {free:,} are free. "
            f"Nothing was changed. {remedy if budget > 0 else 'Make boot.py import less'}."
        )


def verify(board: Board, model: Model, path: str) -> Proof:
    """Load the board's file at `path` into its global `model`, and compare it with ours."""
    if model.sections.window:
        board.soft_reset()
        verify_stream(board, model, path)
    board.soft_reset()
    board.define(REMOTE / "verify.py")
    kernel, reason, heap, found = board.call("load_and_check", path, timeout=SLOW)
    expected = fingerprint(model.on_board)
    if found != expected:
        raise BoardError(
            f"{board.port}: the {kernel} kernel's scores differ from the host's. This is a fault "
            "in intbayes: please report it, with the output of `intbayes check`."
        )
    return Proof(kernel, reason, heap, len(expected[0]))
