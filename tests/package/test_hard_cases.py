"""Tiny inputs on which naive Bayes in fixed point tends to go wrong."""

import numpy as np
import pytest

import intbayes_host
from samples import fit_classes


def around(*centres, by=1):
    return [[centre + side * by] for centre in centres for side in (-1, 1)]


PAIRS = {"a": [[0, 0], [2, 2]], "b": [[10, 10], [12, 12]]}
FLAT = {"flat": [[5]] * 3, "varied": [[6], [8], [10]]}
SPIKE = {"a": [[1.0], [1.1], [1.2]], "b": [[1.6], [1.7], [1.8]], "c": [[5.0], [5.1], [5.2], [1e9]]}
KETTLE = {
    "off": [[0], [0], [1], [1], [0], [1]],
    "standby": [[5], [6]] * 2,
    "on": around(2000, by=10),
}

# name: (training rows by class, readings, label, its probability)
CASES = {
    "priors count": ({"idle": around(*[0] * 9), "alarm": around(2)}, [1.5], "idle", 0.768),
    "past 16 bits": (
        {"low": around(101300, by=10), "high": around(101500, by=10)},
        [101500],
        "high",
        1,
    ),
    "a large z": ({"near": around(0), "far": around(200)}, [200], "far", 1),
    "away from a constant class": (FLAT, [8], "varied", 1),
    "at a constant class": (FLAT, [5], "flat", None),
    "tiny deviations": ({"a": around(2e-6, by=1e-6), "b": around(8e-6, by=1e-6)}, [8e-6], "b", 1),
    "fractions": ({"a": around(0.2, by=0.1), "b": around(0.8, by=0.1)}, [0.8], "b", 1),
    "twelve classes": ({f"c{at}": around(10 * at) for at in range(12)}, [110], "c11", 1),
    "distances are squared": ({"tight": around(0), "wide": around(10, by=10)}, [4], "wide", None),
    "a small column beside a large one": (
        {"a": [[0, 0.001], [200000, 0.003]] * 4, "b": [[0, 0.007], [200000, 0.009]]},
        [100000, 0.008],
        "b",
        1,
    ),
    "far from every class": ({"a": [[0], [1], [2]], "b": [[10], [11], [12]]}, [3000], "b", 1),
    "a close call": ({"a": around(0), "b": around(2)}, [1.5], "b", 0.731),
    "missing is not zero": (PAIRS, [11, None], "b", 1),
    "missing is not huge": (PAIRS, [1, None], "a", 1),
    "NaN is missing": (PAIRS, [1, float("nan")], "a", 1),
    "a distant class": (KETTLE, [5], "standby", 1),
    "a small spread on an offset": (
        {"a": [[9999997], [10000000], [10000003]], "b": [[10000008], [10000010], [10000012]]},
        [10000000],
        "a",
        1,
    ),
    "an offset past 32 bits": (
        {"a": around(10**12), "b": around(10**12 + 6)},
        [10**12 + 4],
        "b",
        0.998,
    ),
    "a constant column moves": (
        {"a": [[-1, 3300], [1, 3300]], "b": [[9, 3300], [11, 3300]]},
        [10, 0],
        "b",
        1,
    ),
    "beside a spike": (SPIKE, [1.7], "b", 1),
    "at a spike": (SPIKE, [1e9], "c", 1),
    "constant classes beside a spike": ({**SPIKE, "a": [[1]] * 3, "b": [[2]] * 3}, [2], "b", None),
    "one row per class": ({"a": [[1]], "b": [[9]]}, [9], "b", None),
    "infinity": ({"narrow": around(0), "wide": around(0, by=9)}, [float("-inf")], "wide", 1),
}


@pytest.mark.parametrize("name", CASES)
def test_case(runtime, name):
    classes, x, label, probability = CASES[name]
    model = fit_classes(classes)

    def answer(data, x):
        model = loads(data)
        return model.predict(x), model.predict_proba(x)

    found, shares = runtime(answer, model.data, x)
    assert found == label == model.predict([x])[0]
    assert shares == model.predict_proba([x])[0].tolist()
    if probability:
        assert shares[model.labels.index(label)] / 32768 == pytest.approx(probability, abs=0.002)


def test_a_class_with_no_prior_never_wins(runtime):
    model = fit_classes(PAIRS, priors={"a": 0, "b": 1})

    def answer(data):
        model = loads(data)
        return (
            model.labels,
            model.predict([1, 1]),
            model.predict_proba([1, 1]),
            model.scores([1, 1]),
        )

    assert runtime(answer, model.data) == (["a", "b"], "b", [0, 32768], [None, 0])


def test_two_thousand_features_need_one_pass(micro):
    rng = np.random.default_rng(0)
    y = np.arange(200) % 2
    X = rng.normal(size=(200, 2000)) + 0.3 * y[:, None]

    def answer(data, rows):
        from intbayes._calls.plans import Route

        route = Route(loads(data), "predict", True)
        return [(label, work[2]) for label, work in map(route.once, rows)]  # with the level

    model = intbayes_host.fit(X[4:], y[4:])
    assert micro(answer, model.data, X[:4].tolist()) == [(0, 0), (1, 0)] * 2
