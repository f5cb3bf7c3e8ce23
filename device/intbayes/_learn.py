# Learning, a row at a time. It only keeps statistics: _rebuild.py makes a table of them when the
# next answer is wanted.
from array import array

from . import Model, _cells, _listed, _module, const
from ._borrow import borrow
from ._job import kernel_job

if False:
    from typing import Any, Callable

_LIST = const(0x14000000)
_MOST = const(1 << 26)  # see _cells.py


class Statistics:
    """What a model has learned. Each label has a record of (rows, cells, offsets or None).

    A record is replaced and never changed, so a failed or interrupted call cannot damage it.
    """

    def __init__(self, model: "Any") -> None:
        self.model = model
        self.records: list = []
        self.priors: "list | None" = None  # of the first labels, unless they follow the rows
        self.precisions = bytes((46,)) * model._width  # see `usable` in _quantize.py
        self.threshold: "int | None" = 0  # the model's, for as long as it is ours to set
        self.changed = False
        self.idle: "Any" = None  # see `_tools`
        viper = borrow("_viper")
        load = viper.plain if model.kernel == "bytecode" else viper.fastest
        self._add = load("_learn_kernel")["add"]

    def learn(self, x: "Any", label: "Any", half_life: "int | None" = None) -> None:
        mine, self.idle = self.idle, None  # a call that interrupts this one makes its own
        job, cells, work, box, run, add, model = mine = mine or self._tools()
        limit = _MOST if half_life is None else _limit(half_life)
        records = self.records
        try:
            index = model.labels.index(label)
            old = records[index]
            rows, cells[:], offsets = old
        except ValueError:
            index, old = len(records), None
            label = borrow("_refit").checked_label(label, index)
            rows, cells[:], offsets = 0, _cells.blank(model._width), None
        if x.__class__ is not list:
            x = list(x) if x.__class__ is array else _listed(x)
        box[0] = x
        if offsets or run():
            _convert_exactly(job, x, offsets)
        if add(cells, work, limit):
            offsets = borrow("_refit").add_the_rest(cells, work, x, offsets, limit)
        new = rows + 1, cells[:], offsets
        self.idle = mine
        # A scheduled callback can run at any branch, so there is none from a test to its stores.
        if old:
            records = self.records
            current = records[index] is old
            records[index] = (records[index], new)[current]
        else:
            current = self.records is records
            records = (self.records, records + [new])[current]
            model.labels.extend([label] * current)  # the last step that can run out of memory
            self.records = records
        model._stale, self.changed = new, True
        model._table[0] = -1  # every kernel now hands its readings to _inputs.py
        if not current:  # a callback has learned in the meantime
            self.learn(x, label, half_life)

    def weights(self, records: list) -> list:
        """Return each label's prior, on any scale. If they are fixed, a new one is average."""
        given = self.priors
        if not given:
            return [record[0] for record in records]
        average = sum(given) // (len(given) - given.count(0))
        return given + [average] * (len(records) - len(given))

    def _tools(self) -> tuple:
        """Return what `learn` works with: a job whose table is a copy of one label's cells."""
        model = self.model
        converter: "Any" = Model()
        converter.kernel, converter._blank_job = model.kernel, model._blank_job
        converter._width, converter._table = model._width, _cells.blank(model._width)
        job = kernel_job(converter, None, _LIST)
        job.whole, job.pieces = job.table, array("H", bytes(8))
        if model.kernel == "bytecode":
            job.run = self._declined
        else:
            job.box[1] = self._declined
        return job, job.table, job.work, job.box, job.run, self._add, model

    def _declined(self) -> int:
        return 1  # in place of the only row's label, which is 0


def _limit(half_life: "Any") -> int:
    if not isinstance(half_life, int) or not 2 <= half_life <= _MOST // 2:
        raise ValueError("half_life must be a whole number of rows, from 2 to %d" % (_MOST // 2))
    return 2 * half_life


def _convert_exactly(job: "Any", x: list, offsets: "Any") -> None:
    if len(x) != job.model._width:
        _module("_inputs").check_length(job.model, x)
    job.offsets = offsets
    for lane in borrow("_exact").convert(job, x, 0):
        job.work[lane] = 0


def statistics(model: "Any") -> Statistics:
    """Return a model's statistics, which stay in its file until now."""
    if not model._statistics:
        for name in "_refit", "_quantize", "_rebuild":
            borrow(name)  # their names stay in RAM, and need a block of 2 kB: claim it early
        found = Statistics(model)
        if model._origin:
            borrow("_section").read(found)
        model._statistics, model._origin = found, None
    return model._statistics


def learn(model: "Any") -> "Callable":
    return statistics(model).learn
