"""`learn_csv` for LDA: the rows go to a twin of the learner, which then takes its place."""

from .._model import Model
from ..kernels.layout import HALF, RETIRED, ROW_SHAPE, TABLE_ROWS, TABLE_WIDTH
from ..kernels.rows import row_after
from .means import Means

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from ..kernels.records import Label, Words
    from .csv import Progress


class _Feeder:
    """What csv.py asks of a learner."""

    def __init__(self, learner: Means, twin: Means) -> None:
        self.learner, self.twin, self.model = learner, twin, twin.model
        self.added: dict[Label, int] = {}

    def add(self, x: object, label: "Label", half_life: "int | None") -> None:
        self.twin.learn(x, label, half_life)
        self.added[label] = self.added.get(label, 0) + 1

    def rows(self) -> "list[int]":
        return [self.added.get(label, 0) for label in self.model.labels]


def learn_csv(
    reader: "ModuleType", learner: Means, path: str, progress: "Progress", half_life: "int | None"
) -> int:
    model = learner.model
    if learner.twin or learner.busy:
        raise ValueError("this model is in the middle of learning")
    try:
        learner.busy = True  # so a handler's rows wait
        twin = Means(Model(), learner.counts, 0)
        for name, value in list(model.__dict__.items()):
            setattr(twin.model, name, value)
        twin.model.labels, twin.model._table = model.labels[:], model._table[:]
        twin.rests = learner.rests.copy()
        learner.twin, learner.busy = twin, False
        learner.catch_up()
        with open(path, "rb") as file:
            rows: int = reader.learn_lines(_Feeder(learner, twin), file, path, progress, half_life)
        learner.busy = True
        # The labels that the model has keep their places, though a handler added them later.
        labels = model.labels + [label for label in twin.model.labels if label not in model.labels]
        table = _relabelled(twin, labels)
        model.labels.extend(labels[len(model.labels) :])  # no branch from here
        model._table[TABLE_WIDTH] = RETIRED
        model._table, learner.counts, learner.rests = table, twin.counts, twin.rests
        learner.changes += twin.changes
    finally:
        learner.twin, learner.busy = None, False
        learner.catch_up()
    return rows


def _relabelled(twin: Means, labels: "list[Label]") -> "Words":
    table, row = twin.model._table, twin.model._table[TABLE_ROWS]
    while row < len(table):
        owner, terms = divmod(table[row + ROW_SHAPE], 1 << HALF)
        table[row + ROW_SHAPE] = labels.index(twin.model.labels[owner]) << HALF | terms
        row = row_after(table, row)
    return table
