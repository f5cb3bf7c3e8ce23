# Leaves missing readings out of a model, so that the same kernel can score the rest.
from . import const
from ._job import attach, kernel_job
from ._logs import constant_as_log, log2_spread, row_starts, set_constants

if False:
    from array import array
    from typing import Any

_MARGIN = const(10)  # see _job.py
_LIST = const(0x14000000)


def table_without(model: "Any", lanes: tuple, whole: "Any" = None) -> "array":
    """Return a copy of the table in which these lanes add nothing, not even to the constants."""
    if model._projection:
        raise ValueError("a model of kind '%s' cannot skip a missing reading" % model.kind)
    table = (whole or model._table)[:]
    rows = row_starts(table)
    coarseness = model._coarseness
    logs = [
        constant_as_log(table[row], coarseness) - log2_spread(table, row, lanes) for row in rows
    ]
    set_constants(table, rows, logs, coarseness)
    at = table[1]
    while at < len(table):  # the watched row too
        next_row = at + 2 + 2 * (table[at + 1] & 0xFFFF)
        for term in range(at + 2, next_row, 2):
            if table[term] >> 5 & 2047 in lanes:
                table[term] = table[term] & 0xFFFF | 31  # w = 0, and a shift that drops no row
        at = next_row
    return table


class _Repeat:
    """A native job for lists that lack the same readings each time, as after a sensor dies."""

    def __init__(self, spare: "Any") -> None:
        self.job = job = kernel_job(spare.model, None, _LIST, spare.words[_MARGIN])
        attach(job, spare.table, spare.work)
        job.box[1] = self._declined
        self.positions = [spare.table[lane] & 0xFFFF for lane in spare.missing]

    def _declined(self) -> int:
        return -1


def again(spare: "Any", x: "Any") -> int:
    """Return the winner if `x` is a list with the same gaps as the last readings, or else -1."""
    if x.__class__ is not list or spare.offsets or spare.model.kernel == "bytecode":
        return -1
    repeat = spare.repeat
    if not repeat or repeat.job.table is not spare.table:
        repeat = spare.repeat = _Repeat(spare)
    filled = x * 1
    for at in repeat.positions:
        if x[at] is not None and x[at] == x[at]:
            return -1
        filled[at] = 0
    repeat.job.box[0] = filled
    return repeat.job.run()
