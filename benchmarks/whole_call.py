# Times whole calls from MicroPython, on a board, an emulator or unix. Each NAME.rows in the current
# folder holds float32 readings for the model NAME.ib. Prints a line of JSON for each.
#
# Times are in ticks of the CPU's clock, or in microseconds on unix, which has no such clock.
import gc
import json
import os
import sys
import time
from array import array

import intbayes

if False:
    from typing import Any, Callable

UNIX = sys.platform in ("linux", "darwin")
clock = time.ticks_us if UNIX else time.ticks_cpu  # type: ignore[attr-defined]


def call_each(model: "Any", runs: list) -> None:
    for run in runs:
        run()


def predict_each(model: "Any", rows: list) -> None:
    for row in rows:
        model.predict(row)


def do_nothing(model: "Any", rows: list) -> None:
    for _ in rows:
        pass


class FloatModel:
    """Naive Bayes as one would write it in floats, with the constants folded."""

    def __init__(self, path: str) -> None:
        with open(path) as file:
            self.classes = json.load(file)

    def predict(self, x: list) -> int:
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


def elapsed(loop: "Callable", model: "Any", items: list) -> int:
    gc.collect()
    start = clock()
    loop(model, items)
    return time.ticks_diff(clock(), start)  # type: ignore[attr-defined]


def batches(path: str, width: int) -> "Any":
    """Yield the rows singly. On unix one call is too short to time, so yield them together."""
    row = array("f", range(width))
    rows = []
    with open(path, "rb") as file:
        while file.readinto(row):  # type: ignore[arg-type]
            rows.append(row[:])
            if not UNIX:
                yield [rows.pop()]
    if rows:
        yield rows


def mean_time(rows: "Any", loop: "Callable", model: "Any", prepare: "Callable") -> float:
    times = []
    for batch in rows:
        items = [prepare(row) for row in batch] * (20 if UNIX else 1)
        tries = range(15 if UNIX else 1)  # other programs only ever add time
        spent = min(elapsed(loop, model, items) for _ in tries)
        times.append((spent - min(elapsed(do_nothing, model, items) for _ in tries)) / len(items))
    return sum(times) / len(times)


def measure(name: str, kernel: "str | None") -> dict:
    model: "Any" = intbayes.load(name + ".ib", kernel)
    ways: dict = {"bound": (call_each, model, model.bind)}
    if not kernel:
        ways["array"] = predict_each, model, lambda row: row
        ways["list"] = predict_each, model, list
        if name + ".json" in os.listdir():
            ways["float"] = predict_each, FloatModel(name + ".json"), list
    width = len(model.features)
    return {way: mean_time(batches(name + ".rows", width), *ways[way]) for way in ways}


def main() -> None:
    names = [file[:-5] for file in sorted(os.listdir()) if file.endswith(".rows")]
    for kernel in (None,) if UNIX else (None, "viper"):
        for name in names:
            try:
                print(json.dumps([name, kernel, measure(name, kernel)]))
            except (MemoryError, ValueError) as error:  # as for viper, on a stock ESP8266
                print("skipped", name, repr(error))


main()
