"""Training on takes, and scoring the result on a stream that is joined from held-out ones."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from intbayes.kernels.layout import BEST_MATCH

from ..dataset import Dataset, dataset
from ..fitting.fitter import Fitter
from ..fitting.priors import class_priors
from ..modelfile import Model
from ..modelfile.events import find_events, with_threshold
from ..modelfile.window_section import Framed
from ..reading import Table
from ..windows.choices import Choice, worth_trying
from ..windows.rates import common_rate, require_rate
from ..windows.scales import Recipes, check_axes
from ..windows.spans import EventRecipes, FramedTakes, near_matches, with_bursts
from ..windows.takes import Joined, Takes, takes_of
from .evaluation import evaluate
from .recipes import choose
from .run import TEST_SHARE, Training, train
from .selection import select
from .settings import Settings
from .signals import SignalTraining, StreamScore
from .threshold import threshold

_FOLDS = 5


@dataclass(frozen=True)
class EventOptions:
    background: str | None = None
    choice: Choice | None = None
    trigger: int | None = None
    test_share: float = TEST_SHARE


def train_events(
    table: Table, test: Table | None, settings: Settings, options: EventOptions
) -> SignalTraining:
    check_axes(table.features)
    rate, takes = common_rate(table.rates), takes_of(table, options.background)
    if test:
        require_rate(test.rates, rate)
        rest, held, method = takes, takes_of(test, options.background, False), "the test takes"
    else:
        rest, held, method = _split(takes, options.test_share, settings.seed)
    choices = worth_trying(rest.usual_size, len(table.features), rate, events=True)
    if options.choice or len(takes.labels) == 1:  # one class gives nothing to compare
        choices = [options.choice or choices[len(choices) // 2]]
    recipes = EventRecipes(
        rest, Recipes(table.X, table.features, rate), choices[0], options.trigger
    )

    def rows(recipe: Framed, framed: FramedTakes) -> Dataset:
        return replace(framed.dataset(recipe), columns=table.columns, rate=rate)

    def fitted(used: Takes, framed: FramedTakes) -> Training:
        data, stream = rows(recipe, framed), recipes.joined(used, choice, settings.seed)
        matching = recipes.trigger == BEST_MATCH
        training = train(
            data if matching else with_bursts(data, recipe, stream), settings, test=unseen
        )
        limit = _threshold(training, settings, recipe, stream if matching else None)
        return replace(training, model=with_threshold(training.model, limit))

    if recipes.trigger == BEST_MATCH:  # without order, half an event matches as well as all of it
        choices = [each for each in choices if each.segments > 1] or choices
    choice, trials = choose(choices, lambda each: rows(*recipes.recipe(each)), settings, True)
    recipe, framed = recipes.recipe(choice)
    unseen = FramedTakes(held, recipe).dataset(recipe, one_each=True)
    training = fitted(rest, framed)
    evaluation = evaluate(training.model, training.gaussians, unseen, method)
    score = stream_score(training.model, recipes.joined(held, choice, settings.seed))
    if rest is not takes:
        training = fitted(takes, FramedTakes(takes, recipe))
    training = replace(training, evaluation=evaluation)
    counts = np.bincount(takes.y).tolist()
    return SignalTraining(
        **vars(training), table=table, choice=choice, trials=trials, takes=counts, stream=score
    )


def _threshold(
    training: Training, settings: Settings, recipe: Framed, stream: Joined | None
) -> int:
    """Return the distance that a share of unseen events will pass, at their best match.

    The background has no say: it is so varied that its limit would let anything through.
    """
    data, distances = training.data, [np.empty(0)]
    assert data.groups is not None
    forms = [candidate.form for candidate in training.candidates if candidate.chosen]
    priors = class_priors(settings.priors, data)
    tries = near_matches(recipe, stream) if stream else data.X[:, None]
    with threadpool_limits(1, "blas"):
        form = forms[0] if forms else select(data, settings, data).form
        for rest, held in data.folds(_FOLDS, settings.seed):
            rows = held.rows[data.y[held.rows] != recipe.spans.background]
            mine = tries[np.isin(stream.places, data.groups[rows]) if stream else rows]
            if len(mine):
                found = form.fit(Fitter(rest, priors, settings.seed)).distances(
                    np.vstack(list(mine))
                )
                distances.append(found.reshape(len(mine), -1).min(axis=1))
    return threshold(training.gaussians, np.concatenate(distances), settings.false_alarms)


def _split(takes: Takes, share: float, seed: int) -> tuple[Takes, Takes, str]:
    bare = dataset(np.zeros((len(takes.y), 1)), takes.y, takes.labels, [""])
    rest, held = (takes.subset(part.rows) for part in bare.split(share, seed))
    if not len(held.are_events):
        return takes, takes, "the training takes, as there are too few to hold any out"
    shares = f"{100 - 100 * share:.0f}/{100 * share:.0f}"
    method = f"a stratified {shares} split of whole takes (seed {seed}), then refitted on all"
    return rest, held, method


def stream_score(model: Model, stream: Joined) -> StreamScore:
    """An event belongs to the take that holds its middle."""
    takes, events = stream.takes, find_events(model, stream.samples)
    middles = np.array([(event.start + event.end) // 2 for event in events])
    found = wrong = 0
    delays = []
    for at in takes.are_events:
        start, end = stream.starts[at], stream.starts[at] + len(takes.samples[at])
        mine = [events[place] for place in np.flatnonzero((start <= middles) & (middles < end))]
        if {model.labels[event.label] for event in mine} == {takes.labels[takes.y[at]]}:
            found += 1
            delays.append(mine[0].given - min(mine[0].end, end))
        elif mine:
            wrong += 1
    count, delay = len(takes.are_events), float(np.median(delays)) if delays else None
    false = len(events) - found - wrong
    return StreamScore(
        count, found, wrong, count - found - wrong, false, delay, len(stream.samples)
    )
