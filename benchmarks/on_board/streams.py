# Times a stream against the same features in float MicroPython.
import gc
from array import array
from math import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .timing import EMPTY, TRIES, report, settled, timer


def float_features(values: "list[float]") -> "tuple[float, ...]":
    """One axis, with builtins wherever they beat a loop."""
    length = len(values)
    mean = sum(values) / length
    previous = values[0]
    above = previous > mean
    spread = movement = 0.0
    crossings = 0
    for value in values:
        movement += value - previous if value > previous else previous - value
        previous = value
        if value > mean:
            spread += value - mean
            if not above:
                above = True
                crossings += 1
        else:
            spread += mean - value
            if above:
                above = False
                crossings += 1
    deviation = log(spread / length + 1e-6)
    span = log(max(values) - min(values) + 1e-6)
    return mean, crossings, deviation, span - deviation, log(movement / length + 1e-6) - deviation


def float_stream(axes: int, length: int, hop: int) -> "Callable[[list[float]], object]":
    """Return a `push` that gives features. Unlike the real one, it checks and predicts nothing."""
    columns: "list[list[float]]" = [[] for _ in range(axes)]
    due = length

    def push(sample: "list[float]") -> object:
        nonlocal due
        axis = 0
        for column in columns:
            column.append(sample[axis])
            axis += 1
        due -= 1
        if due:
            return None
        due = hop
        for column in columns:
            del column[:-length]
        return [float_features(column) for column in columns]

    return push


def hop_costs(statement: str, subject: object, inputs: "Sequence[object]") -> "list[float]":
    """Return the cost of each call of a hop."""
    timed = timer(statement)
    times = array("i", range(TRIES * len(inputs)))
    for turn in range(-2, TRIES):  # two hops fill the window
        gc.collect()
        for at, x in enumerate(inputs):
            times[TRIES * at + turn % TRIES] = timed(subject, x)
    return [settled(list(times[at : at + TRIES])) - EMPTY for at in range(0, len(times), TRIES)]


def main(names: "list[str]", ways: "list[str]") -> None:
    import intbayes

    [name], [way] = names, ways
    model = intbayes.load(name + ".ib")
    stream = model.stream()
    axes, hop = stream.axes, stream.hop
    noise = array("h", (at * at * 7919 % 2001 - 1000 for at in range(hop * axes)))
    if way == "block":
        costs = hop_costs("model.push_block(x, 'little')", stream, [bytes(noise)])
    else:
        scale = 1 if way == "ints" else 0.999
        samples = [[x * scale for x in noise[at : at + axes]] for at in range(0, hop * axes, axes)]
        if way == "float":
            in_floats = float_stream(axes, stream.length, hop)
            del stream, noise  # an ESP8266 has no room for both
            costs = hop_costs("model(x)", in_floats, samples)
        else:
            costs = hop_costs("model.push(x)", stream, samples)
    report("mean", way, sum(costs) / hop, model)
    report("longest", way, max(costs), model)
