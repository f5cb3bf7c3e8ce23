# Makes a model that has yet to learn.
from array import array

from . import Model, _module, const

if False:
    from typing import Any

_MAX_FEATURES = const(2000)


def new(features: "Any") -> Model:
    names = features if isinstance(features, (list, tuple)) else ()
    if not 0 < len(names) <= _MAX_FEATURES or not all(isinstance(name, str) for name in names):
        raise ValueError("features must be a list of 1 to %d names" % _MAX_FEATURES)
    if len(set(names)) < len(names):
        raise ValueError("each feature needs a name of its own")
    model: "Any" = Model()
    model.predict = None  # the first attribute set is the quickest to look up
    model.kind, model.labels, model.threshold, model._coarseness = "nb", [], 0, 0
    model._features, model._width = _module("_write", False).as_json(names), len(names)
    model._table = array("i", (-1, 6, 6, 6, 6, 0))  # it has no rows, and turns every input away
    model._stale, model._origin = True, None
    return model
