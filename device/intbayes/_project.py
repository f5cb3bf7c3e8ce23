# Puts a projection between the kernel's two steps, for LDA and QDA. Other models never load this.
from array import array

from . import _Job, _module, const

if False:
    from typing import Any, Callable

_FIRST_LANE = const(6)
_KIND = const(6)
_MARGIN = const(10)
_BIAS = const(1 << 29)
CONVERTED = const(1 << 13)  # the empty row's label, as project.S expects
_EMPTY_ROW = (0, CONVERTED << 16 | 1, _FIRST_LANE << 5 | 31, 0)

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


def _load(model: "Any") -> "tuple[Callable, str]":
    reason = ""
    if model.kernel != "bytecode":
        try:
            work = array("i", (0x2345678F, 0x1ABCDEF1, 0))
            projection = array("i", (2, 1, 2, 0x18000000, 0x2ABCDEF1, 0x14567891))
            if model.kernel == "viper":
                run = _module("_project_kernel", False).run
                run(projection, work)
            else:
                run = _Job.project = _module("_project_xtensa", False).run  # type: ignore
                idle = _module("_job", False).kernel_job(model)
                _only_convert(idle)
                _assembly_chain(idle, idle, projection, work)()
            if work[2] == 0x1A174A90:
                return run, ""
            reason = "it failed its known-answer check"
        except (ImportError, MemoryError, SyntaxError, ValueError) as error:
            reason = "%s: %s" % (type(error).__name__, error)
    return _module("_viper").plain("_project_kernel")["run"], reason


def predict(model: "Any") -> "Callable[[Any], Any]":
    if model.kernel not in _kernels:
        _kernels[model.kernel] = _load(model)
    reason = _kernels[model.kernel][1]
    labels = model.labels
    if not reason:
        return _module("_job", False).reader(model, labels)[0]
    model.kernel_reason += "; the projection runs as bytecode (%s)" % reason
    # A scheduled callback can interrupt bytecode, and must then not share the work area.
    return _module("_method").method(model, 0, lambda job, winner: labels[winner])


def extend(job: "Any") -> None:
    """Make `job.run` convert the readings, if it has any, then project, then score."""
    model, work = job.model, job.work
    project, reason = _kernels[model.kernel]
    if model.kernel == "bytecode":
        if not job.words[_KIND]:  # or else its spare does all the work
            job.run = _chain(int, project, job.run, model._projection, work)  # int() does nothing
        return
    jobs = _module("_job", False)
    # The kernel knows the scorer's parts only by their addresses, so the job keeps it alive.
    job.scorer = scorer = jobs.kernel_job(model, None, 0, job.words[_MARGIN])
    jobs.attach(scorer, job.table, work)
    _only_convert(job)
    if model.kernel == "xtensa" and not reason:
        job.run = _assembly_chain(job, scorer, model._projection, work)
    else:
        job.run = _chain(job.run, project, scorer.run, model._projection, work)


def _only_convert(job: "Any") -> None:
    """A native kernel always scores something, so give it the lanes and an empty row."""
    table = job.table
    job.lanes = lanes = table[: table[1]] + array("i", _EMPTY_ROW)
    _module("_job", False).attach(job, lanes, job.work, table[1], len(lanes))
    job.table = table


def _assembly_chain(converter: "Any", scorer: "Any", projection: array, work: array) -> "Any":
    from machine import mem32
    from uctypes import addressof

    # An assembly function is its type, its number of arguments, and the address of its code.
    code = mem32[mem32[addressof(array("O", (_Job.xtensa,)))] + 8]  # type: ignore[attr-defined]
    plan = [addressof(part) for part in (converter.words, scorer.words, work, projection)]
    run = converter.project
    plan += plan[3] + 4 * len(projection) - 8, plan[2] + 4 * projection[0]
    words = array("I", [code] + plan)  # as project.S lays it out
    _module("_job", False).rebind(run, words, True)
    return run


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
