"""The user's choices that shape a model."""

from dataclasses import dataclass

from ..errors import InputError
from ..fitting.priors import Priors
from ..kinds import CHOICES, DEFAULT
from ..limits import MAX_READING


@dataclass(frozen=True)
class Settings:
    model: str = DEFAULT
    priors: Priors = "learned"
    false_alarms: float = 0.01  # the share of normal readings for which `classify` gives None
    seed: int = 0
    budget: int | None = None  # the most bytes of a board's RAM for the table and the projection
    absent: float | None = None  # what a missing reading counts as

    def __post_init__(self) -> None:
        if self.model not in CHOICES:
            raise InputError(f"No model kind {self.model!r}; choose from {', '.join(CHOICES)}.")
        if self.absent is not None and not abs(self.absent) <= MAX_READING:
            raise InputError(f"An absent reading must count as a finite number, not {self.absent}.")
        if self.budget is not None and not self.budget > 0:
            raise InputError(f"The budget is a number of bytes above 0, not {self.budget}.")
