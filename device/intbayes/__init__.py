"""Gaussian classifiers in integer arithmetic, for MicroPython."""

# Only this file and the kernel stay in RAM for `predict`. The rest loads on first use.
import sys
from array import array

try:
    from micropython import const
except ImportError:

    def const(value: int) -> int:
        return value


if False:  # for type checkers only: boards have no typing module
    from typing import Any, Callable

__version__ = "0.1.0"

_KIND = const(6)  # see _job.py
_ARRAY_KIND = const(16)
_LIST = const(0x14000000)

_kernels: dict = {}  # what came of loading each kernel: machine code is never freed


def _module(name: str, keep: bool = True) -> "Any":
    """Return a module of this package. Unless kept, it leaves RAM with its last user."""
    module = globals().get(name)
    if not module:
        if sys.platform == "esp8266":  # frees the modules not kept, and keeps this one together
            __import__("gc").collect()
        module = __import__("intbayes." + name, None, None, ("",))
        if not keep and sys.implementation.name == "micropython":
            del sys.modules["intbayes." + name], globals()[name]
    return module


class Model:
    """A classifier. docs/board.md describes its methods, most of which load on first use."""

    labels: list
    kernel: str
    kernel_reason: str
    predict: "Callable[[Any], Any]"
    _offsets: "Any" = None
    _projection: "Any" = None
    _window: "Any" = None
    _statistics: "Any" = None
    _stale: "Any" = None  # what it learned last, if that is not in its table yet

    @property
    def features(self) -> list:
        import json

        return json.loads(self._features)

    def __getattr__(self, name: str) -> "Any":
        return _module("_optional", False).attach(self, name)


class _Job:
    """Everything that one kernel call needs. _job.py fills it in."""

    box: "Any"
    spare: "Any" = None  # the job in which _exact.py does this one's work

    def rescue(self) -> int:
        x = self.box[0]  # first, before a scheduled callback can put its own readings there
        return _module("_inputs").rescue(self, x)


def _listed(x: "Any") -> list:
    items = [0]
    items[:] = x if x.__class__ is tuple else _module("_inputs").as_list(x)  # quicker than list(x)
    return items


def _predictor(box: "Any", words: array, run: "Callable[[], int]", answers: "Any") -> "Callable":
    # Each name costs: one more would put every call's frame on the heap.
    def predict(x: "Any", array: type = array, list: type = list) -> "Any":
        kind = x.__class__
        if kind is array:
            kind = words[_ARRAY_KIND]
        else:
            if kind is not list:
                x = _listed(x)
            kind = _LIST
        # No branch from here on, so no scheduled callback can come between the stores.
        box[0] = x
        words[_KIND] = kind
        return answers[run()]

    return predict


def _started(model: Model, kernel: "str | None") -> Model:
    # A step of its own, so that the code that read the file can leave RAM first.
    return _module("_choose", False).start(model, kernel)


def load(path: "Any", kernel: "str | None" = None) -> Model:
    """Load a model file. `kernel` insists on "xtensa", "viper" or "bytecode"."""
    return _started(_module("_file", False).load(path), kernel)


def loads(data: bytes, kernel: "str | None" = None) -> Model:
    """Load a model from the bytes of its file."""
    return _started(_module("_file", False).loads(data), kernel)


def new(features: list, kernel: "str | None" = None) -> Model:
    """Return a model with these features' names, which has yet to learn."""
    return _started(_module("_new", False).new(features), kernel)
