"""Makes a model's table from its statistics, with the code that the host trains with."""

from ..kernels.layout import RETIRED, TABLE_WIDTH
from .cells import moments, readings
from .quantize import deviation, quantize, usable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .learn import Learner, Tally
    from .quantize import Column

_CLAMPED = 60_000_000  # in thousandths: a reading at a clamp has a z squared above this


def rebuild(learner: "Learner") -> None:
    model = learner.model
    stale, tallies = model._stale, learner.tallies[:]
    if not tallies:
        raise ValueError("this model has learned nothing yet; call learn first")
    weights = learner.weights(tallies)
    # The likeliest rows go first, as a good score early lets the kernel drop the others sooner.
    order = [at for _, at in sorted((-weight, at) for at, weight in enumerate(weights) if weight)]
    columns = (
        _column(tallies, feature, precision, order)
        for feature, precision in enumerate(learner.precisions)
    )
    table, offsets, coarseness = quantize(columns, order, [weights[at] for at in order])
    if learner.threshold == model.threshold:
        typical = sum(readings(tally.cells) for tally in tallies) // (model._width * len(tallies))
        learner.threshold = model.threshold = _threshold(model._width, typical)
    # No branch among the stores, so no handler can see them half done.
    current = model._stale == stale  # or else a handler has learned more, and perhaps rebuilt
    table[TABLE_WIDTH] = (RETIRED, model._width)[current]
    model._table[TABLE_WIDTH] = RETIRED
    model._table, model._offsets, model._coarseness = table, offsets, coarseness
    model._stale = (learner.changes, 0)[current]


def _column(tallies: "list[Tally]", feature: int, precision: int, order: "list[int]") -> "Column":
    """Return a feature's means and variances for the labels in `order`, and their one scale."""
    cells = [moments(tally.cells, tally.offsets, feature) for tally in tallies]
    scale = max([10] + [own for _, mean, variance, own in cells if mean or variance])
    counts = [cell[0] for cell in cells]
    means = [mean and mean << scale - own for _, mean, _, own in cells]
    variances = [variance and variance << 2 * (scale - own) for _, _, variance, own in cells]
    cells.clear()  # this is when learning needs the most RAM
    means, variances = usable(counts, means, variances, scale, precision)
    return [means[at] for at in order], [variances[at] for at in order], scale


def _threshold(width: int, count: int) -> int:
    """Return the distance that 1% of Gaussian readings pass, after `count` rows of each label."""
    # Wilson and Hilferty: (1 - s * s + 2.326 * s)**3, with s = 1 / sqrt(4.5 * width), in Q.14.
    top, w = deviation(18 * width, 1)
    s = w >> top
    root = (1 << 14) + (s * (38115 - s) >> 14)
    # Means and deviations from few rows are rough. This factor is close to Student's allowance.
    count = max(count, 3)
    return min(1000 * (root * count // (count - 2)) ** 3 >> 42, _CLAMPED // width)
