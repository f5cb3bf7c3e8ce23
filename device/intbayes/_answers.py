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

_RUN = const(0)  # the parts of a plan
_JOB = const(1)
_WORK = const(2)
_ROWS = const(3)  # where each row's score is, and its label
_ZEROS = const(4)
_FIRST = const(5)  # the scores are work[first:end]
_END = const(6)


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
    # This does what `method` does inline. It shuns builtins and attributes, and has few enough
    # names for its frame to stay off the heap: each of those costs as much as twenty terms.
    idle: "Any" = None

    def plan(old: "Any" = None) -> tuple:
        run, job = old[:2] if old else reader(model, range(1 << 14), MARGIN)
        table = job.table
        rows = [(at, table[row + 1] >> 16) for at, row in enumerate(row_starts(table), table[3])]
        return run, job, job.work, rows, [0] * len(model.labels), table[3], table[4]

    def predict_proba(x: "Any") -> list:
        nonlocal idle
        mine, idle = idle, None
        mine = mine or plan()
        x = mine[_RUN](x)  # from here on, the winner
        work = mine[_WORK]
        if work[0] < 0:  # another job answered, or this one has a new table
            if work is not mine[_JOB].work:
                mine = plan(mine)
            work = finished(mine[_JOB]).work
        at = mine[_FIRST]
        close = 0
        while at < mine[_END]:
            close += work[at] < work[1]
            at += 1
        if close > 1:
            work = _shared_out(mine, work, x)
        else:
            work = mine[_ZEROS] * 1  # the quickest copy
            work[x] = CERTAIN
        idle = mine
        return work

    return predict_proba


def _shared_out(plan: tuple, work: array, winner: int) -> list:
    shares = plan[_ZEROS] * 1
    shift = work[0] + plan[_JOB].model._coarseness << 1
    best = work[1] - MARGIN
    total = 1 << 14  # the winner's weight
    for at, label in plan[_ROWS]:
        behind = work[at] - best
        if label != winner and behind <= MARGIN - 1 >> shift:
            # exp(-behind / 2) in Q1.14. 23637 / 2**28 turns Q.20 into 128ths of a halving.
            steps = (behind << shift >> 10) * 23637 + (1 << 17) >> 18
            more = (HALVINGS[steps & 127] >> (steps >> 7)) - shares[label]
            if more > 0:  # in a mixture, a label's best row speaks for it
                shares[label] += more
                total += more
    rest = CERTAIN
    label = 0
    for more in shares:
        if more:
            shares[label] = more = (more << 15) // total
            rest -= more
        label += 1
    shares[winner] = rest
    return shares
