# Log scores, distance and "none of these". They are apart from _answers.py to save RAM.
# Each public function here makes the method of the same name, on first use.
from . import _Job
from ._job import attach, kernel_job
from ._logs import row_starts
from ._method import method

if False:
    from typing import Any, Callable

# Quicker than `getattr` with a default, and than finding a builtin.
_Job.alone, _Job.missing = None, ()  # type: ignore[attr-defined]
_length = len


def _score_alone(job: "Any", row: int) -> int:
    """Return one row's whole score in Q.20, however far behind it is. It may be a long int."""
    table, work = job.table, job.work
    alone = job.alone = job.alone or kernel_job(job.model)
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
    missing = len({table[lane] & 0xFFFF for lane in job.missing}) if job.missing else 0
    if missing == model._width:
        return None
    row, at = table[1], table[3]
    while work[at] != work[1]:  # find the row with the best score
        row += 2 + 2 * (table[row + 1] & 0xFFFF)
        at += 1
    total = work[1] - (table[row] >> 2 * work[0]) << 2 * (work[0] + model._coarseness)  # Q.20
    if table[2] < _length(table):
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
