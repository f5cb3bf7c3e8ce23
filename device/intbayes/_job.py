# A job is everything one kernel call needs, packed so that the call takes a single argument.
#
# The kernel is installed as a method of Job. `job.run` is thus a bound method of machine code,
# and calling it runs no bytecode at all. _kernel.py lists the words of a job.
from array import array

from . import _module, const

if False:
    from typing import Any, Callable

_KIND = const(6)
_FIRST = const(7)
_END = const(8)
_SCORES = const(9)
_MARGIN = const(10)
_HEADER = const(5)
_LIST = const(0x14000000)  # two kinds, as _inputs.py spells them out
_FLOAT_ARRAY = const(0x0C660000)


class Job(array):
    kernels: dict = {}  # what _choose.py found, by the name asked for
    kinds: "Any" = None  # the kind to expect of each type of input, if the input varies
    known: "Any" = None  # the last input whose typecode _inputs.py looked up
    spare: "Any" = None  # the job in which _exact.py does this one's work
    alone: "Any" = None  # the job in which _answers.py scores single rows
    missing: tuple = ()  # the lanes that this job's table leaves out

    def start(self, model: "Any", x: "Any", kind: int, margin: int) -> None:
        self.model = model
        self.words = words = memoryview(self)
        words[_KIND] = kind
        words[_MARGIN] = margin
        self.run: "Callable[[], int]" = getattr(self, model.kernel)
        self.box: "Any" = [x]
        if model.kernel != "bytecode":
            self.box = array("O", (x, self.rescue))
        elif kind:
            self.run = self.rescue
        self.attach(model._table)

    def attach(self, table: array, work: "Any" = None, first: int = 0, end: int = 0) -> None:
        """Score table[first:end] from now on: by default, every ranked row."""
        self.table = table
        self.work = work = work or array("i", bytes(4 * table[4]))
        words = self.words
        words[_FIRST] = first or table[1]
        words[_END] = end or table[2]
        words[_SCORES] = table[3]
        if self.model.kernel != "bytecode":
            from struct import pack_into

            from uctypes import addressof

            pack_into("<3Q", words, 0, addressof(self.box), addressof(table), addressof(work))
            if self.model.kernel == "xtensa":
                for i in _FIRST, _END, _SCORES:
                    words[i] = words[4 if i == _SCORES else 2] + 4 * (words[i] - _HEADER)

    def rescue(self) -> int:
        x = self.box[0]  # first, before a scheduled callback can put its own readings there
        return _module("_inputs").rescue(self, x)


def new_job(
    model: "Any", x: "Any" = None, kind: int = 0, margin: int = 0, whole: bool = True
) -> Job:
    """Return a job that reads `x`, stored as `kind`. With kind 0 the caller fills the lanes.

    A job that is not `whole` only scores: it leaves out the model's projection.
    """
    job = Job("i", model._blank_job)
    job.start(model, x, kind, margin)
    if whole and model._projection:
        _module("_project").extend(job, kind)
    return job


def reader(model: "Any", answers: "Any", margin: int = 0) -> "tuple[Callable[[Any], Any], Job]":
    """Return a function from readings to the winning label's item of `answers`, and its job."""
    job = new_job(model, None, _LIST, margin)
    box, words, run = job.box, job.words, job.run
    job.kinds = {list: _LIST, array: _FLOAT_ARRAY}

    # A fifth closed-over name would send every call to the heap, so the rest are defaults.
    def predict(x: "Any", kind_of: "Any" = job.kinds.get, type: "Any" = type) -> "Any":
        if not (kind := kind_of(type(x))):
            x = list(x) if type(x) is tuple else _module("_inputs").as_list(x)
            kind = _LIST
        # No branch from here on, so no scheduled callback can come between the stores.
        box[0] = x
        words[_KIND] = kind
        return answers[run()]

    return predict, job
