"""Picks a model's form by cross-validation: the cheapest that is level with the most accurate."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..costs import coefficient_bytes, worst_instructions
from ..dataset import Dataset
from ..errors import InputError
from ..fitting.fitter import Fitter
from ..fitting.gaussians import Gaussians
from ..fitting.priors import class_priors
from ..kinds import AUTO, forms_for
from ..kinds.kind import Form
from ..progress import progress
from .budget import Sizer
from .serialize import serialize
from .settings import Settings

AUTO_BUDGET = 2**17  # bytes, unless one is given: few boards' heaps hold more
_FOLDS = 5
_MOST_ROWS = 6_000  # that a choice rests on
_MOST_CELLS = 2**20
_LEVEL = 0.5  # standard errors of the best accuracy


@dataclass(frozen=True)
class Candidate:
    form: Form
    bytes: int  # of RAM for its coefficients: an estimate, if it was not tried
    accuracy: float | None = None  # cross-validated, from 0 to 1; None if it was not tried
    cost: int | None = None  # `costs.worst_instructions`
    chosen: bool = False
    over_budget: bool = False
    obstacle: str = ""  # anything else that rules it out, as a clause
    tries: tuple[Form, ...] = ()  # its regularisations, and its ways to meet the budget

    @property
    def name(self) -> str:
        return self.form.name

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
    fitter, sizer = Fitter(data, priors, settings.seed), Sizer(data, priors)
    first, *others = forms = forms_for(settings.model)
    if not others and first.regularized() == [first] and first.kind.always_fits:
        whole = first.fit(fitter)
        if (
            settings.budget is None
            or _measured(Candidate(first, 0), whole, data, settings).eligible
        ):
            return Selection(first, whole, [])
    candidates = [_screened(form, data, sizer, settings) for form in forms]
    most = max(min(_MOST_ROWS, _MOST_CELLS // len(data.features)), _FOLDS * len(data.labels))
    sample = judged_on.sample(most, settings.seed)
    judge = _Judge(sample, class_priors(settings.priors, judged_on), settings, sizer)
    candidates = judge.tried(candidates)
    while any(candidate.eligible for candidate in candidates):
        at = candidates.index(_best(candidates, len(sample.rows)))
        # More rows can bring more parts or lanes, so the winner must qualify again.
        candidates[at], gaussians = _fitted(candidates[at], fitter, sizer, settings)
        if candidates[at].eligible:
            candidates[at] = replace(candidates[at], chosen=True)
            return Selection(candidates[at].form, gaussians, candidates)
    raise _refusal(candidates, settings)


def _fitted(
    candidate: Candidate, fitter: Fitter, sizer: Sizer, settings: Settings
) -> tuple[Candidate, Gaussians]:
    """Fit and measure. A column can need several lanes, so more may have to go than was thought."""
    while True:
        gaussians = candidate.form.fit(fitter)
        candidate = _measured(candidate, gaussians, fitter.data, settings)
        if not (settings.budget and candidate.over_budget):
            return candidate, gaussians
        smaller = sizer.shrunk(candidate.form, settings.budget / candidate.bytes)
        if not smaller:
            return candidate, gaussians
        candidate = replace(candidate, form=smaller, over_budget=False)


def _refusal(candidates: list[Candidate], settings: Settings) -> InputError:
    first = min(candidates, key=lambda candidate: (bool(candidate.obstacle), candidate.bytes))
    cause = first.obstacle or (
        f"it needs about {first.bytes:,} bytes for a single column, and the budget is "
        f"{settings.budget:,}"
    )
    remedy = "Leave out some columns" if first.obstacle else "Raise the budget"
    if "missing reading" in first.obstacle:
        remedy = "Give empty cells a value with --absent, leave out some columns"
    if settings.model != AUTO and first.obstacle:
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


def _screened(form: Form, data: Dataset, sizer: Sizer, settings: Settings) -> Candidate:
    """Rule out what its shape alone shows to be hopeless, before any work is spent on it."""
    size, versions = sizer.bytes(form), [form]
    if settings.budget and (size > settings.budget or sizer.too_large(form)):
        # Constant columns make a model smaller than its shape suggests.
        versions = sizer.within(form, settings.budget) + [form] * (size < 1.25 * settings.budget)
        if not versions:
            return Candidate(form, sizer.least(form), over_budget=True)
    # A kind's simplest form is worth any wait to someone who asked for that kind.
    wanted = form == forms_for(settings.model)[0]
    versions = [v for v in versions if not sizer.too_large(v) and (wanted or not sizer.too_slow(v))]
    obstacle = _gaps(form, data, settings)
    if not versions:
        obstacle = (
            f"{len(data.features):,} features and {len(data.labels):,} classes are too many for it"
        )
    hopeless = not settings.budget and _over_budget(form, size / 2, settings)
    tries = tuple(each for version in versions for each in version.regularized())
    return Candidate(form, size, over_budget=hopeless, obstacle=obstacle, tries=tries)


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
        model = serialize(replace(gaussians, moments=None), data.labels, data.features, 0)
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

    def __init__(self, sample: Dataset, priors: Floats, settings: Settings, sizer: Sizer) -> None:
        self._sizer = sizer
        self._sample, self._priors, self._settings = sample, priors, settings

    def tried(self, candidates: list[Candidate]) -> list[Candidate]:
        """Give each eligible candidate its best regularisation, accuracy, size and cost."""
        forms = [form for each in candidates if each.eligible for form in each.tries]
        accuracies = self._accuracies(forms)
        fitter = Fitter(self._sample, self._priors, self._settings.seed)

        def tried(candidate: Candidate) -> Candidate:
            ranked = sorted(candidate.tries, key=lambda form: -accuracies[form])
            for form in ranked:  # the weakest regularisation may be too fine for integers
                result = replace(candidate, form=form, accuracy=accuracies[form])
                result, _ = _fitted(result, fitter, self._sizer, self._settings)
                if result.eligible:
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
