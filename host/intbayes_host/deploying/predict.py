"""Running rows through a model on a board."""

import numpy as np

from ..arrays import Floats, Ints, as_on_board
from ..board import Board
from ..modelfile import Model
from ..progress import progress
from . import REMOTE
from .deploy import visiting
from .verify import SLOW

_VALUES_PER_COMMAND = 128  # a board compiles each command in RAM


def predict_on(
    board: Board, model: Model, X: Floats, with_shares: bool
) -> tuple[Ints, Floats, list[list[int]]]:
    """Return the index of each row's label, its distance, and its probabilities if asked."""
    answers: list[tuple[int, int, list[int]]] = []
    step = max(1, _VALUES_PER_COMMAND // max(X.shape[1], len(model.labels) * with_shares))
    with visiting(board, model), progress("Predicting", len(X), "rows") as bar:
        board.define(REMOTE / "predict.py")
        for start in range(0, len(X), step):
            rows = as_on_board(X[start : start + step]).tolist()
            rows = [[int(value) if value.is_integer() else value for value in row] for row in rows]
            answers += board.call("answer_rows", rows, with_shares, timeout=SLOW)
            bar.update(len(rows))
    indices, distances, shares = zip(*answers, strict=True)
    return np.array(indices), np.array(distances, dtype=float), list(shares)
