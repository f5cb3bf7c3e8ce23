"""Training on windows, with the features that suit them."""

from ..reading import Table
from ..windows.choices import STATISTICS, Choice, worth_trying
from ..windows.cutting import Windows
from .recipes import choose
from .run import TEST_SHARE, train
from .settings import Settings
from .signals import SignalTraining

_MOST_WINDOWS = 3_000  # that a choice rests on
_MOST_READINGS = 2**22  # in them
_LEAST_WINDOWS = 20  # of each class, however long they are


def train_windows(
    table: Table,
    test: Table | None,
    settings: Settings,
    length: int,
    hop: int | None = None,
    choice: Choice | None = None,
    test_share: float = TEST_SHARE,
) -> SignalTraining:
    windows = Windows(table, length, hop, test)
    choices = worth_trying(length, len(table.features), windows.rate, events=False)
    if choice or len(table.labels) == 1:  # one class gives nothing to compare
        choices = [choice or STATISTICS]
    # The windows that training will hold out have no say in the choice.
    rest = windows.bare if test else windows.bare.split(test_share, settings.seed)[0]
    most = min(_MOST_WINDOWS, _MOST_READINGS // (length * len(table.features)))
    sample = rest.sample(max(most, _LEAST_WINDOWS * len(table.labels)), settings.seed)
    choice, trials = choose(choices, lambda each: windows.described(each, sample), settings)
    data, others = windows.datasets(choice)
    training = train(data, settings, test=others, test_share=test_share)
    return SignalTraining(**vars(training), table=table, choice=choice, trials=trials)
