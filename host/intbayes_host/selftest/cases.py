# What `intbayes check` runs, on the board and on the host. The two results must be equal.
from array import array

import intbayes


def kernel_of(path: str, kernel: "str | None") -> tuple:
    model = intbayes.load(path, kernel)
    return model.kernel, model.kernel_reason


def scoring(path: str, kernel: "str | None") -> tuple:
    model = intbayes.load(path, kernel)
    from intbayes.check import fingerprint

    return fingerprint(model)


def inputs(path: str, kernel: "str | None") -> list:
    model = intbayes.load(path, kernel)
    results: list[object] = []
    for x in [5, 3, 1, 0], [6, 3, 4, 1], [7, 3, 6, 2]:
        for readings in [x, tuple(x), bytearray(x)] + [array(code, x) for code in "bBhHiIf"]:
            results.append((model.predict(readings), model.bind(readings)()))
    for bad in [1], array("f"), [1, 2, 3, "4"], None:
        try:
            results.append(model.predict(bad))  # type: ignore[arg-type]
        except (TypeError, ValueError) as error:
            results.append((type(error).__name__, 0))
    return results


def answers(path: str, kernel: "str | None") -> list:
    model = intbayes.load(path, kernel)
    rows = [6.0, 2.75, 5.0, 1.5], [6, None, 5, 1.75], [float("inf"), 0, -(2**40), float("nan")]
    return [(model.predict_proba(x), model.scores(x), model.classify(x)) for x in rows]


def learning(path: str, kernel: "str | None") -> list:
    model = intbayes.new(["a", "b"], kernel)
    for step in range(24):
        model.learn([step % 3 * 100 + step % 5, step % 7 - 0.5], step % 3)
    model.save(path + ".learned")
    model = intbayes.load(path + ".learned", kernel)
    return [model.predict([a, 2]) for a in range(-20, 240, 20)]
