# Times whole calls. It runs on a board, in a folder that boards.py has filled:
# NAME.ib is a model, NAME.rows its readings as float32, and NAME.json the same model in floats.
# boards.py adds a line that calls `main`. Each result is printed as a line of JSON.
import gc
import json
import sys
import time
from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import TypeAlias

    from intbayes import Model

    Timer: TypeAlias = Callable[..., int]

TRIES = 3
UNIX = sys.platform in ("linux", "darwin")
clock = getattr(time, "ticks_us" if UNIX else "ticks_cpu")  # noqa: B009
since = getattr(time, "ticks_diff")  # noqa: B009
PER_TICK = 1000 if UNIX else 1  # so results are in nanoseconds on unix, and in cycles elsewhere
if sys.platform == "rp2":  # whose ticks_cpu counts microseconds
    PER_TICK = __import__("machine").freq() // 1_000_000


def settled(times: "list[int]") -> float:
    """Take the least, to leave out interrupts. On a coarse clock only the mean is unbiased."""
    return min(times) if PER_TICK == 1 else PER_TICK * sum(times) / len(times)


def timer(statement: str) -> "Timer":
    """Return a function that times the statement as a user would write it, with no wrapper."""
    scope: "dict[str, Timer]" = {"clock": clock, "since": since}
    exec(
        "def timed(model, x, y=0):\n t = clock()\n %s\n return since(clock(), t)" % statement, scope
    )
    return scope["timed"]


_nothing = timer("pass")
EMPTY = settled([_nothing(0, 0) for _ in range(10 if PER_TICK == 1 else 1000)])


def report(name: str, way: str, value: float, model: "Model") -> None:
    print(json.dumps([name, way, value, "bytecode" in model.kernel + model.kernel_reason]))


def rows_of(name: str, width: int) -> "Iterator[array[float]]":
    row = array("f", range(width))
    with open(name + ".rows", "rb") as file:
        while file.readinto(row):
            yield row


def mean_cost(statement: str, subject: object, inputs: "Iterator[object]", y: object = 0) -> float:
    timed = timer(statement)
    total, count = 0.0, 0
    for x in inputs:
        if not count:
            timed(subject, x, y)  # the first call loads code
            gc.collect()
        total += settled([timed(subject, x, y) for _ in range(TRIES)])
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
    if way == "learn":
        return mean_cost("model.learn(x, y)", model, map(list, rows), model.labels[0])
    if way == "rebuild":  # which the first answer after learning sets off
        timed, times = timer("model.predict(x)"), []
        for _ in range(TRIES):
            x = list(next(rows))
            model.learn(x, model.labels[0])
            gc.collect()
            times.append(timed(model, x))
        return settled(times[1:]) - EMPTY
    return mean_cost("model.%s(x)" % way, model, map(list, rows))


def start_up(name: str) -> None:
    start = clock()
    import intbayes

    model = intbayes.load(name + ".ib")
    report(name, "start", PER_TICK * since(clock(), start), model)


def main(names: "list[str]", ways: "list[str]") -> None:
    if ways == ["start"]:
        return start_up(names[0])
    import intbayes

    for name in names:
        try:
            gc.collect()
            model = intbayes.load(name + ".ib")
            for way in ways:
                report(name, way, measure(name, way, model), model)
            del model
        except MemoryError:
            model = None  # type: ignore[assignment]
            print("no room for", name)
