# The statistics section of a model file, which learning goes on from. See docs/learning.md.
from io import BytesIO
from struct import pack, unpack

from . import _module, const

if False:
    from typing import Any, Iterator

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


def _reopen(model: "Any") -> "tuple[Any, Any, int]":
    """Open the model's file again. Return it, the section's place if any, and its threshold."""
    source, digest = model._origin
    file: "Any" = None
    try:
        if isinstance(source, bytes):
            file = BytesIO(source)
        else:
            file = open(_module("_save", False).survivor(source), "rb")
        header, places, found = _module("_file", False).sections(file)
        if found == digest:
            return file, places.get(TAG), header[4]
    except (OSError, ValueError):
        pass
    if file:
        file.close()
    raise ValueError("%s has changed or gone since this model was loaded; load it again" % source)


def read(statistics: "Any") -> None:
    """Fill in the statistics of a model that came from a file."""
    model = statistics.model
    if model.kind != "nb":
        raise ValueError("a model of kind '%s' cannot learn; train one of kind 'nb'" % model.kind)
    file, place, threshold = _reopen(model)
    with file:
        if not place:
            raise ValueError("this model's file has no statistics to learn on; train it again")
        flags, statistics.precisions, labels = read_head(file, place, model)
        refit = _module("_borrow").borrow("_refit")
        for rows, _ in labels:
            cells = (unpack(CELL, file.read(20)) for _ in range(model._width))
            statistics.records.append((rows,) + refit.restored(cells, model._width))
    statistics.changed = bool(flags & LEARNED)
    statistics.priors = [prior for _, prior in labels] if flags & FIXED_PRIORS else None
    statistics.threshold = threshold if flags & OWN_THRESHOLD else None


def extras(model: "Any", labels: int) -> "Iterator[tuple]":
    """Yield the section for `_write.write`: from RAM, or else as it is in the model's file."""
    statistics = model._statistics
    if statistics:
        records = statistics.records[:labels]
        yield TAG, size_for(model._width, labels), _chunks(statistics, records)
    elif model.kind == "nb":
        file, place, threshold = _reopen(model)
        with file:
            if place:
                yield TAG, place[1], _copied(file, place, model, threshold == model.threshold)


def _copied(file: "Any", place: tuple, model: "Any", same_threshold: bool) -> "Iterator[bytes]":
    flags = read_head(file, place, model)[0]
    yield bytes((flags if same_threshold else flags & ~OWN_THRESHOLD,))
    file.seek(place[0] + 1)
    for left in range(place[1] - 1, 0, -256):
        yield file.read(min(left, 256))


def _chunks(statistics: "Any", records: list) -> "Iterator[bytes]":
    from ._cells import moments
    from ._logs import bit_length, shifted

    def cut(value: int, bits: int, scale: int) -> tuple:
        excess = max(bit_length(abs(value)) - bits, 0)
        return shifted(value, -excess), excess - scale

    fixed = statistics.priors and statistics.weights(records)
    own = statistics.threshold == statistics.model.threshold
    yield bytes((LEARNED * statistics.changed | FIXED_PRIORS * bool(fixed) | OWN_THRESHOLD * own,))
    yield statistics.precisions
    for at, record in enumerate(records):
        yield pack(LABEL, min(record[0], 0xFFFFFFFF), fixed[at] if fixed else 0)
    for _, cells, offsets in records:
        for feature in range(statistics.model._width):
            count, mean, variance, scale = moments(cells, offsets, feature)
            yield pack(CELL, count, *(cut(mean, 62, scale) + cut(variance, 32, 2 * scale)))
