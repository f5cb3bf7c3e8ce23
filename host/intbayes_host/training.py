"""A whole training run: split, fit, score, and fit again on every row."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .errors import InputError
from .evaluation import Evaluation, evaluate
from .fitting.dataset import Dataset, dataset
from .fitting.gaussians import Gaussians
from .fitting.recipe import Recipe
from .fitting.threshold import threshold, unseen_distances
from .model import Model, serialize

if TYPE_CHECKING:
    from .reading import Table

TEST_SHARE = 0.3


@dataclass(frozen=True)
class Training:
    model: Model  # fitted to every training row
    gaussians: Gaussians  # the same in floats
    data: Dataset
    evaluation: Evaluation


def build(data: Dataset, recipe: Recipe) -> tuple[Model, Gaussians]:
    """Fit, calibrate `classify`, quantize and serialize."""
    gaussians = recipe.fit(data)
    distances = unseen_distances(gaussians, recipe.fit, data, recipe.seed)
    limit = threshold(gaussians, distances, recipe.false_alarms, len(data.features))
    return serialize(gaussians, data.labels, data.features, limit, data.window), gaussians


def train(
    rows: "Table | Dataset",
    recipe: Recipe | None = None,
    *,
    test: "Table | Dataset | None" = None,
    test_share: float = TEST_SHARE,
) -> Training:
    """Fit a model to a table. Score it on `test`, or else score its like on a held-out share."""
    recipe = recipe or Recipe()
    if not 0 < test_share < 1:
        raise InputError(f"The share of rows to hold out is between 0 and 1, not {test_share:g}.")
    data = _dataset(rows)
    model, gaussians = build(data, recipe)
    if test is not None:
        evaluation = evaluate(model, gaussians, _dataset(test), "the test rows")
    else:
        rest, held_out = data.split(test_share, recipe.seed)
        if len(held_out.rows):
            shares = f"{100 - 100 * test_share:.0f}/{100 * test_share:.0f}"
            shares += " split" if data.groups is None else " split by recording"
            method = f"a stratified {shares} (seed {recipe.seed}), then refitted on all rows"
            evaluation = evaluate(*build(rest, recipe), held_out, method)
        else:
            method = "the training rows, as there are too few to hold any out"
            evaluation = evaluate(model, gaussians, data, method)
    return Training(model, gaussians, data, evaluation)


def _dataset(table: "Table | Dataset") -> Dataset:
    if isinstance(table, Dataset):
        return table
    if table.y is None:
        raise InputError("Training and testing need rows with labels.")
    return dataset(table.X, np.asarray(table.y), table.labels, table.features)
