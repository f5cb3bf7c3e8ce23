"""Picks a recipe's features by cross-validation: the cheapest that are level with the best."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from intbayes.kernels.layout import TERM_SIZE

from ..dataset import Dataset
from ..errors import InputError
from ..fitting.fitter import Fitter
from ..fitting.priors import class_priors
from ..kinds import forms_for
from ..kinds.kind import Form
from ..modelfile.table_section import WORD
from ..progress import progress
from ..windows.choices import Choice
from .selection import AUTO_BUDGET
from .settings import Settings

_FOLDS = 5
_LEVEL = 0.5  # standard errors of the best accuracy


@dataclass(frozen=True)
class Trial:
    choice: Choice
    features: int
    accuracy: float  # cross-validated
    fits: bool  # whether some model of it is within the budget
    chosen: bool = False


def choose(
    choices: list[Choice],
    describe: Callable[[Choice], Dataset],
    settings: Settings,
    by_groups: bool = False,
) -> tuple[Choice, list[Trial]]:
    """`choices` has the cheapest first. Also return the trials, if there was anything to try.

    With `by_groups`, the margin within which two are level counts takes rather than rows.
    """
    if len(choices) == 1:
        return choices[0], []
    trials, rows, errors = [], 1, []
    with threadpool_limits(1, "blas"), progress("Comparing features", len(choices), "set") as bar:
        for choice in choices:
            try:
                data = describe(choice)
            except InputError as error:  # too many frames or features
                errors.append(error)
                continue
            rows = data.independent_count() if by_groups else len(data.rows)
            trials.append(Trial(choice, len(data.features), *_accuracy(data, settings)))
            bar.update()
    if not trials:
        raise errors[0]
    eligible = [t for t in trials if t.fits] or [min(trials, key=lambda trial: trial.features)]
    top = max(trial.accuracy for trial in eligible)
    least = top - _LEVEL * math.sqrt(max(top * (1 - top), 0) / rows)
    best = next(trial for trial in eligible if trial.accuracy >= least)
    return best.choice, [replace(trial, chosen=trial is best) for trial in trials]


def _accuracy(data: Dataset, settings: Settings) -> tuple[float, bool]:
    """Return the accuracy of the best of the quick forms, and whether any is within the budget."""
    every = forms_for(settings.model)
    quick = [form for form in every if form.parts == every[0].parts]
    fitting = [form for form in quick if _bytes(form, data) <= (settings.budget or AUTO_BUDGET)]
    forms = [each for form in fitting or quick[:1] for each in form.regularized()]
    priors = class_priors(settings.priors, data)
    weights = priors / np.maximum(data.class_counts(), 1)
    right, total = np.zeros(len(forms)), 0.0
    for rest, held in data.folds(_FOLDS, settings.seed):
        fitter, truth = Fitter(rest, priors, settings.seed), held.y[held.rows]
        total += weights[truth].sum()
        right += [
            weights[truth] @ (f.fit(fitter).predict(held.X, held.rows) == truth) for f in forms
        ]
    return round(float(right.max() / (total or 1)), 12), bool(fitting)


def _bytes(form: Form, data: Dataset) -> int:
    width = len(data.features)
    shape = form.kind.shape(width, len(data.labels) * form.parts)
    return WORD.itemsize * (width + TERM_SIZE * (shape.terms + shape.outputs) + shape.products)
