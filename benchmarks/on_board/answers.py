# Times the calls that give an answer.
import gc
import json
from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from intbayes import Model

    from .timing import EMPTY, TRIES, report, settled, timer


def rows_of(name: str, width: int) -> "Iterator[array[float]]":
    row = array("f", range(width))
    with open(name + ".rows", "rb") as file:
        while file.readinto(row):
            yield row


def mean_cost(statement: str, subject: object, inputs: "Iterator[object]") -> float:
    timed = timer(statement)
    total, count = 0.0, 0
    for x in inputs:
        if not count:
            timed(subject, x)  # the first call loads code
            gc.collect()
        total += settled([timed(subject, x) for _ in range(TRIES)])
        count += 1
    return total / count - EMPTY


def with_gaps(rows: "Iterator[array[float]]", share: float) -> "Iterator[object]":
    """Leave out other readings in each row."""
    for turn, row in enumerate(rows):
        x: "list[float | None]" = list(row)
        for at in range(max(int(share * len(x)), 1)):
            x[(turn + 2 * at) % len(x)] = None
        yield x


class FloatModel:
    """Naive Bayes as one would write it in floats, with the constants folded."""

    def __init__(self, path: str) -> None:
        with open(path) as file:
            self.classes = json.load(file)

    def predict(self, x: "list[float]") -> int:
        winner = index = 0
        best = 1e38
        for score, terms in self.classes:
            at = 0
            for mean, a in terms:
                d = x[at] - mean
                score += a * d * d
                at += 1
            if score < best:
                winner, best = index, score
            index += 1
        return winner


def measure(name: str, way: str, model: "Model") -> float:
    width = len(model.features)
    rows = rows_of(name, width)
    if way == "bound":
        buffer = array("f", range(width))

        def filled() -> "Iterator[object]":
            for row in rows:
                buffer[:] = row
                yield buffer

        return mean_cost("model()", model.bind(buffer), filled())
    if way == "held":
        return mean_cost("model(x)", model.predict, map(list, rows))
    if way == "array":
        return mean_cost("model.predict(x)", model, rows)
    if way in ("list", "tuple"):
        return mean_cost("model.predict(x)", model, map(list if way == "list" else tuple, rows))
    if way in ("gap", "gaps"):
        return mean_cost("model.predict(x)", model, with_gaps(rows, 0.5 * (way == "gaps")))
    if way == "float":
        return mean_cost("model.predict(x)", FloatModel(name + ".json"), map(list, rows))
    return mean_cost("model.%s(x)" % way, model, map(list, rows))


def main(names: "list[str]", ways: "list[str]") -> None:
    import intbayes

    for name in names:
        model = intbayes.load(name + ".ib")
        for way in ways:
            report(name, way, measure(name, way, model), model)
