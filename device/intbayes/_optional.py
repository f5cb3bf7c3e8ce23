# Finds the methods that load on first use. Each is made by the function of the same name.
from . import _module

if False:
    from typing import Any

_HOMES = {
    "bind": "_inputs",
    "classify": "_answers",
    "distance": "_answers",
    "predict_proba": "_answers",
    "scores": "_answers",
    "stream": "_window",
}


def attach(model: "Any", name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError("a model has no attribute '%s'" % name)
    method = getattr(_module(_HOMES[name]), name)(model)
    setattr(model, name, method)
    return method
