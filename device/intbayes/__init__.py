"""Gaussian classifiers in integer arithmetic, for MicroPython."""

from ._model import Model
from ._parts import part

__version__ = "0.1.0"


def load(path: object, kernel: "str | None" = None) -> Model:
    """Load a model file. `kernel` insists on "native" or "bytecode"."""
    return part("_open").open_model(str(path), kernel)


def loads(data: bytes, kernel: "str | None" = None) -> Model:
    """Load a model from the bytes of its file."""
    return part("_open").open_model(
        data if type(data) is bytes else bytes(memoryview(data)), kernel
    )


def new(features: "list[str]", kernel: "str | None" = None) -> Model:
    """Return a model with these features' names, which has yet to learn."""
    model = part("_open").new_model(kernel)  # which has left RAM before the learner comes
    return part("_calls.plans", "_calls.learn").new_model(model, features)
