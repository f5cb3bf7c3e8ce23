"""How the integer model does on rows that it was not fitted to."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Ints, Label
from ..dataset import Dataset
from ..errors import InputError
from ..fitting.gaussians import Gaussians
from ..kinds import all_kinds, kind_named
from ..modelfile import Model, scoring


@dataclass(frozen=True)
class Evaluation:
    method: str  # which rows were scored, in words
    true_labels: list[Label]  # the model's labels, then any that only the test rows have
    confusion: Ints  # true labels x the model's labels
    flagged: Ints  # per true label, the rows for which `classify` gave None
    independent: int  # the rows, or the files or stretches within which they are alike
    agreement: float  # the share of rows on which the integer and the float model agree

    @property
    def rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.rows)

    @property
    def false_alarms(self) -> float | None:
        """The share of rows of the model's own classes that `classify` turned away."""
        known = self.confusion.shape[1]
        rows = self.confusion[:known].sum()
        return float(self.flagged[:known].sum() / rows) if rows else None


def answerable(gaussians: Gaussians, rows: Dataset) -> Dataset:
    """Return the rows for which a board would give a label: some kinds need every reading."""
    return rows if kind_named(gaussians.kind).takes_missing else rows.complete(gaussians.used)


def evaluate(model: Model, gaussians: Gaussians, rows: Dataset, method: str) -> Evaluation:
    test = answerable(gaussians, rows)
    if not len(test.rows):
        others = " or ".join(repr(kind.name) for kind in all_kinds() if kind.takes_missing)
        raise InputError(
            f"Every test row lacks a reading, and {model.kind} cannot skip one. "
            f"Fill them in, or use the kind {others}."
        )
    if left_out := len(rows.rows) - len(test.rows):
        method += f"; {model.kind} cannot score the {left_out:,} that lack a reading"
    true_labels = model.labels + [label for label in test.labels if label not in model.labels]
    truth = np.array([true_labels.index(label) for label in test.labels])[test.y[test.rows]]
    predicted, distances = scoring.verdicts(model.sections, test.X, test.rows)
    confusion = np.zeros((len(true_labels), len(model.labels)), dtype=np.int64)
    np.add.at(confusion, (truth, predicted), 1)
    flagged = np.bincount(truth[~(distances <= model.threshold)], minlength=len(true_labels))
    agreement = float(np.mean(predicted == gaussians.predict(test.X, test.rows)))
    independent = test.independent_count()
    return Evaluation(method, true_labels, confusion, flagged, independent, agreement)
