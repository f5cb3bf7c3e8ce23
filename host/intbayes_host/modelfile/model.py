"""A model file on the host: loading it, saving it, and getting the board's answers from it."""

import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

import intbayes

from ..arrays import Floats, Ints, Label, as_readings
from ..errors import InputError
from ..files import write_atomically
from . import scoring
from .sections import Sections

_MAX_FILE_BYTES = 2**26

Named = Mapping[str, float]
Rows = ArrayLike | Sequence[Named]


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
        self.used: list[str] = [self.features[at] for at in self.sections.inputs.used]
        statistics = self.sections.statistics
        # Whether a board has learned anything, and how many rows each label has had.
        self.learned = bool(statistics and statistics.learned)
        self.counts: list[int] | None = statistics.labels["rows"].tolist() if statistics else None
        if means := self.sections.means:
            owners = [row.label for row in self.sections.table.rows]
            self.learned = means.learned
            self.counts = np.bincount(owners, means.counts, len(self.labels)).astype(int).tolist()

    def __repr__(self) -> str:
        shape = f"{len(self.features)} features, {len(self.labels)} classes"
        return f"<intbayes {self.kind} model: {shape}, {len(self.data)} bytes>"

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Model, (self.data,)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.data)

    def predict(self, X: Rows) -> list[Label]:
        """Return a label for each row."""
        indices, _ = self._verdicts(X)
        return [self.labels[index] for index in indices.tolist()]

    def predict_proba(self, X: Rows) -> Ints:
        """Return rows x labels of ints, where 32768 is certainty."""
        readings = self._readings(X)
        return scoring.probabilities(self.sections, readings, np.arange(len(readings)))

    def distance(self, X: Rows) -> Floats:
        """Return how far each row is from its class: NaN if all its readings are missing."""
        _, distances = self._verdicts(X)
        return distances

    def classify(self, X: Rows) -> list[Label | None]:
        """Return a label for each row, or None where it looks like no class."""
        indices, distances = self._verdicts(X)
        pairs = zip(indices.tolist(), distances <= self.threshold, strict=True)
        return [self.labels[index] if known else None for index, known in pairs]

    def _readings(self, X: Rows) -> Floats:
        if isinstance(X, list | tuple) and X and all(isinstance(row, Mapping) for row in X):
            named = cast(Sequence[Named], X)
            X = [[row.get(name, math.nan) for name in self.features] for row in named]
        return as_readings(cast(ArrayLike, X), self.features)

    def _verdicts(self, X: Rows) -> tuple[Ints, Floats]:
        readings = self._readings(X)
        return scoring.verdicts(self.sections, readings, np.arange(len(readings)))


def load(path: str | os.PathLike[str]) -> Model:
    """Read a model file."""
    with Path(path).open("rb") as file:
        data = file.read(_MAX_FILE_BYTES)
    try:
        return Model(data)
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from error
