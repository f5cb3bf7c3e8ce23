"""A model file on the host: loading it, saving it, and getting the board's answers from it."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

import intbayes

from ..arrays import Floats, Ints, Label, as_readings
from ..errors import InputError
from ..files import write_atomically
from . import scoring
from .sections import Sections

_MAX_FILE_BYTES = 2**26


class Model:
    """The bytes of a model file. Its answers are a board's, bit for bit, for many rows at once."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.on_board = intbayes.loads(data)
        self.kind: str = self.on_board.kind
        self.labels: list[Label] = self.on_board.labels
        self.features: list[str] = self.on_board.features
        self.threshold = int(self.on_board.threshold)
        self.sections = Sections(data, self.on_board)
        statistics = self.sections.statistics
        # Whether a board has learned anything, and how many rows each label has had.
        self.learned = bool(statistics and statistics.learned)
        self.counts: list[int] | None = statistics.labels["rows"].tolist() if statistics else None

    def __repr__(self) -> str:
        shape = f"{len(self.features)} features, {len(self.labels)} classes"
        return f"<intbayes {self.kind} model: {shape}, {len(self.data)} bytes>"

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Model, (self.data,)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.data)

    def predict(self, X: ArrayLike) -> list[Label]:
        """Return a label for each row."""
        indices, _ = self._verdicts(X)
        return [self.labels[index] for index in indices.tolist()]

    def predict_proba(self, X: ArrayLike) -> Ints:
        """Return rows x labels of ints, where 32768 is certainty."""
        readings = as_readings(X, self.features)
        return scoring.probabilities(self.sections, readings, np.arange(len(readings)))

    def distance(self, X: ArrayLike) -> Floats:
        """Return how far each row is from its class: NaN if all its readings are missing."""
        _, distances = self._verdicts(X)
        return distances

    def classify(self, X: ArrayLike) -> list[Label | None]:
        """Return a label for each row, or None where it looks like no class."""
        indices, distances = self._verdicts(X)
        pairs = zip(indices.tolist(), distances <= self.threshold, strict=True)
        return [self.labels[index] if known else None for index, known in pairs]

    def _verdicts(self, X: ArrayLike) -> tuple[Ints, Floats]:
        readings = as_readings(X, self.features)
        return scoring.verdicts(self.sections, readings, np.arange(len(readings)))


def load(path: str | os.PathLike[str]) -> Model:
    """Read a model file."""
    with Path(path).open("rb") as file:
        data = file.read(_MAX_FILE_BYTES)
    try:
        return Model(data)
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from error
