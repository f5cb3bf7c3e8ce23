"""Learning for LDA. Its projection stays as it is, so a row of the table is only a mean."""

import sys
from array import array
from struct import pack

from .._parts import LOCK, part, unload
from ..kernels.layout import (
    HALF,
    LANE_MASK,
    LANE_SHIFT,
    LEARNED,
    MAX_LABELS,
    MEANS_HEADER,
    RATIO_BITS,
    RETIRED,
    ROW_CONSTANT,
    ROW_SHAPE,
    ROW_TERMS,
    SHIFT_MASK,
    TABLE_ROWS,
    TABLE_SCORES_END,
    TABLE_WATCHED,
    TABLE_WIDTH,
    TAG_MEANS,
    TERM_MEAN,
    TERM_RULE,
    TERM_SIZE,
)
from ..kernels.rows import row_after
from .half_life import limit_of
from .used import used_positions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._model import Model
    from ..kernels.records import Label, Words
    from .write import Section


class Means:
    """A model's learner, which resume.py makes. Its table has no watched row."""

    def __init__(self, model: "Model", counts: "list[int]", changes: int) -> None:
        self.model, self.changes = model, changes
        self.counts = counts  # the rows behind each row of the table, at most MAX_COUNT
        # By row, what division has left over: each sum is exactly count * mean + rest.
        self.rests: dict[int, Words] = {}
        self.others: list[tuple[bytes, bytes]] = []  # sections of its file that only the host reads
        self.waiting: list[tuple[Words, Label, int]] = []
        self.busy = False
        self.twin: Means | None = None  # takes the rows during `learn_csv`

    def learn(self, x: object, label: "Label", half_life: "int | None") -> None:
        with LOCK:
            self.take(*self.checked(x, label, half_life))

    def checked(self, x: object, label: "Label", half_life: object) -> "tuple[Words, Label, int]":
        limit, labels = limit_of(half_life), self.model.labels
        if hasattr(label, "item"):
            label = label.item()
        if label not in labels:
            if isinstance(label, str):
                label.encode()
            elif not isinstance(label, (int, float, bool)) or str(label)[-3:] in ("inf", "nan"):
                raise TypeError("a label must be text or a finite number, not %r" % (label,))
            if len(labels) + len(self.waiting) >= MAX_LABELS:
                raise ValueError("a model holds at most %d labels" % MAX_LABELS)
        return _lanes(self.model, x), label, limit

    def take(self, lanes: "Words", label: "Label", limit: int) -> None:
        """A handler's row waits for the one that it has interrupted."""
        self.waiting.append((lanes, label, limit))
        self.catch_up()

    def catch_up(self) -> None:
        while self.waiting and not self.busy:
            self.busy = True
            try:
                while self.waiting:
                    row = self.waiting.pop(0)
                    self._add(*row)
                    if self.twin:
                        self.twin.take(*row)
            finally:
                self.busy = False

    def _add(self, lanes: "Words", label: "Label", limit: int) -> None:
        model, labels = self.model, self.model.labels
        old = table = model._table
        first = table[TABLE_ROWS]
        size = row_after(table, first) - first
        new = label not in labels
        if new:
            number, count = len(self.counts), 0
            table = _with_row(table, size, len(labels))
        else:
            owner = labels.index(label)
            mine = [
                number
                for number in range(len(self.counts))
                if table[first + number * size + ROW_SHAPE] >> HALF == owner
            ]
            if not mine:  # its prior is 0
                return
            number = mine[0]
            if len(mine) > 1:  # a class of several parts: the nearest moves
                number = min(mine, key=lambda at: _squares(old, first + at * size, lanes))
            count = self.counts[number]
            if model._saving:  # which must write the same words that it hashes
                table = table[:]
        start = first + number * size
        row = table[start : start + size]
        rests = self.rests.get(number) if count < limit else None
        rests = rests[:] if rests else array("i", bytes(2 * size))
        count = (count if count < limit else limit >> 1) + 1
        for at in range(ROW_TERMS, size, TERM_SIZE):
            rule = row[at + TERM_RULE]
            step = 1 << (rule & SHIFT_MASK)
            # As in quantize.py, a mean is stored lower by what the kernel rounds away.
            lane = max(
                lanes[rule >> LANE_SHIFT & LANE_MASK]
                - ((step << 14) // (rule >> HALF) + step >> 1),
                0,
            )
            move, rests[at >> 1] = divmod(rests[at >> 1] + lane - row[at + TERM_MEAN], count)
            row[at + TERM_MEAN] += move
        counts = self.counts[:]
        counts[number : number + 1] = [count]
        width = model._width if table is old else RETIRED
        # No branch among the stores, so no handler can see them half done.
        self.rests[number] = rests
        labels.extend([label] * new)  # the last step that allocates
        table[start : start + size] = row
        model._table, self.counts, old[TABLE_WIDTH] = table, counts, width
        self.changes += 1

    def section(self, labels: int) -> "Section":
        """`labels` is how many the model had when its table was taken for saving."""
        counts, later = self.counts, len(self.model.labels) - labels
        data = pack(MEANS_HEADER, LEARNED * bool(self.changes), 1 << RATIO_BITS)
        data += bytes(array("I", counts[: len(counts) - later]))
        return TAG_MEANS, len(data), (data,)

    def save(self, path: str) -> None:
        part("_calls.save").save(self.model, path)
        if sys.platform == "esp8266":  # whose heap has no room to keep it
            unload("_calls.save")


def _lanes(model: "Model", x: object) -> "Words":
    """Return a work area in which the readings have been projected."""
    plans = part("_calls.plans")
    try:
        if not isinstance(x, dict):
            x = plans.checked(x, model._width)
        if isinstance(x, dict) or not model._features and model._fills:
            x = part("_calls.names").row(model, x)
        used = [x[at] for at in used_positions(model._table)]  # type: ignore[index]
        if plans.has_gaps(used) or float("inf") in used or float("-inf") in used:
            raise ValueError(
                "a model of kind 'lda' cannot learn from a missing or infinite reading"
            )
        while True:
            table = model._table
            try:
                return plans.Route(model, "check", True).once(x)[1]
            except ValueError:
                if table is model._table:  # or else a handler has added a label meanwhile
                    raise
    finally:
        plans.leave(False)  # the next lesson will need it


def _with_row(table: "Words", size: int, label: int) -> "Words":
    """Return a copy with a row for a new label, whose prior is typical of the others."""
    first = table[TABLE_ROWS]
    row = table[first : first + size]
    constants = [table[at + ROW_CONSTANT] for at in range(first, len(table), size)]
    row[ROW_CONSTANT] = sum(constants) // len(constants)
    row[ROW_SHAPE] = label << HALF | (size - ROW_TERMS) // TERM_SIZE
    table = table + row  # type: ignore[operator]
    table[TABLE_WATCHED] += size
    table[TABLE_SCORES_END] += 1
    return table


def _squares(table: "Words", row: int, lanes: "Words") -> int:
    total = 0
    for at in range(row + ROW_TERMS, row_after(table, row), TERM_SIZE):
        rule = table[at + TERM_RULE]
        u = lanes[rule >> LANE_SHIFT & LANE_MASK] - table[at + TERM_MEAN] >> (rule & SHIFT_MASK)
        total += (u * (rule >> HALF)) ** 2
    return total


def learner(model: "Model") -> Means:
    with LOCK:
        return model._learner or part("_calls.resume").resume(model)  # type: ignore[return-value]


def learn_csv(model: "Model", *given: object) -> int:
    with LOCK:
        found = learner(model)
        reader = part("_calls.plans", "_calls.learn", "_calls.csv")
        return part("_calls.means_csv").learn_csv(reader, found, *given)
