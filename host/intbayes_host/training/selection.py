"""Picks a model's form by cross-validation: the cheapest that is level with the most accurate."""

import math
from dataclasses import dataclass, replace

import numpy as np

from intbayes.kernels import layout

from ..arrays import Floats
from ..costs import coefficient_bytes, worst_instructions
from ..dataset import Dataset
from ..errors import InputError
from ..fitting.fitter import Fitter
from ..fitting.gaussians import Gaussians
from ..fitting.priors import class_priors
from ..kinds import AUTO, forms_for
from ..kinds.kind import Form, Shape
from ..limits import MAX_TERMS
from ..modelfile.table_section import WORD
from ..progress import progress
from .serialize import serialize
from .settings import Settings

AUTO_BUDGET = 2**17  # bytes, unless one is given: few boards' heaps hold more
_FOLDS = 5
_MOST_ROWS = 6_000  # that a choice rests on
_MOST_CELLS = 2**20
_MOST_PARTS = 512  # over all classes
_MOST_INVERSION = 2**27  # parts times features cubed, which each step of EM costs
_LEVEL = 0.5  # standard errors of the best accuracy


@dataclass(frozen=True)
class Candidate:
    name: str
    form: Form
    bytes: int  # of RAM for its coefficients: an estimate, if it was not tried
    accuracy: float | None = None  # cross-validated, from 0 to 1; None if it was not tried
    cost: int | None = None  # `costs.worst_instructions`
    chosen: bool = False
    over_budget: bool = False
    obstacle: str = ""  # anything else that rules it out, as a clause

    @property
    def eligible(self) -> bool:
        return not (self.over_budget or self.obstacle)


@dataclass(frozen=True)
class Selection:
    form: Form
    gaussians: Gaussians
    candidates: list[Candidate]


