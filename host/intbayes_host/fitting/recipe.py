"""The user's choices that shape a model."""

from dataclasses import dataclass

from ..errors import InputError
from .kinds import FORMS
from .priors import Priors


@dataclass(frozen=True)
class Recipe:
    model: str = "nb"
    priors: Priors = "learned"
    false_alarms: float = 0.01  # the share of normal readings for which `classify` gives None
    seed: int = 0
    budget: int | None = None  # the most bytes of a board's RAM for the table and the projection

    def __post_init__(self) -> None:
        if self.model not in FORMS:
            raise InputError(f"No model kind {self.model!r}; choose from {', '.join(FORMS)}.")
        if self.budget is not None and not self.budget > 0:
            raise InputError(f"The budget is a number of bytes above 0, not {self.budget}.")
