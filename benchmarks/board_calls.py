# mypy: disable-error-code="attr-defined"
# Counts the board's other calls in ticks_cpu() units, as means over a model's check samples:
#
#     intbayes deploy model.ib && mpremote run benchmarks/board_calls.py
import gc
import sys
from time import ticks_cpu, ticks_diff

if False:
    from typing import Any


def cost(call: "Any", x: "Any") -> int:
    gc.collect()
    start = ticks_cpu()
    middle = ticks_cpu()
    call(x)
    return ticks_diff(ticks_cpu(), middle) - ticks_diff(middle, start)


def main(path: str) -> None:
    print("import", cost(__import__, "intbayes"))
    import intbayes

    print("load", cost(intbayes.load, path))
    model = intbayes.load(path)
    from intbayes.check import samples

    rows = list(samples(model, (0, 1)))
    gaps = [[None] + x[1:] for x in rows]
    names = "predict", "predict_proba", "classify", "scores", "bind"
    for name, inputs in [(name, rows) for name in names] + [("predict", gaps)]:
        call = getattr(model, name)
        for x in inputs:  # the first calls load code
            call(x)
        print(
            name, "with a gap" * (inputs is gaps), sum(cost(call, x) for x in inputs) // len(rows)
        )


main(sys.argv[1] if len(sys.argv) > 1 else "model.ib")