def select(data: Dataset, settings: Settings, judged_on: Dataset) -> Selection:
    """Fit to `data` the form that does best on `judged_on`, which is some or all of its rows."""
    priors = class_priors(settings.priors, data)
    fitter = Fitter(data, priors, settings.seed)
    first, *others = forms = forms_for(settings.model)
    nothing_to_choose = not others and first.regularized() == [first]
    if nothing_to_choose and first.kind.always_fits and settings.budget is None:
        return Selection(first, first.fit(fitter), [])
    candidates = [_screened(form, data, priors, settings) for form in forms]
    most = max(min(_MOST_ROWS, _MOST_CELLS // len(data.features)), _FOLDS * len(data.labels))
    sample = judged_on.sample(most, settings.seed)
    judge = _Judge(sample, class_priors(settings.priors, judged_on), settings)
    candidates = judge.tried(candidates)
    while any(candidate.eligible for candidate in candidates):
        at = candidates.index(_best(candidates, len(sample.rows)))
        # More rows can bring more parts or lanes, so the winner must qualify again.
        gaussians = candidates[at].form.fit(fitter)
        candidates[at] = _measured(candidates[at], gaussians, data, settings)
        if candidates[at].eligible:
            candidates[at] = replace(candidates[at], chosen=True)
            return Selection(candidates[at].form, gaussians, candidates)
    raise _refusal(candidates, settings)


def _refusal(candidates: list[Candidate], settings: Settings) -> InputError:
    first = min(candidates, key=lambda candidate: (bool(candidate.obstacle), candidate.bytes))
    cause = first.obstacle or (
        f"it needs about {first.bytes:,} bytes, and the budget is {settings.budget:,}"
    )
    remedy = "Leave out some columns" if first.obstacle else "Raise the budget or leave out columns"
    if settings.model != AUTO:
        remedy += f", or let the kind {AUTO!r} find a model that works"
    return InputError(f"Cannot make a model of kind {first.form.kind.name}: {cause}. {remedy}.")


def _best(candidates: list[Candidate], rows: int) -> Candidate:
    eligible = [candidate for candidate in candidates if candidate.eligible]
    top = max(candidate.accuracy or 0 for candidate in eligible)
    least = top - _LEVEL * math.sqrt(max(top * (1 - top), 0) / rows)
    level = [candidate for candidate in eligible if (candidate.accuracy or 0) >= least]
    return min(level, key=lambda candidate: candidate.cost or 0)


def _over_budget(form: Form, size: float, settings: Settings) -> bool:
    if settings.budget is None:
        return settings.model == AUTO and not form.kind.always_fits and size > AUTO_BUDGET
    return size > settings.budget


def _screened(form: Form, data: Dataset, priors: Floats, settings: Settings) -> Candidate:
    """Rule out what its shape alone shows to be hopeless, before any work is spent on it."""
    width, rows = len(data.features), int(np.count_nonzero(priors)) * form.parts
    shape = form.kind.shape(width, rows)
    size = _most_bytes(shape, width, rows)
    too_large = (
        width + shape.outputs > layout.MAX_LANES or max(shape.products, shape.terms) > MAX_TERMS
    )
    inversion = rows * width**3 if form.kind.has_covariances(form) else 0
    # A kind's simplest form is worth any wait to someone who asked for that kind.
    too_slow = (
        form != forms_for(settings.model)[0]
        and form.parts > 1
        and (rows > _MOST_PARTS or inversion > _MOST_INVERSION)
    )
    obstacle = _gaps(form, data, settings)
    if too_large or too_slow:
        obstacle = f"{width:,} features and {len(data.labels):,} classes are too many for it"
    # Constant columns and small classes make a model smaller than its shape suggests.
    hopeless = size > AUTO_BUDGET and _over_budget(form, size / 2, settings)
    return Candidate(form.name, form, size, over_budget=hopeless, obstacle=obstacle)


def _most_bytes(shape: Shape, width: int, rows: int) -> int:
    table = width + layout.ROW_TERMS * rows + layout.TERM_SIZE * shape.terms
    return WORD.itemsize * (table + layout.OUTPUT_WEIGHTS * shape.outputs + shape.products)


def _gaps(form: Form, data: Dataset, settings: Settings) -> str:
    if not form.kind.takes_missing and data.has_gaps:
        if settings.model == AUTO:  # a board would meet such rows too, and could not answer
            return "it cannot skip a missing reading, and some rows have one"
        if not len(data.complete().rows):
            return "it cannot skip a missing reading, and every row has one"
    return ""


def _measured(
    candidate: Candidate, gaussians: Gaussians, data: Dataset, settings: Settings
) -> Candidate:
    try:
        model = serialize(gaussians, data.labels, data.features, 0)
    except InputError as error:
        return replace(candidate, obstacle=_clause(str(error)))
    size = coefficient_bytes(model)
    over_budget = _over_budget(candidate.form, size, settings)
    return replace(candidate, bytes=size, cost=worst_instructions(model), over_budget=over_budget)


def _clause(message: str) -> str:
    """Return a message's first sentence, which gives the cause."""
    return message[0].lower() + message[1:].split(". ")[0].rstrip(".")


class _Judge:
    """Scores forms on the same folds of a sample."""

    def __init__(self, sample: Dataset, priors: Floats, settings: Settings) -> None:
        self._sample, self._priors, self._settings = sample, priors, settings

    def tried(self, candidates: list[Candidate]) -> list[Candidate]:
        """Give each eligible candidate its best regularisation, accuracy, size and cost."""
        forms = [form for each in candidates if each.eligible for form in each.form.regularized()]
        accuracies = self._accuracies(forms)
        fitter = Fitter(self._sample, self._priors, self._settings.seed)

        def tried(candidate: Candidate) -> Candidate:
            ranked = sorted(candidate.form.regularized(), key=lambda form: -accuracies[form])
            for form in ranked:  # the weakest regularisation may be too fine for integers
                result = replace(candidate, form=form, accuracy=accuracies[form])
                result = _measured(result, form.fit(fitter), self._sample, self._settings)
                if not result.obstacle:
                    break
            return result

        return [tried(each) if each.eligible else each for each in candidates]

    def _accuracies(self, forms: list[Form]) -> dict[Form, float]:
        """Return each form's accuracy, with the classes as common as the priors say."""
        sample, seed = self._sample, self._settings.seed
        weights = self._priors / np.maximum(sample.class_counts(), 1)
        right, total = dict.fromkeys(forms, 0.0), 0.0
        folds = sample.folds(_FOLDS, seed)
        with progress("Comparing models", len(folds) * len(forms), "fit") as bar:
            for rest, held in folds:
                fitter = Fitter(rest, self._priors, seed)
                truth = held.y[held.rows]
                total += weights[truth].sum()
                for form in forms:
                    predicted = form.fit(fitter).predict(held.X, held.rows)
                    right[form] += weights[truth] @ (predicted == truth)
                    bar.update()
        return {form: round(float(hits / (total or 1)), 12) for form, hits in right.items()}
