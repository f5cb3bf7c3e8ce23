"""A whole training run: split, fit, score, and fit again on every row."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from threadpoolctl import threadpool_limits

from ..dataset import Dataset, dataset
from ..errors import InputError
from ..fitting.fitter import Fitter
from ..fitting.gaussians import Gaussians
from ..fitting.priors import class_priors
from ..independence import grouped
from ..kinds import AUTO
from ..kinds.kind import Form
from ..modelfile import Model
from ..modelfile.data_sections import data_sections
from .evaluation import Evaluation, answerable, evaluate
from .selection import Candidate, select
from .serialize import serialize
from .settings import Settings
from .teaching import spare_directions, teaching_sections
from .threshold import threshold, unseen_distances

if TYPE_CHECKING:
    from ..reading import Table

TEST_SHARE = 0.3
_ROWS_TO_COMPARE = 1000


@dataclass(frozen=True)
class Training:
    model: Model  # fitted to every training row
    gaussians: Gaussians  # the same in floats
    data: Dataset
    evaluation: Evaluation
    candidates: list[Candidate] = field(default_factory=list)  # what "auto" chose among


def build(data: Dataset, settings: Settings) -> tuple[Model, Gaussians]:
    """Choose a form, fit it, calibrate `classify`, quantize and serialize."""
    with _one_thread():
        selection = select(data, settings, data)
        return _finished(selection.gaussians, selection.form, data, settings), selection.gaussians


def train(
    rows: "Table | Dataset",
    settings: Settings | None = None,
    *,
    test: "Table | Dataset | None" = None,
    test_share: float = TEST_SHARE,
) -> Training:
    """Fit a model to a table. Score it on `test`, or else score its like on a held-out share."""
    settings = settings or Settings()
    if not 0 < test_share < 1:
        raise InputError(f"The share of rows to hold out is between 0 and 1, not {test_share:g}.")
    data = _dataset(rows, settings.absent)
    rest, held_out = (
        data.split(test_share, settings.seed)
        if test is None
        else (data, _dataset(test, settings.absent))
    )
    with _one_thread():
        # The held-out rows have no say in the choice, or they would flatter it.
        selection = select(data, settings, rest)
        form, gaussians = selection.form, selection.gaussians
        model = _finished(gaussians, form, data, settings)
        if test is not None:
            evaluation = evaluate(model, gaussians, held_out, "the test rows")
        elif len(answerable(gaussians, held_out).rows):
            share = test_share if data.groups is None else len(held_out.rows) / len(data.rows)
            shares = f"{100 - 100 * share:.0f}/{100 * share:.0f}"
            units = "single rows" if data.groups is None else data.units
            method = f"a stratified {shares} split of {units} (seed {settings.seed})"
            method += ", then refitted on all rows"
            like = _fit(form, rest, settings)
            evaluation = evaluate(
                _finished(like, form, rest, settings, False), like, held_out, method
            )
        else:
            method = "the training rows, as there are too few to hold any out"
            evaluation = evaluate(model, gaussians, data, method)
    candidates = selection.candidates if settings.model == AUTO else []
    return Training(model, gaussians, data, evaluation, candidates)


def _one_thread() -> threadpool_limits:
    # These matrices are small: more BLAS threads only wait for each other, badly on a busy machine.
    return threadpool_limits(1, "blas")


def _fit(form: Form, data: Dataset, settings: Settings) -> Gaussians:
    return form.fit(Fitter(data, class_priors(settings.priors, data), settings.seed))


def _finished(
    gaussians: Gaussians, form: Form, data: Dataset, settings: Settings, final: bool = True
) -> Model:
    distances = unseen_distances(
        gaussians, lambda rest: _fit(form, rest, settings), data, settings.seed
    )
    limit = threshold(gaussians, distances, settings.false_alarms)
    priors = settings.priors
    learned = priors is None or isinstance(priors, str) and priors == "learned"
    others = data_sections(data.columns, data.rate)
    if final:
        spare = spare_directions(gaussians, settings.budget)
        roomy = _fit(replace(form, spare=spare), data, settings) if spare else None
        sample = data.X[data.sample(_ROWS_TO_COMPARE, settings.seed).rows]
        others |= teaching_sections(gaussians, data.class_counts().astype(float), sample, roomy)
    return serialize(gaussians, data.labels, data.features, limit, data.window, not learned, others)


def _dataset(table: "Table | Dataset", absent: float | None) -> Dataset:
    if isinstance(table, Dataset):
        return table.filled(absent)
    if table.y is None:
        raise InputError("Training and testing need rows with labels.")
    data = dataset(table.X, np.asarray(table.y), table.labels, table.features).filled(absent)
    return replace(grouped(data, table.recordings), columns=table.columns)
