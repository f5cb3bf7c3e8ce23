# Everything beyond the label: probabilities, log scores, distance and "none of these".
# Each public function here makes the method of the same name, on first use.
from array import array

from . import const
from ._job import attach, kernel_job, reader
from ._logs import row_starts
from ._method import finished, method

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


def _score_alone(job: "Any", row: int) -> int:
    """Return one row's whole score in Q.20, however far behind it is. It may be a long int."""
    table, work = job.table, job.work
    alone = job.alone = getattr(job, "alone", None) or kernel_job(job.model)
    if alone.table is not table or alone.work is not work or alone.row != row:
        attach(alone, table, work, row, row + 2 + 2 * (table[row + 1] & 0xFFFF))
        alone.row = row
    alone.run()
    return work[table[3]] << 2 * (work[0] + job.model._coarseness)


def scores(model: "Any") -> "Callable[[Any], list]":
    def finish(job: "Any", winner: int) -> list:
        lowest: list = [None] * len(model.labels)
        for row in row_starts(job.table):
            label = job.table[row + 1] >> 16
            score = _score_alone(job, row)
            lowest[label] = score if lowest[label] is None else min(score, lowest[label])
        best = lowest[winner]  # a score is -2 ln p, so Q.20 becomes 1024ths of a nat
        return [None if score is None else -(max(score - best, 0) >> 11) for score in lowest]

    return method(model, 0, finish)


def _distance(job: "Any", winner: int) -> "int | None":
    model, table, work = job.model, job.table, job.work
    missing = len({table[lane] & 0xFFFF for lane in getattr(job, "missing", ())})
    if missing == model._width:
        return None
    scores = list(work[table[3] :])
    best = work[1]
    row = row_starts(table)[scores.index(best)]
    total = best - (table[row] >> 2 * work[0]) << 2 * (work[0] + model._coarseness)  # Q.20
    if table[2] < len(table):
        total += _score_alone(job, table[2])
    # A missing reading counts as one deviation, which is what a present one averages.
    return ((total >> 10) + (missing << 10)) * 125 // (model._width << 7)


def distance(model: "Any") -> "Callable[[Any], int | None]":
    return method(model, 0, _distance)


def classify(model: "Any") -> "Callable[[Any], Any]":
    def finish(job: "Any", winner: int) -> "Any":
        found = _distance(job, winner)
        return None if found is None or found > model.threshold else model.labels[winner]

    return method(model, 0, finish)
