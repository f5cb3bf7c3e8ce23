"""A cheap check of whether another kind would do clearly better than the default."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from ..dataset import Dataset
from ..fitting.fitter import Fitter
from ..fitting.priors import class_priors
from ..kinds import AUTO, DEFAULT, forms_for
from ..kinds.kind import Form
from .budget import Sizer
from .selection import AUTO_BUDGET
from .settings import Settings

_MOST_ROWS = 3_000
_MOST_CELLS = 2**19
_MOST_COLUMNS = 600  # of a wider table, the check keeps the best
_MOST_PARTS = 4
_MOST_WORK = 2**28  # products, to fit or score one form
_MOST_SPLIT_CLASSES = 32  # each takes a loop of its own
_CLEAR_LEAD = 0.02
_CLEAR_ERRORS = 2.5  # standard errors of the lead, which is the best of several


@dataclass(frozen=True)
class Hint:
    kind: str
    choice: str  # for `Settings.model`, which considers the form that did so well
    accuracy: float
    default_accuracy: float  # on the same rows


def better_kind(data: Dataset, settings: Settings) -> Hint | None:
    """Fit a few forms once each, on one split of a sample."""
    width, seed = len(data.features), settings.seed
    most = max(min(_MOST_ROWS, _MOST_CELLS // width), 4 * len(data.labels))
    rest, held = data.sample(most, seed).split(1 / 3, seed)
    if not len(held.rows) or len(data.labels) < 2:
        return None
    priors = class_priors(settings.priors, data)
    fitter, sizer = Fitter(rest, priors, seed), Sizer(rest, priors)
    truth = held.y[held.rows]
    weights = (priors / np.maximum(held.class_counts(), 1))[truth]
    weights /= weights.sum() or 1
    with threadpool_limits(1, "blas"):
        hits = {
            form: form.fit(fitter).predict(held.X, held.rows) == truth
            for form in _cheap_forms(rest, sizer, settings.budget)
        }
    usual = next((right for form, right in hits.items() if form.kind.name == DEFAULT), None)
    if usual is None:
        return None
    best = max(hits, key=lambda form: weights @ hits[form])
    gains = weights * (hits[best].astype(int) - usual)
    # Rows of one recording are alike, so the lead must also pass one error counted in recordings.
    errors = max(_CLEAR_ERRORS, np.sqrt(len(held.rows) / held.independent_count()))
    if gains.sum() < max(_CLEAR_LEAD, errors * np.sqrt(gains @ gains)):
        return None
    choice = best.kind.name if best.parts in best.kind.parts else AUTO
    return Hint(best.kind.name, choice, float(weights @ hits[best]), float(weights @ usual))


def _cheap_forms(data: Dataset, sizer: Sizer, budget: int | None) -> list[Form]:
    found = []
    for form in forms_for(AUTO):
        tries = form.regularized()
        form = tries[len(tries) // 2]
        if budget and sizer.bytes(form) > budget:
            form = next(iter(sizer.within(form, budget)), form)
        elif len(data.features) > _MOST_COLUMNS and form.kind.name != DEFAULT:
            form = replace(form, columns=_MOST_COLUMNS // 3, together=True)
        width = form.columns or len(data.features)
        work = sizer.rows(form) * width**2 * max(width, len(data.rows) // 3)
        slow = form.kind.has_covariances(form) and work > _MOST_WORK
        slow |= form.parts > 1 and (
            form.parts != _MOST_PARTS or len(data.labels) > _MOST_SPLIT_CLASSES
        )
        unfit = sizer.too_large(form) or data.has_gaps and not form.kind.takes_missing
        unfit |= sizer.bytes(form) > (budget or AUTO_BUDGET * (1 if form.parts > 1 else 8))
        if form.kind.name == DEFAULT or not (slow or unfit):
            found.append(form)
    return found
