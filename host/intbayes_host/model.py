"""A model file on the host: making one, saving it, and getting the board's answers from it."""

import io
import os
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

import intbayes
from intbayes._write import as_json, write

from . import statistics_section
from .arrays import Floats, Ints, Label, as_readings
from .errors import InputError
from .files import write_atomically
from .fitting.gaussians import Gaussians
from .integer import scoring
from .integer.quantize import quantize

_MAX_FILE_BYTES = 2**26


class Model:
    """The bytes of a model file. Its answers are a board's, bit for bit, for many rows at once."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.on_board: Any = intbayes.loads(data)
        self.kind: str = self.on_board.kind
        self.labels: list[Label] = self.on_board.labels
        self.features: list[str] = self.on_board.features
        self.threshold: int = self.on_board.threshold
        # Whether a board has learned anything, and how many rows each label has had.
        self.learned, self.counts = statistics_section.summary(data, self.on_board)

    def __repr__(self) -> str:
        shape = f"{len(self.features)} features, {len(self.labels)} classes"
        return f"<intbayes {self.kind} model: {shape}, {len(self.data)} bytes>"

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Model, (self.data,)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.data)

    def predict(self, X: Any) -> list[Label]:
        """Return a label for each row."""
        return [self.labels[index] for index in self._run(scoring.verdicts, X)[0].tolist()]

    def predict_proba(self, X: Any) -> Ints:
        """Return rows x labels of ints, where 32768 is certainty."""
        return self._run(scoring.probabilities, X)

    def distance(self, X: Any) -> Floats:
        """Return how far each row is from its class: NaN if all its readings are missing."""
        return self._run(scoring.verdicts, X)[1]

    def classify(self, X: Any) -> list[Label | None]:
        """Return a label for each row, or None where it looks like no class."""
        indices, distances = self._run(scoring.verdicts, X)
        pairs = zip(indices.tolist(), distances <= self.threshold, strict=True)
        return [self.labels[index] if known else None for index, known in pairs]

    def _run(self, function: Any, X: Any) -> Any:
        readings = as_readings(X, self.features)
        return function(self.on_board, readings, np.arange(len(readings)))


def load(path: str | os.PathLike[str]) -> Model:
    """Read a model file."""
    with Path(path).open("rb") as file:
        data = file.read(_MAX_FILE_BYTES)
    try:
        return Model(data)
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from error


def serialize(
    gaussians: Gaussians,
    labels: list[Label],
    features: list[str],
    threshold: int,
    window: bytes | None = None,
    priors_given: bool = False,
) -> Model:
    """Quantize a float model and write it as a file.

    Learning keeps the priors if they were given, or differ from the labels' shares of the rows.
    """
    quantized = quantize(gaussians)
    fields = SimpleNamespace(
        kind=gaussians.kind,
        labels=labels,
        threshold=threshold,
        _features=as_json(features),
        _window=window,
        _width=len(features),
        _table=quantized.table,
        _offsets=quantized.offsets,
        _coarseness=quantized.coarseness,
        _projection=quantized.projection,
    )
    file = io.BytesIO()
    write(file, fields, statistics_section.sections(gaussians, priors_given))
    return Model(file.getvalue())
