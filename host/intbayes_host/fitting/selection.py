"""Picks a model's form by cross-validation: the cheapest that is level with the most accurate."""

import math
from dataclasses import dataclass, replace

import numpy as np

from intbayes._quantize import MAX_LANES

from ..arrays import Floats
from ..costs import coefficient_bytes, worst_instructions
from ..errors import InputError
from ..limits import MAX_TERMS
from ..model import serialize
from ..progress import progress
from .dataset import Dataset
from .gaussians import Gaussians
from .kinds import FORMS, Fitter, Form
from .priors import class_priors
from .recipe import Recipe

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


def select(data: Dataset, recipe: Recipe, judged_on: Dataset) -> Selection:
    """Fit to `data` the form that does best on `judged_on`, which is some or all of its rows."""
    priors = class_priors(recipe.priors, data)
    fitter = Fitter(data, priors, recipe.seed)
    if recipe.model == "nb" and recipe.budget is None:
        return Selection(Form("nb"), fitter.fit(Form("nb")), [])
    candidates = [_screened(form, data, priors, recipe) for form in FORMS[recipe.model]]
    most = max(min(_MOST_ROWS, _MOST_CELLS // len(data.features)), _FOLDS * len(data.labels))
    sample = judged_on.sample(most, recipe.seed)
    judge = _Judge(sample, class_priors(recipe.priors, judged_on), recipe)
    candidates = judge.tried(candidates)
    while any(candidate.eligible for candidate in candidates):
        at = candidates.index(_best(candidates, len(sample.rows)))
        # More rows can bring more parts or lanes, so the winner must qualify again.
        gaussians = fitter.fit(candidates[at].form)
        candidates[at] = _measured(candidates[at], gaussians, data, recipe)
        if candidates[at].eligible:
            candidates[at] = replace(candidates[at], chosen=True)
            return Selection(candidates[at].form, gaussians, candidates)
    raise _refusal(candidates, recipe)


def _refusal(candidates: list[Candidate], recipe: Recipe) -> InputError:
    first = min(candidates, key=lambda candidate: (bool(candidate.obstacle), candidate.bytes))
    cause = first.obstacle or (
        f"it needs about {first.bytes:,} bytes, and the budget is {recipe.budget:,}"
    )
    remedy = "Leave out some columns" if first.obstacle else "Raise the budget or leave out columns"
    if recipe.model != "auto":
        remedy += ", or let the kind 'auto' find a model that works"
    return InputError(f"Cannot make a model of kind {first.form.kind}: {cause}. {remedy}.")


def _best(candidates: list[Candidate], rows: int) -> Candidate:
    eligible = [candidate for candidate in candidates if candidate.eligible]
    top = max(candidate.accuracy or 0 for candidate in eligible)
    least = top - _LEVEL * math.sqrt(max(top * (1 - top), 0) / rows)
    level = [candidate for candidate in eligible if (candidate.accuracy or 0) >= least]
    return min(level, key=lambda candidate: candidate.cost or 0)


def _over_budget(form: Form, size: float, recipe: Recipe) -> bool:
    if recipe.budget is None:
        return recipe.model == "auto" and form.kind != "nb" and size > AUTO_BUDGET
    return size > recipe.budget


def _screened(form: Form, data: Dataset, priors: Floats, recipe: Recipe) -> Candidate:
    """Rule out what its shape alone shows to be hopeless, before any work is spent on it."""
    width, rows = len(data.features), int(np.count_nonzero(priors)) * form.parts
    outputs, products, terms = 0, 0, rows * width
    if form.kind == "qda":
        outputs, products = terms, terms * (width + 1) // 2
    elif form.kind == "lda":
        outputs = min(max(rows - 1, 1), width)
        products, terms = outputs * (2 * width + 1 - outputs) // 2, rows * outputs
    size = 4 * (width + products + 2 * (outputs + terms + rows))
    too_large = width + outputs > MAX_LANES or max(products, terms) > MAX_TERMS
    # A kind's simplest form is worth any wait to someone who asked for that kind.
    too_slow = (
        form != FORMS[recipe.model][0]
        and form.parts > 1
        and (rows > _MOST_PARTS or form.has_covariances and rows * width**3 > _MOST_INVERSION)
    )
    obstacle = _gaps(form, data, recipe)
    if too_large or too_slow:
        obstacle = f"{width:,} features and {len(data.labels):,} classes are too many for it"
    # Constant columns and small classes make a model smaller than its shape suggests.
    hopeless = size > AUTO_BUDGET and _over_budget(form, size / 2, recipe)
    return Candidate(form.name, form, size, over_budget=hopeless, obstacle=obstacle)


def _gaps(form: Form, data: Dataset, recipe: Recipe) -> str:
    if form.projects and data.has_gaps:
        if recipe.model == "auto":  # a board would meet such rows too, and could not answer
            return "it cannot skip a missing reading, and some rows have one"
        if not len(data.complete().rows):
            return "it cannot skip a missing reading, and every row has one"
    return ""


def _measured(
    candidate: Candidate, gaussians: Gaussians, data: Dataset, recipe: Recipe
) -> Candidate:
    try:
        model = serialize(gaussians, data.labels, data.features, 0)
    except InputError as error:
        return replace(candidate, obstacle=_clause(str(error)))
    size = coefficient_bytes(model)
    over_budget = _over_budget(candidate.form, size, recipe)
    return replace(candidate, bytes=size, cost=worst_instructions(model), over_budget=over_budget)


def _clause(message: str) -> str:
    """Return a message's first sentence, which gives the cause."""
    return message[0].lower() + message[1:].split(". ")[0].rstrip(".")


class _Judge:
    """Scores forms on the same folds of a sample."""

    def __init__(self, sample: Dataset, priors: Floats, recipe: Recipe) -> None:
        self._sample, self._priors, self._recipe = sample, priors, recipe

    def tried(self, candidates: list[Candidate]) -> list[Candidate]:
        """Give each eligible candidate its best regularisation, accuracy, size and cost."""
        forms = [form for each in candidates if each.eligible for form in each.form.regularized()]
        accuracies = self._accuracies(forms)
        fitter = Fitter(self._sample, self._priors, self._recipe.seed)

        def tried(candidate: Candidate) -> Candidate:
            ranked = sorted(candidate.form.regularized(), key=lambda form: -accuracies[form])
            for form in ranked:  # the weakest regularisation may be too fine for integers
                result = replace(candidate, form=form, accuracy=accuracies[form])
                result = _measured(result, fitter.fit(form), self._sample, self._recipe)
                if not result.obstacle:
                    break
            return result

        return [tried(each) if each.eligible else each for each in candidates]

    def _accuracies(self, forms: list[Form]) -> dict[Form, float]:
        """Return each form's accuracy, with the classes as common as the priors say."""
        sample, seed = self._sample, self._recipe.seed
        weights = self._priors / np.maximum(sample.class_counts(), 1)
        right, total = dict.fromkeys(forms, 0.0), 0.0
        folds = sample.folds(_FOLDS, seed)
        with progress("Comparing models", len(folds) * len(forms), "fit") as bar:
            for rest, held in folds:
                fitter = Fitter(rest, self._priors, seed)
                truth = held.y[held.rows]
                total += weights[truth].sum()
                for form in forms:
                    predicted = fitter.fit(form).predict(held.X, held.rows)
                    right[form] += weights[truth] @ (predicted == truth)
                    bar.update()
        return {form: round(float(hits / (total or 1)), 12) for form, hits in right.items()}
