"""Learning, a row at a time. It only keeps statistics, until the next answer needs a table."""

from .._parts import LOCK
from ..kernels.layout import (
    CELLS_LIMIT,
    FIRST_LANE,
    MAX_COUNT,
    MAX_FEATURES,
    MAX_WORD,
    MISFIT,
    MOST_PRECISION,
    RETIRED,
    TABLE_ROWS,
    TABLE_WIDTH,
)
from .cells import blank
from .inputs import checked
from .plans import BLANK, Route, declined, engine
from .rebuild import rebuild
from .refit import add_exactly, checked_label
from .section import read_statistics, statistics_chunks
from .steps import offset_steps
from .text import as_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import ModuleType

    from .._model import Model
    from ..kernels.records import Function, Label, Words


class Tally:
    """What has been learned of one label. Only machine code changes the cells in place."""

    def __init__(self, rows: int, cells: "Words", offsets: "list[int] | None") -> None:
        self.rows, self.cells, self.offsets = rows, cells, offsets
        self.add: Function | None = None  # adds readings and gives 1, or else changes nothing

    def copy(self) -> "Tally":
        copy = Tally(self.rows, self.cells[:], self.offsets)
        copy.cells[TABLE_WIDTH] = copy.cells[TABLE_ROWS] - FIRST_LANE
        return copy


class Learner:
    def __init__(self, model: "Model") -> None:
        self.model = model
        self.tallies: list[Tally] = []  # one for each label
        self.priors: list[int] | None = None  # of the first labels, unless they follow the rows
        self.precisions = bytes((MOST_PRECISION,)) * model._width  # see `usable` in quantize.py
        self.threshold: float | None = 0  # the model's, for as long as it is ours to set
        self.learned = False
        self.changes = 0
        self.others: list[tuple[bytes, bytes]] = []  # sections of its file that only the host reads

    def learn(self, x: object, label: "Label", half_life: "int | None") -> None:
        limit = MAX_COUNT if half_life is None else _limit(half_life)
        labels, added = self.model.labels, None
        with LOCK:
            if label in labels:
                tally = self.tallies[labels.index(label)]
                if tally.add:  # a handler can run only at a branch, so not among these three
                    tally.cells[CELLS_LIMIT] = limit
                    added = tally.add(x)
                    tally.rows += added == 1
            while not added:
                added = self._learn_on_a_copy(x, label, limit)
            self.learned = True
            self.outdate()

    def outdate(self) -> None:
        self.changes = self.model._stale = self.changes % MAX_WORD + 1
        self.model._table[TABLE_WIDTH] = RETIRED  # every kernel now turns its readings away

    def _route(self, tally: Tally) -> Route:
        steps = offset_steps(tally.offsets) + [("learn", "add_row", None, True)]
        return Route(self.model, "learn", True, None, (tally.cells, 0, steps))

    def _learn_on_a_copy(self, x: object, label: "Label", limit: int) -> bool:
        """Replace or add the label's tally, unless a handler learns in the meantime."""
        model, tallies = self.model, self.tallies
        readings = list(checked(x, model._width))
        count = len(tallies)
        old = tallies[model.labels.index(label)] if label in model.labels else None
        if not old:
            label = checked_label(label, count)
        tally = old.copy() if old else Tally(0, blank(model._width), None)
        tally.cells[CELLS_LIMIT] = limit
        added, work = self._route(tally).once(readings)
        if not added:
            misfits = [None] * len(readings)
            for at in range(len(readings)):
                if work[FIRST_LANE + at] == MISFIT:
                    misfits[at], readings[at] = readings[at], None
            self._route(tally).once(readings)
            tally.offsets = add_exactly(tally.cells, tally.offsets, misfits, limit)
        route = self._route(tally)
        plan = route.native and route.plan(True, declined)
        tally.add = engine(True).call([plan]) if plan else None
        tally.rows += 1
        # No branch from a test to its stores, so no handler can come between them.
        if old:
            at = model.labels.index(label)
            current = (self.tallies[at] is old) & (old.rows + 1 == tally.rows)
            self.tallies[at] = (self.tallies[at], tally)[current]
            (BLANK, old.cells)[current][TABLE_WIDTH] = (
                RETIRED  # for a `learn` that has `old` in hand
            )
            return current
        current = (self.tallies is tallies) & (len(tallies) == count)
        tallies = (self.tallies, tallies + [tally])[current]
        model.labels.extend([label] * current)  # the last step that can run out of memory
        self.tallies = tallies
        return current

    def weights(self, tallies: "list[Tally]") -> "list[int]":
        """Return each label's prior, on any scale. If they are fixed, a new one is average."""
        given = self.priors
        if not given:
            return [tally.rows for tally in tallies]
        average = sum(given) // (len(given) - given.count(0))
        return given + [average] * (len(tallies) - len(given))

    def rebuild(self) -> None:
        rebuild(self)

    def chunks(self, labels: int) -> "Iterator[bytes]":
        return statistics_chunks(self, self.tallies[:labels])


def _limit(half_life: object) -> int:
    if not isinstance(half_life, int) or not 2 <= half_life <= MAX_COUNT // 2:
        raise ValueError(
            "half_life must be a whole number of rows, from 2 to %d" % (MAX_COUNT // 2)
        )
    return 2 * half_life


def learner(model: "Model") -> Learner:
    """Return a model's learner. The statistics stay in the model's file until now."""
    with LOCK:
        if not model._learner:
            found = Learner(model)
            for rows, cells, offsets in read_statistics(found):
                found.tallies.append(Tally(rows, cells, offsets))
            # A handler may have got there first.
            model._learner, model._origin = (model._learner, found)[not model._learner], None
        return model._learner


def new_model(opener: "ModuleType", features: object, kernel: "str | None") -> "Model":
    names = features if isinstance(features, (list, tuple)) else ()
    if not 0 < len(names) <= MAX_FEATURES or not all(isinstance(name, str) for name in names):
        raise ValueError("features must be a list of 1 to %d names" % MAX_FEATURES)
    if len(set(names)) < len(names):
        raise ValueError("each feature needs a name of its own")
    model: Model = opener.new_model(as_json(names), len(names), kernel)
    model._learner = Learner(model)
    model._learner.outdate()
    return model
