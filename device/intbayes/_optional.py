# Finds the methods that load on first use. Each is made by the function of the same name.
from . import _module

if False:
    from typing import Any

_HOMES = {
    "bind": "_inputs",
    "classify": "_distance",
    "distance": "_distance",
    "learn": "_learn",
    "predict_proba": "_answers",
    "scores": "_distance",
    "stream": "_window",
}
_SELDOM = {"learn_csv": "_csv", "save": "_save"}  # plain functions, loaded for each call


def attach(model: "Any", name: str) -> "Any":
    if name in _SELDOM:
        return lambda *args, **options: _call(name, (model,) + args, options)
    if name not in _HOMES:
        raise AttributeError("a model has no attribute '%s'" % name)
    method = getattr(_module(_HOMES[name]), name)(model)
    setattr(model, name, method)
    return method


def _call(name: str, args: tuple, options: dict) -> "Any":
    return getattr(_module("_borrow").borrow(_SELDOM[name]), name)(*args, **options)
