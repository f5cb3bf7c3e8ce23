# Picks the fastest kernel that loads here and gives known answers.
import sys
from array import array
from struct import pack, unpack

from . import _Job, _kernels, _module, const

if False:
    from typing import Any

# The native kernels read lists and arrays in place, as laid out in .mpy version 6.3.
_MPY_VERSION = const(6 | 3 << 8)
_JOB_SIZE = const(68)
XTENSA_CONSTANTS = 0x7F7FFFFE, 0xFF000000, 0x20000000  # RETAG, INFINITY and BIAS in kernel.S


def start(model: "Any", kernel: "str | None") -> "Any":
    """Give a model that has its table a kernel and `predict`, and return it."""
    model.kernel, model.kernel_reason, model._blank_job = choose(kernel)
    if model._projection:
        model.predict = _module("_project").predict(model)
    else:
        model.predict = _module("_job", False).reader(model, model.labels)[0]
    return model


def choose(wanted: "str | None") -> "tuple[str, str, bytes]":
    """Return a kernel's name, the reason for it, and a job filled with its constants."""
    if wanted not in (None, "xtensa", "viper", "bytecode"):
        raise ValueError("kernel must be 'xtensa', 'viper' or 'bytecode'")
    name = wanted or ("xtensa" if sys.platform == "esp8266" else "viper")
    if name not in _kernels:
        _kernels[name] = _install(name)
    blank = _kernels[name]
    if isinstance(blank, bytes):
        return name, "asked for" if wanted else "the fastest here", blank
    if wanted:
        raise ValueError("no %s kernel: %s" % (name, blank))
    return "bytecode", "no %s kernel: %s" % (name, blank), choose("bytecode")[2]


def _install(name: str) -> "bytes | str":
    """Make the kernel a method of jobs and return its blank job, or say what went wrong."""
    if name == "bytecode":
        setattr(_Job, name, _module("_kernel").run)
        return bytes(_JOB_SIZE)
    if getattr(sys.implementation, "_mpy", 0) & 0x3FF != _MPY_VERSION:
        return "it needs a MicroPython with .mpy version 6.3, as 1.23 to 1.29 have"
    if name == "xtensa" and sys.platform != "esp8266":
        return "it needs an ESP8266"
    if not _methods_as_expected():
        return "this firmware lays out its objects differently"
    try:
        setattr(_Job, name, _module("_kernel_" + name, False).run)
    except MemoryError as error:
        return "no room for its machine code (%s)" % error
    except (ImportError, SyntaxError, ValueError) as error:
        return "this firmware cannot load it (%s)" % error
    constants = _viper_constants() if name == "viper" else _xtensa_constants()
    blank = bytes(48) + pack("<4I", *constants) + bytes(4)
    return blank if _Probe(name, blank).passes() else "it failed its known-answer check"


def _pointer(value: "Any") -> bytes:
    return bytes(array("O", (value,)))


def _methods_as_expected() -> bool:
    from uctypes import bytes_at

    probe = _Probe("", b"")
    method = probe.rescue
    expected = _pointer(type(method)) + _pointer(_Probe.rescue) + _pointer(probe)
    return bytes_at(unpack("P", _pointer(method))[0], len(expected)) == expected


def _viper_constants() -> tuple:
    float_type = _pointer(float)
    doubles = int(float(0x1000001)) & 1
    return 8 * len(float_type) - 32, unpack("<I", float_type[:4])[0], doubles, 0


def _xtensa_constants() -> tuple:
    from machine import mem32

    # A type lists its C functions from byte 20. Byte 10 numbers the one that calls, from 1.
    method_type = unpack("<I", _pointer(type(_Probe("", b"").rescue)))[0]
    call = mem32[method_type + 16 + 4 * (mem32[method_type + 8] >> 16 & 255)]
    return (call,) + XTENSA_CONSTANTS


class _Probe:
    """A model of two readings and two classes, and answers that bytecode gives for it."""

    _projection = None

    def __init__(self, kernel: str, blank_job: bytes) -> None:
        self.kernel, self._blank_job = kernel, blank_job
        lanes = 0x760000, 0x820001  # points 10 and -2
        row0 = 0, 2, 0x2F0000C0, 0x20000400, 0x3ABC00E1, 0x1FFFF000
        row1 = 0x48000, 0x10002, 0x210000C2, 0x1FFFE000, 0x200000E3, 0x20001000
        self._table = array("i", (2, 8, 20, 8, 10, 1 << 24) + lanes + row0 + row1)

    def rescue(self) -> int:
        return 7

    def passes(self) -> bool:
        # Viper leaves floats that live in the pointer itself, as on ESP8266, to _exact.py.
        reads_floats = self.kernel == "xtensa" or _pointer(0.5)[0] & 3 == 0
        kernel_job = _module("_job", False).kernel_job
        for x, kind, expected in (
            (array("f", (1.5, -16000)), 0x0C660000, (0, 0, 143312, 2123464)),
            (array("h", (-900, 20000)), 0x02688000, (1, 2, 0x3FFFFFFF, 866496724)),
            ([-7.0 if reads_floats else -7, 15000], 0x14000000, (1, 0, 49152256, 312820)),
            ([1, None], 0x14000000, (7, 0, 0, 0)),
        ):
            job = kernel_job(self, x, kind, 1 << 27)
            job.box[1] = self.rescue
            if (job.run(), job.work[0], job.work[8], job.work[9]) != expected:
                return False
        return True
