"""Learning, a row at a time. It only keeps statistics, until the next answer needs a table.

This much stays in RAM. It borrows the rest: start.py, refit.py, rebuild.py, csv.py and save.py.
"""

from array import array

from .._parts import LOCK, part
from ..kernels.layout import (
    CELL_COUNT,
    CELL_SIZE,
    CELLS_LIMIT,
    FIRST_LANE,
    MAX_COUNT,
    RETIRED,
    ROW_TERMS,
    TABLE_ROWS,
    TABLE_WIDTH,
    TERM_SIZE,
)
from .borrow import borrow
from .half_life import limit_of
from .inputs import checked
from .plans import BLANK, Route, declined, engine, keep
from .steps import offset_steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._model import Model
    from ..kernels.records import Function, Halves, Label, Words

keep()  # as this module holds parts of the planner

_CLAMPED = 60_000_000  # in thousandths: a reading at a clamp has a z squared above this


class Tally:
    """What has been learned of one label. Only machine code changes the cells in place."""

    def __init__(self, rows: int, cells: "Words", offsets: "list[int] | None") -> None:
        self.rows, self.cells, self.offsets = rows, cells, offsets
        self.add: Function = type  # adds readings and gives 1; `type` stands for one that cannot

    def copy(self) -> "Tally":
        copy = Tally(self.rows, self.cells[:], self.offsets)
        copy.cells[TABLE_WIDTH] = copy.cells[TABLE_ROWS] - FIRST_LANE
        return copy


_NOBODY = Tally(0, BLANK[:], None)


