"""What training on recordings adds to a training run."""

from dataclasses import dataclass, field

from ..reading import Table
from ..windows.choices import Choice
from .recipes import Trial
from .run import Training


@dataclass(frozen=True)
class StreamScore:
    takes: int  # of events, each of which is one of the next three
    found: int  # with the right label, and no other
    wrong: int
    missed: int
    false: int  # events outside those takes, and repeats within them
    delay: float | None  # the median, in samples from the end of an event to its label
    samples: int


@dataclass(frozen=True, kw_only=True)
class SignalTraining(Training):
    table: Table
    choice: Choice
    trials: list[Trial]
    takes: list[int] = field(default_factory=list)  # of each label, if it finds events
    stream: StreamScore | None = None
