# The statistics section of a model file, which learning goes on from. See docs/learning.md.
from struct import unpack

from . import _module, const

if False:
    from typing import Any

TAG = b"STAT"
LEARNED = const(1)  # flags: a board has learned something
FIXED_PRIORS = const(2)  # priors do not follow the numbers of rows
OWN_THRESHOLD = const(4)  # the board sets the threshold of `classify`
LABEL = "<II"  # rows, prior
CELL = "<IqhIh"  # count, then the mean and the variance, each as a mantissa and an exponent


def size_for(width: int, labels: int) -> int:
    return 1 + width + labels * (8 + 20 * width)


def read_head(file: "Any", place: tuple, model: "Any") -> "tuple[int, bytes, list]":
    """Return the flags, each feature's precision, and each label's (rows, prior)."""
    require = _module("_file", False).require
    require(model.kind == "nb" and place[1] == size_for(model._width, len(model.labels)))
    file.seek(place[0])
    flags = file.read(1)[0]
    precisions = file.read(model._width)
    labels = [unpack(LABEL, file.read(8)) for _ in model.labels]
    require(flags < 8 and min(precisions) >= 10 and max(precisions) <= 46)
    require(any(prior if flags & FIXED_PRIORS else rows for rows, prior in labels))
    return flags, precisions, labels
