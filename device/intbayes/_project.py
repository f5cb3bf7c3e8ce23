# Puts a projection between the kernel's two steps, for LDA and QDA. Other models never load this.
from array import array

from . import _module, const

if False:
    from typing import Any, Callable

_FIRST_LANE = const(6)
_KIND = const(6)
_MARGIN = const(10)
_BIAS = const(1 << 29)
_EMPTY_ROW = (0, 1, _FIRST_LANE << 5 | 31, 0)

_kernels: dict = {}  # by the model's kernel: a function, and why it is bytecode if it had to be


def fits(projection: array, table: array) -> bool:
    """Say whether a projection stays within the table's lanes, and its sums within 0..2**30."""
    if len(projection) < 5 or projection[0] != table[1] or projection[1] != table[3] - table[1]:
        return False
    at = 2
    for _ in range(projection[1]):
        if at + 2 >= len(projection):
            return False
        source, count = projection[at] >> 16, projection[at] & 0xFFFF
        end = at + 2 + count
        if not _FIRST_LANE <= source < source + count <= table[1] or end > len(projection):
            return False
        low = high = projection[at + 1]
        for weight_at in range(at + 2, end):
            weight = projection[weight_at] - _BIAS
            low += 2 * min(weight, 0) - 3
            high += 2 * max(weight, 0)
        if low < 0 or high > 0x3FFFFFFF:
            return False
        at = end
    return at == len(projection)


def _load(name: str) -> "tuple[Callable, str]":
    reason = ""
    if name != "bytecode":
        try:
            run = _module("_project_kernel" if name == "viper" else "_project_xtensa", False).run
            work = array("i", (0x2345678F, 0x1ABCDEF1, 0))
            run(array("i", (2, 1, 2, 0x18000000, 0x2ABCDEF1, 0x14567891)), work)
            if work[2] == 0x1A174A90:
                return run, ""
            reason = "it failed its known-answer check"
        except (ImportError, MemoryError, SyntaxError, ValueError) as error:
            reason = "%s: %s" % (type(error).__name__, error)
    return _module("_viper").plain("_project_kernel")["run"], reason


def predict(model: "Any") -> "Callable[[Any], Any]":
    if model.kernel not in _kernels:
        _kernels[model.kernel] = _load(model.kernel)
    reason = _kernels[model.kernel][1]
    labels = model.labels
    if not reason:
        return _module("_job", False).reader(model, labels)[0]
    model.kernel_reason += "; the projection runs as bytecode (%s)" % reason
    # A scheduled callback can interrupt bytecode, and must then not share the work area.
    return _module("_method").method(model, 0, lambda job, winner: labels[winner])


def extend(job: "Any") -> None:
    """Make `job.run` convert the readings, if it has any, then project, then score."""
    model, table, work = job.model, job.table, job.work
    convert: "Any" = int  # a call that does nothing
    score = job.run
    if job.words[_KIND]:
        if model.kernel == "bytecode":
            return  # its spare does all the work
        jobs = _module("_job", False)
        convert = job.run
        scorer = jobs.kernel_job(model, None, 0, job.words[_MARGIN])
        jobs.attach(scorer, table, work)
        score = scorer.run
        # The kernel always scores something, so give it the lanes and a row that costs nothing.
        first = table[1]
        lanes = table[:first] + array("i", _EMPTY_ROW)
        jobs.attach(job, lanes, work, first, len(lanes))
        # The kernel knows these only by their addresses, which would not keep them alive.
        job.table, job.parts = table, (lanes, scorer)
    job.run = _chain(convert, _kernels[model.kernel][0], score, model._projection, work)


def _chain(convert: "Any", project: "Any", score: "Any", projection: array, work: array) -> "Any":
    def run() -> int:
        # No branch until the score is in, so no scheduled callback can come between the steps.
        answer = convert()
        level = work[0]
        project(projection, work)
        winner = score()
        if level < 0:  # the readings were unusual, and _exact.py has answered
            work[0] = level
            return answer
        return winner

    return run
