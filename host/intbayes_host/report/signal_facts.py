"""What a training run on recordings chose and found, as plain facts."""

from typing import TypedDict

from intbayes.kernels.layout import AFTER_PAUSE

from ..modelfile.window_section import Framed
from ..training import Training
from ..training.signals import SignalTraining


class TrialFacts(TypedDict):
    recipe: str
    features: int
    accuracy: float
    over_budget: bool
    chosen: bool


class EventFacts(TypedDict):
    trigger: str
    takes: int  # in the joined stream
    found: int
    wrong: int
    missed: int
    false: int
    delay_samples: float | None
    delay_seconds: float | None


class SignalFacts(TypedDict, total=False):
    recipe: str  # as --features takes it
    recipe_features: int
    recipes: list[TrialFacts]
    takes: dict[str, int]
    events: EventFacts


def signal_facts(training: Training) -> SignalFacts:
    if not isinstance(training, SignalTraining):
        return {}
    facts: SignalFacts = {
        "recipe": training.choice.name,
        "recipe_features": len(training.data.features),
        "recipes": [
            {
                "recipe": trial.choice.name,
                "features": trial.features,
                "accuracy": trial.accuracy,
                "over_budget": not trial.fits,
                "chosen": trial.chosen,
            }
            for trial in training.trials
        ],
    }
    score, recipe, rate = training.stream, training.model.sections.window, training.data.rate
    if score and isinstance(recipe, Framed):
        facts["takes"] = dict(zip(map(str, training.model.labels), training.takes, strict=True))
        facts["events"] = {
            "trigger": "pause" if recipe.spans.trigger == AFTER_PAUSE else "match",
            "takes": score.takes,
            "found": score.found,
            "wrong": score.wrong,
            "missed": score.missed,
            "false": score.false,
            "delay_samples": score.delay,
            "delay_seconds": score.delay / rate if rate and score.delay is not None else None,
        }
    return facts
