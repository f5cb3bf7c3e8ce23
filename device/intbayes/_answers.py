# Probabilities. `predict_proba` here makes the method of the same name, on first use.
from array import array

from . import const
from ._job import reader
from ._logs import row_starts
from ._method import finished

if False:
    from typing import Any, Callable

CERTAIN = const(32768)
MARGIN = const(23 << 20)  # in Q.20: a row further behind than this is under 1 in 2**16


def _halvings() -> array:
    # 2**(-i / 128) in Q1.14. The factor is 2**(-1 / 128) in Q.30.
    values = array("H", bytes(256))
    value = 1 << 30
    for at in range(128):
        values[at] = (value >> 15) + 1 >> 1
        value = value * 1067942999 >> 30
    return values


HALVINGS = _halvings()


def predict_proba(model: "Any") -> "Callable[[Any], list]":
    # This does what `method` does inline, and shuns builtins and attributes: each costs as much as
    # twenty terms of the kernel.
    idle: "Any" = None

    def plan(run: "Any", job: "Any") -> tuple:
        table = job.table
        rows = [(at, table[row + 1] >> 16) for at, row in enumerate(row_starts(table), table[3])]
        return run, job, job.work, rows, len(model.labels)

    def predict_proba(x: "Any") -> list:
        nonlocal idle
        mine, idle = idle, None
        mine = mine or plan(*reader(model, range(1 << 14), MARGIN))
        run, job, work, rows, labels = mine
        winner = run(x)
        if work[0] < 0:  # another job answered, or this one has a new table
            if work is not job.work:
                run, job, work, rows, labels = mine = plan(run, job)
            work = finished(job).work
        shares = [0] * labels
        others = 0
        bound = work[1]
        for at, label in rows:
            if label != winner and work[at] < bound:
                behind = work[at] - bound + MARGIN
                shift = work[0] + model._coarseness << 1
                if behind <= MARGIN - 1 >> shift:
                    # exp(-behind / 2) in Q1.14. 23637 / 2**28 turns Q.20 into 128ths of a halving.
                    steps = (behind << shift >> 10) * 23637 + (1 << 17) >> 18
                    more = (HALVINGS[steps & 127] >> (steps >> 7)) - shares[label]
                    if more > 0:  # in a mixture, a label's best row speaks for it
                        shares[label] += more
                        others += more
        rest = CERTAIN
        if others:
            while labels:
                labels -= 1
                shares[labels] = share = (shares[labels] << 15) // (others + (1 << 14))
                rest -= share
        shares[winner] = rest
        idle = mine
        return shares

    return predict_proba
