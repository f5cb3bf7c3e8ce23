# Checks readings, tells the kernels how they are stored, and takes over when a kernel gives up.
from array import array
from struct import calcsize

from . import _module, const
from ._job import attach, new_job

if False:
    from typing import Any, Callable

# A kind is: flags | bytes per item << 24 | typecode << 16 | the sign bit of a narrow int.
_FLOATS = const(1 << 27)
_OBJECTS = const(1 << 28)
_LIST = const(_OBJECTS | 4 << 24)
_BYTEARRAY = const(1 << 24 | 1 << 16)
_UNREADABLE = const(255 << 16)  # matches no array's typecode
_KIND = const(6)
_ARRAY_KIND = const(16)


def as_list(x: "Any") -> list:
    if hasattr(x, "tolist"):  # NumPy and ulab
        x = x.tolist()
    if not isinstance(x, (list, tuple, array, bytes, bytearray, memoryview)):
        raise TypeError("readings must be a list, tuple or array, not " + type(x).__name__)
    return list(x)


def kind_of(x: "Any") -> int:
    if type(x) is list:
        return _LIST
    if type(x) is bytearray:
        return _BYTEARRAY
    if type(x) is array:
        code = repr(x[:0])[7]  # MicroPython's arrays tell their typecode in no other way
        if code not in "bBhHiIlLqQfd":
            raise TypeError("an array of typecode '%s' holds no readings" % code)
        size = calcsize(code)
        if code in "bBhHilf" and size <= 4:
            sign = 1 << 8 * size - 1 if code in "bh" else 0
            return (_FLOATS if code == "f" else 0) | size << 24 | ord(code) << 16 | sign
    return _UNREADABLE


def check_length(model: "Any", x: "Any") -> None:
    if len(x) != model._width:
        raise ValueError("expected %d readings, got %d" % (model._width, len(x)))


def bind(model: "Any") -> "Callable[[Any], Callable[[], int]]":
    def bind(buffer: "Any") -> "Callable[[], int]":
        check_length(model, as_list(buffer))
        kind = kind_of(buffer)
        job = new_job(model, buffer, kind, 0)
        job.known = buffer, kind
        if kind == _UNREADABLE or model.kernel == "bytecode" or model._offsets:
            job.spare = _module("_exact").new_spare(job)  # now, so that no call allocates
            return job.rescue
        return job.run

    return bind


def follow(job: "Any", table: array) -> None:
    """Move a job to the table that learning has made."""
    old = job.table, job.work  # kept alive for as long as the job has their addresses
    old[1][0] = -1  # tells `predict_proba`
    attach(job, table)


def rescue(job: "Any", x: "Any") -> int:
    """Answer for a kernel that could not: put the job right and retry, or convert exactly."""
    model = job.model
    check_length(model, x)
    if model._stale:
        _module("_borrow").borrow("_rebuild").rebuild(model)
    retry = job.table is not model._table
    if retry:
        follow(job, model._table)
    known = getattr(job, "known", None)  # looking up a typecode allocates
    if not known or known[0] is not x:
        known = job.known = x, kind_of(x)
    kind = known[1]
    retry = retry or job.words[_KIND] != kind
    if type(x) is array:
        job.words[_ARRAY_KIND] = kind
    if retry and kind != _UNREADABLE and model.kernel != "bytecode":
        job.box[0] = x
        job.words[_KIND] = kind
        return job.run()
    return _module("_exact").answer(job, x, kind & _FLOATS)
