# Makes a model's table from its statistics, with the code that the host trains with.
from . import const
from ._borrow import borrow
from ._cells import moments, readings

if False:
    from typing import Any

_CLAMPED = const(60_000_000)  # in thousandths: a reading at a clamp has a z squared above this


def rebuild(model: "Any") -> None:
    stale, statistics = model._stale, model._statistics
    records = statistics and statistics.records[:]
    if not records:
        raise ValueError("this model has learned nothing yet; call learn first")
    statistics.idle = None  # to make room
    quantizer = borrow("_quantize")
    weights = statistics.weights(records)
    # The likeliest rows go first, as a good score early lets the kernel drop the others sooner.
    order = [at for _, at in sorted((-weight, at) for at, weight in enumerate(weights) if weight)]
    columns = (
        _column(quantizer.usable, records, feature, precision, order)
        for feature, precision in enumerate(statistics.precisions)
    )
    table, offsets, coarseness = quantizer.quantize(columns, order, [weights[at] for at in order])
    if statistics.threshold == model.threshold:
        typical = sum(readings(record[1]) for record in records) // (model._width * len(records))
        statistics.threshold = model.threshold = _threshold(quantizer, model._width, typical)
    length = -1 if offsets else model._width  # see _file.py
    # No branch among the stores, so no scheduled callback can see them half done.
    table[0] = model._table[0] = -1
    model._table, model._offsets, model._coarseness = table, offsets, coarseness
    if model._stale is stale:  # or else a handler has learned more
        table[0], model._stale = length, None


def _column(usable: "Any", records: list, feature: int, precision: int, order: list) -> tuple:
    """Return a feature's means and variances for the labels in `order`, and their one scale."""
    cells = [moments(record[1], record[2], feature) for record in records]
    scale = max([10] + [cell[3] for cell in cells if cell[1] or cell[2]])
    counts = [cell[0] for cell in cells]
    means = [cell[1] and cell[1] << scale - cell[3] for cell in cells]
    variances = [cell[2] and cell[2] << 2 * (scale - cell[3]) for cell in cells]
    cells.clear()  # this is when learning needs the most RAM
    means, variances = usable(counts, means, variances, scale, precision)
    return [means[at] for at in order], [variances[at] for at in order], scale


def _threshold(quantizer: "Any", width: int, count: int) -> int:
    """Return the distance that 1% of Gaussian readings pass, after `count` rows of each label."""
    # Wilson and Hilferty: (1 - s * s + 2.326 * s)**3, with s = 1 / sqrt(4.5 * width), in Q.14.
    top, w = quantizer.deviation(18 * width, 1)
    s = w >> top
    root = (1 << 14) + (s * (38115 - s) >> 14)
    # Means and deviations from few rows are rough. This factor is close to Student's allowance.
    count = max(count, 3)
    return min(1000 * (root * count // (count - 2)) ** 3 >> 42, _CLAMPED // width)
