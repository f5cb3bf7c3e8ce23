"""Machine code, bytecode, CPython and the host's NumPy give the same bits.

tests/emulated does the same for the machine code of each chip.
"""

from array import array

import numpy as np
import pytest

from samples import EXTREME_FLOATS, EXTREME_INTS, TABLES, model_of, random_model, table


def answers(data, rows):
    model = loads(data)
    results = []
    for x in rows:
        floats = all(isinstance(value, float) for value in x)
        packed = x if None in x else array("f" if floats else "i", x)
        results.append(
            [(model.predict(x), model.predict_proba(x), model.distance(x)) for x in (x, packed)]
        )
    return results


def assert_same_as_host(runtime, model, rows):
    distances = [None if np.isnan(value) else value for value in model.distance(rows)]
    expected = zip(model.predict(rows), model.predict_proba(rows).tolist(), distances, strict=True)
    for found, (label, shares, distance) in zip(
        runtime(answers, model.data, rows), expected, strict=True
    ):
        assert found[0] == found[1]
        assert found[0] == (label, shares, distance and pytest.approx(distance, rel=1e-14, abs=0))


@pytest.mark.parametrize("name", TABLES)
def test_real_rows(runtime, name):
    X = table(name)[0][:40].astype(np.float32).astype(float)
    gaps = np.where(np.random.default_rng(0).random(X.shape) < 0.2, np.nan, X)[:10]
    nothing = [[None] * X.shape[1]]
    dead_sensor = [[None, *x[1:]] for x in X[:4].tolist()] + [[np.nan, None, *X[0, 2:].tolist()]]
    assert_same_as_host(
        runtime, model_of(name), X.tolist() + gaps.tolist() + dead_sensor * 2 + nothing
    )


@pytest.mark.parametrize(
    "seed, features, classes", [(0, 1, 2), (1, 1, 300), (2, 7, 5), (3, 40, 3), (4, 3, 1)]
)
def test_extreme_readings_on_random_models(runtime, seed, features, classes):
    model, X = random_model(seed, features, classes)
    rng = np.random.default_rng(seed)
    wild = rng.choice(EXTREME_FLOATS, (12, features))
    mixed = np.where(rng.random(wild.shape) < 0.3, wild, X[rng.integers(len(X), size=12)])
    ints = rng.choice(EXTREME_INTS, (12, features)) >> rng.choice([0, 0, 9, 17], (12, features))
    floats = np.vstack([X[:12], wild, mixed]).astype(np.float32).astype(float)
    assert_same_as_host(runtime, model, floats.tolist() + ints.tolist())


def test_every_binary_point_converts_alike(micro):
    def lanes(data, readings):
        from intbayes._calls.plans import Route

        model = loads(data)
        route = Route(model, "predict", True)
        found = []
        for point in range(-98, 127):
            model._table[6] = 128 - point << 16
            found += [route.once([value, 0, 0, 0])[1][6] - 2**29 for value in readings]
        return found

    readings = [
        *EXTREME_FLOATS,
        *EXTREME_INTS,
        0.1,
        -1e300,
        5e-324,
        2**62 - 1,
        -(2**62),
        10**30,
        True,
    ]
    limit = 2**29 - 1
    expected = [
        int(max(-limit, min(value * (2**point if point >= 0 else 2.0**point), limit)))
        if isinstance(value, float) or point >= 0
        else max(-limit, min((abs(value) >> -point) * (1 if value > 0 else -1), limit))
        for point in range(-98, 127)
        for value in readings
    ]
    assert micro(lanes, model_of("iris").data, readings) == expected
