"""Makes any table from a model's statistics, with the code that the host trains with."""

from .cells import moments
from .quantize import quantize, usable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Iterator

    from .learn import Tally
    from .quantize import Column


def table_of(
    tallies: "list[Tally]",
    precisions: bytes,
    order: "list[int]",
    weights: "list[int]",
    into: "array[int]",
) -> "tuple[array[int], list[int] | None, int]":
    """`order` has the labels by falling weight. Those of weight 0 get no row."""
    rows = len(weights) - weights.count(0)
    columns = _columns([tallies[at] for at in order], precisions, rows)
    return quantize(columns, order[:rows], weights[:rows], into)


def _columns(tallies: "list[Tally]", precisions: bytes, rows: int) -> "Iterator[Column]":
    for feature, precision in enumerate(precisions):
        counts, means, variances, scales, scale = [], [], [], [], 10
        for tally in tallies:
            count, mean, variance, own = moments(tally.cells, tally.offsets, feature)
            counts.append(count)
            means.append(mean)
            variances.append(variance)
            scales.append(own)
            if mean or variance:
                scale = max(scale, own)
        for at, own in enumerate(scales):
            if own < scale:
                means[at] <<= scale - own
                variances[at] <<= 2 * (scale - own)
        means, variances = usable(counts, means, variances, scale, precision)
        yield means[:rows], variances[:rows], scale
