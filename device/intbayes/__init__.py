"""Gaussian classifiers in integer arithmetic, for MicroPython."""

# Only this file, _job.py and the kernel stay in RAM for `predict`. The rest loads on first use.
import sys

try:
    from micropython import const
except ImportError:

    def const(value: int) -> int:
        return value


if False:  # for type checkers only: boards have no typing module
    from typing import Any, Callable

__version__ = "0.1.0"


def _module(name: str, keep: bool = True) -> "Any":
    module = globals().get(name) or __import__("intbayes." + name, None, None, ("",))
    if not keep and sys.implementation.name == "micropython":
        del sys.modules["intbayes." + name], globals()[name]
    return module


class Model:
    """A classifier. `labels` and `features` give its names, and `kernel` says what runs it."""

    labels: list
    kernel: str
    kernel_reason: str
    predict: "Callable[[Any], Any]"

    @property
    def features(self) -> list:
        import json

        return json.loads(self._features)

    def __getattr__(self, name: str) -> "Any":
        # Each optional method is made by the function of the same name in its module.
        for names in (
            ("_inputs", "bind"),
            ("_answers", "predict_proba", "classify", "distance", "scores"),
        ):
            if name in names[1:]:
                method = getattr(_module(names[0]), name)(self)
                setattr(self, name, method)
                return method
        raise AttributeError(name)


def load(path: "Any", kernel: "str | None" = None) -> Model:
    """Load a model file. `kernel` insists on "xtensa", "viper" or "bytecode"."""
    with open(path, "rb") as file:
        return _module("_file", False).read(file, path, kernel)


def loads(data: bytes, kernel: "str | None" = None) -> Model:
    """Load a model from the bytes of its file."""
    from io import BytesIO

    data = data if isinstance(data, bytes) else bytes(memoryview(data))
    return _module("_file", False).read(BytesIO(data), data, kernel)