class Learner:
    """start.py fills in its fields."""

    model: "Model"
    tallies: "list[Tally]"  # one for each label
    ready: "dict[Label, Tally]"  # those to which machine code may add
    priors: "list[int] | None"  # of the first labels, unless they follow the rows
    precisions: bytes  # see `usable` in quantize.py
    threshold: "float | None"  # the model's, for as long as it is ours to set
    root: int  # the cube root of that threshold after many rows, in Q.14
    used: "Halves | None"  # the positions that have cells, if the model's names are in its file
    changes: int  # grows with every row, and is 0 only if no board has learned any
    others: "list[tuple[bytes, bytes]]"  # sections of its file that only the host reads
    twin: "Learner | None"  # takes the rows during `learn_csv`
    fit: "Function | None"  # `fit_table` as machine code

    def add(self, x: object, label: "Label", half_life: "int | None" = None) -> None:
        """`learn`, for a caller that keeps threads apart."""
        # `rows` is the limit, then those added: another local would put the frame on the heap.
        rows = MAX_COUNT if half_life is None else limit_of(half_life)
        tally = self.ready.get(label, _NOBODY)  # handlers run only at branches, so not from here
        tally.cells[CELLS_LIMIT] = rows
        rows = tally.add(x) == 1
        tally.rows += rows
        self.changes += rows
        if not rows:
            self._add_slowly(x, label, half_life)
        elif not self.model._stale:  # every kernel now turns its readings away
            self.model._stale, self.model._table[TABLE_WIDTH] = 1, RETIRED

    def _add_slowly(self, x: object, label: "Label", half_life: "int | None") -> None:
        if isinstance(x, dict):
            x = part("_calls.names").row(self.model, x)
        with LOCK:
            while not self._on_a_copy(x, label, limit_of(half_life)):
                pass
            self.model._stale, self.model._table[TABLE_WIDTH] = 1, RETIRED
            if self.twin:
                self.twin.add(x, label, half_life)

    def learn(self, x: object, label: "Label", half_life: "int | None") -> None:
        with LOCK:
            self.add(x, label, half_life)

    def _route(self, tally: Tally) -> Route:
        steps = offset_steps(tally.offsets) + [("learn", "add_row", None, True)]
        return Route(self.model, "learn", True, None, (tally.cells, 0, steps))

    def _on_a_copy(self, x: object, label: "Label", limit: int) -> bool:
        """Replace or add the label's tally, unless a handler learns in the meantime."""
        labels, width, count = self.model.labels, len(self.precisions), len(self.model.labels)
        readings = list(checked(x, self.model._width))
        if self.used:
            readings = part("_calls.used").filled(self.model, readings, self.used)
        if label in labels:
            at = labels.index(label)
            old = self.tallies[at]
        else:
            at = count
            new: tuple[Label, Words] = borrow("refit", "new_label", label, count, width)
            label, cells = new
            old = Tally(0, cells, None)
        tally = old.copy()
        tally.cells[CELLS_LIMIT] = limit
        route = self._route(tally)
        plan = route.plan(True, declined) if route.native else None
        add = engine(True).call([plan]) if plan else type
        if add(readings) != 1:
            added, work = route.once(readings)
            if not added:
                borrow("refit", "add_misfits", route, tally, readings, work)
        tally.add = add
        direct = plan and tally.offsets == old.offsets and not (self.twin or self.used)
        ready = tally if direct else _NOBODY
        # No branch from the test to the stores, so no handler can come between them.
        tallies = self.tallies[:]
        current = (old.rows == tally.rows) & (tallies[at : at + 1] == [old] * (at < count))
        tallies[at : at + 1] = [tally]
        tally.rows += 1
        tallies, cells = (self.tallies, tallies)[current], (BLANK, old.cells)[current]
        self.ready[label], ready = _NOBODY, (_NOBODY, ready)[current]
        labels.extend([label] * (current & (at == count)))  # the last step that allocates
        self.tallies, self.ready[label] = tallies, ready
        self.changes += 1
        cells[TABLE_WIDTH] = RETIRED  # for a `learn` that has `old` in hand
        return current

    def rows(self) -> "list[int]":
        return [tally.rows for tally in self.tallies]

    def weights(self, tallies: "list[Tally]") -> "list[int]":
        """Return each label's prior, on any scale. If they are fixed, a new one is average."""
        given = self.priors
        if not given:
            return [tally.rows for tally in tallies]
        average = sum(given) // (len(given) - given.count(0))
        return given + [average] * (len(tallies) - len(given))

    def rebuild(self) -> None:
        """Give the model a table that has all it has learned."""
        model, changes, tallies = self.model, self.changes, self.tallies
        if not tallies:
            raise ValueError("this model has learned nothing yet; call learn first")
        width, weights = len(self.precisions), self.weights(tallies)
        # The likeliest rows go first, as a good score early lets the kernel drop others sooner.
        order = sorted(range(len(weights)), key=lambda at: at - (weights[at] << 10))
        weights = sorted(weights, reverse=True)
        # The table is made first, while the heap has room in one piece. A range needs no copy.
        size = FIRST_LANE + width + len(order) * (ROW_TERMS + TERM_SIZE * width)
        table = array("i", bytes(4 * size) if self.fit else range(size))
        made: tuple[object, list[int] | None, int] = table, None, 0
        table[TABLE_WIDTH] = width
        cells = [tallies[at].cells for at in order if not tallies[at].offsets]
        if not (
            self.fit
            and len(cells) == len(order)
            and 0 < weights[-1] <= weights[0] <= 0xFFFFFFFF
            and self.fit(table, cells, order, array("I", weights), self.precisions, table[:8])
        ):
            made = borrow("rebuild", "table_of", tallies, self.precisions, order, weights, table)
        if self.used:
            part("_calls.used").spread(table, self.used)
        own = self.threshold
        threshold = self._threshold(tallies) if own == model.threshold else own
        # No branch among the stores, so no handler can see them half done.
        ours = self.threshold == model._threshold[0]
        model._threshold[0] = (model._threshold[0], threshold)[ours]  # type: ignore[assignment]
        self.threshold = (None, threshold)[ours]
        current = self.changes == changes  # or else a handler has learned more
        table[TABLE_WIDTH] = (RETIRED, model._width)[current]
        model._table[TABLE_WIDTH] = RETIRED
        model._table, model._offsets, model._coarseness = table, made[1], made[2]
        model._stale = 1 - current

    def _threshold(self, tallies: "list[Tally]") -> int:
        """Return the distance that 1% of Gaussian readings pass."""
        width, count = len(self.precisions), 0
        for tally in tallies:
            for at in range(FIRST_LANE + width + CELL_COUNT, len(tally.cells), CELL_SIZE):
                count += tally.cells[at]
        # Means and deviations from few rows are rough. This factor is close to Student's allowance.
        count = max(count // (width * len(tallies)), 3)
        return min(1000 * (self.root * count // (count - 2)) ** 3 >> 42, _CLAMPED // width)

    def save(self, path: str) -> None:
        with LOCK:
            if self.model._stale:  # first, so that the two modules need not be in RAM together
                self.rebuild()
            borrow("save", "save", self.model, path)


def learner(model: "Model") -> Learner:
    """Return a model's learner. The statistics stay in the model's file until now."""
    with LOCK:
        return model._learner or borrow("start", "resume", model)


def learn_csv(model: "Model", *given: object) -> int:
    with LOCK:
        return borrow("csv", "learn_csv", learner(model), *given)


def new_model(model: "Model", features: object) -> "Model":
    with LOCK:
        return borrow("start", "begin", model, features)
