"""Makes a model, from a file or empty, with the fastest kernels that this Python can run."""

import sys
from io import BytesIO

from ._machine import ARCH, MPY, TARGET, blank_plan, blank_table, contest, refusal, types, work_area
from ._model import Model, rescue
from ._parts import part
from ._read import read_into
from .kernels.layout import TABLE_ROWS, TABLE_WATCHED
from .kernels.records import Plan, Step

_MPY_VERSION = 6 | 3 << 8  # whose objects and runtime the machine code knows


def empty_model() -> Model:
    model = Model()
    # Every field is set now: a new one could move the others under another thread's feet.
    model.predict = None  # type: ignore[assignment]  # first, for the best place among the fields
    model.kind, model.labels, model._threshold = "nb", [], [0]
    model._table, model._coarseness, model._stale = blank_table(), 0, 0
    model._offsets = model._projection = model._recipe = model._rate = None
    model._origin = model._learner = model._saving = model._names = None
    model._fills = False  # with a 24th field their hash table grows, and lookups are quicker
    return model


def open_model(source: "str | bytes", kernel: "str | None") -> Model:
    """`source` is a file's path or its bytes."""
    model = empty_model()
    try:
        with BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as file:
            read_into(model, file, source)
    except (OSError, ValueError):
        # A power cut during `save` may have left the model in another file.
        if isinstance(source, bytes) or (spare := part("_calls.save").survivor(source)) == source:
            raise
        with open(spare, "rb") as file:
            read_into(model, file, source)
    return _started(model, kernel)


def new_model(kernel: "str | None") -> Model:
    model = empty_model()
    model._features, model._width = b"", 0
    return _started(model, kernel)


def _obstacle() -> str:
    """Say why machine code cannot be tried here, if it cannot."""
    chip = getattr(sys.implementation, "_machine", "").replace("-", "")
    version = sys.implementation.version[:3]
    if "ESP32C2" in chip:  # its firmware would load the code into RAM that cannot run it
        return "an ESP32-C2 cannot run it"
    if "ESP32S2" in chip and version < (1, 24, 1):  # the same, when RAM is short
        return "this chip needs MicroPython 1.24.1"
    if sys.platform == "esp32" and not ARCH and version < (1, 24):
        return "this chip needs MicroPython 1.24"
    if not TARGET or MPY & 0x3FF != _MPY_VERSION or id(None) != 6 + 8 * (ARCH == 9):
        return "none is built for this Python"
    return ""


def _started(model: Model, wanted: "str | None") -> Model:
    """Choose the kernels, and make the methods that give answers."""
    if wanted not in (None, "native", "bytecode"):
        raise ValueError("kernel must be 'native' or 'bytecode'")
    model.kernel = wanted or "native"
    model.kernel_reason = "asked for" if wanted else "the fastest here"
    if wanted != "bytecode":
        obstacle = _obstacle()
        try:
            if not obstacle:
                kernels = part("_" + TARGET)
        except (ImportError, MemoryError, ValueError) as error:
            obstacle = refusal(error)
        if obstacle:
            model.kernel, model.kernel_reason = "bytecode", "no machine code: " + obstacle
            if wanted:
                raise ValueError(model.kernel_reason)
    if model.kernel == "bytecode":
        kernels = part("_calls.plans", "kernels.run")
        first = blank = part("_calls.plans").blank(rescue)
    else:
        first = blank = blank_plan(blank_table(), rescue, kernels.score, None)
        if model.labels and not (model._offsets or model._projection):  # so plans.py stays out
            table = model._table
            rows = contest(table, table[TABLE_ROWS], table[TABLE_WATCHED], 0)
            first = Plan(
                table=table,
                step=Step(kernels.score, rows, None),
                work=work_area(table, False),
                buffer=None,
                takes_gaps=0,
                rescue=rescue,
                types=types(kernels.score),
                labels=model.labels,
                coarseness=0,
                width=0,
                threshold=model._threshold,
            )
    for name in "predict", "classify", "distance", "predict_proba", "scores":
        setattr(model, name, kernels.call([first if name == "predict" else blank, model, name]))
    if sys.implementation.name == "micropython":  # where each model gets this module afresh
        globals().clear()  # or else one stale pointer on the stack would keep all of it
    return model
