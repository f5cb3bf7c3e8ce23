# A job is everything one kernel call needs, packed so that the call takes a single argument.
# `job.run` is machine code bound to that argument, so calling it runs no bytecode at all.
from array import array
from struct import pack_into, unpack

from . import _Job, _module, _predictor, const

if False:
    from typing import Any, Callable

# The job's words. Native kernels also get addresses of two words each: the box's at 0, the
# table's at 2 and the work area's at 4. Their own constants are 12 to 15.
_KIND = const(6)  # how the readings are stored (see _inputs.py), or 0 if the lanes are filled
_FIRST = const(7)  # the rows to score are table[first:end]
_END = const(8)
_SCORES = const(9)  # where in the work area their scores go
_MARGIN = const(10)  # rows within this of the best are scored to the end
_GUESS = const(11)  # the first pass's bound: below 2**29, or else the full 2**30 - 1
_ARRAY_KIND = const(16)  # the kind that the next array is likely to be; the kernel checks

_HEADER = const(6)
_LIST = const(0x14000000)
_FLOAT_ARRAY = const(0x0C660000)


def kernel_job(model: "Any", x: "Any" = None, kind: int = 0, margin: int = 0) -> "Any":
    """Return a job whose `run` is one call of the kernel."""
    job: "Any" = _Job()
    job.model = model
    job.words = words = array("i", model._blank_job)
    words[_KIND] = kind
    words[_MARGIN] = margin
    job.run = getattr(job, model.kernel)
    job.box = [x]
    if model.kernel != "bytecode":
        job.box = array("O", (x, job.rescue))
        rebind(job.run, words, model.kernel == "xtensa")
    elif kind:
        job.run = job.rescue
    attach(job, model._table)
    return job


def rebind(method: "Any", words: array, by_address: bool) -> None:
    """Make a bound method of machine code get `words` in place of its `self`."""
    from uctypes import addressof, bytearray_at

    # A bound method is three pointers, the last being its `self`. Python has no other way to bind
    # an array, and reaching one through an instance costs as much as twenty terms.
    pointer = bytes(array("O", (method,)))
    size = len(pointer)
    tail = bytearray_at(unpack("P", pointer)[0] + 2 * size, 2 * size)
    if by_address:  # quickest for assembly; the block's fourth word then keeps the array alive
        pack_into("OO", tail, 0, addressof(words), words)
    else:
        pack_into("O", tail, 0, words)


def attach(job: "Any", table: array, work: "Any" = None, first: int = 0, end: int = 0) -> None:
    """Make the job score table[first:end] from now on: by default, every ranked row."""
    job.table = table
    # Word 0 gets the level and word 1 the final bound. Lanes and scores follow.
    job.work = work = work or array("i", bytes(4 * table[4]))
    words = job.words
    words[_FIRST] = first or table[1]
    words[_END] = end or table[2]
    words[_SCORES] = table[3]
    guess = table[5] + words[_MARGIN]
    words[_GUESS] = 0x3FFFFFFF if guess >> 29 else guess
    if job.model.kernel != "bytecode":
        from uctypes import addressof

        if job.model.kernel == "xtensa":
            for i in _FIRST, _END, _SCORES:
                words[i] = addressof(work if i == _SCORES else table) + 4 * (words[i] - _HEADER)
        # Last: until now a handler's call finds the old table, which turns every input away.
        pack_into("<3Q", words, 0, addressof(job.box), addressof(table), addressof(work))


def new_job(model: "Any", x: "Any", kind: int, margin: int) -> "Any":
    """Return a job whose `run` does all that this model needs."""
    job = kernel_job(model, x, kind, margin)
    if model._projection:
        _module("_project").extend(job)
    return job


def reader(model: "Any", answers: "Any", margin: int = 0) -> "tuple[Callable[[Any], Any], Any]":
    """Return a function from readings to the winning label's item of `answers`, and its job."""
    job = new_job(model, None, _LIST, margin)
    job.words[_ARRAY_KIND] = _FLOAT_ARRAY
    return _predictor(job.box, job.words, job.run, answers), job
