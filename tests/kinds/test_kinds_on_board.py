"""Mixtures, LDA and QDA on the board's code, against the host's twin of it."""

import gc
import hashlib
import struct
from array import array
from functools import cache

import numpy as np
import pytest

import intbayes_host
from intbayes_host import InputError
from samples import table

KINDS = ("mixture", "lda", "qda")


@cache
def wine(kind):
    return intbayes_host.fit(*table("wine"), kind)


def wine_rows():
    """Ordinary rows, then rows that need coarser passes or reach a clamp."""
    X = table("wine")[0][:24].astype(np.float32).astype(float)
    X[-1] *= 64
    X[-2, 0] = 2.0**100
    X[-3] = -(2.0**100)
    X[-4] = 0
    return X


def answers(data, rows):
    model = loads(data)
    buffer = array("f", rows[0])
    run = model.bind(buffer)
    bound = []
    for row in rows:
        buffer[:] = array("f", row)
        bound.append(model.labels[run()])
    methods = model.predict, model.predict_proba, model.distance, model.classify
    return bound, [[method(row) for row in rows] for method in methods], model.kernel_reason


def host_answers(model, X):
    distances = [int(distance) for distance in model.distance(X)]
    return [model.predict(X), model.predict_proba(X).tolist(), distances, model.classify(X)]


@pytest.mark.parametrize("kind", KINDS)
def test_every_method_matches_the_host(runtime, kind):
    model, X = wine(kind), wine_rows()
    bound, found, reason = runtime(answers, model.data, X.tolist())
    assert found == host_answers(model, X)
    assert bound == model.predict(X)
    assert reason == "asked for"  # so the projection did not fall back to bytecode


@pytest.mark.parametrize("kind", KINDS)
def test_a_small_spread_on_a_large_offset(runtime, kind):
    X, y = table("iris")
    X = np.rint(X * 10) + [1e12, 0, 3e9, 0]
    model = intbayes_host.fit(X, y, kind)
    assert np.mean(model.predict(X) == y) > 0.95
    found = runtime(answers, model.data, X[:20].astype(np.int64).tolist())[1]
    assert found == host_answers(model, X[:20])


@pytest.mark.parametrize("kind", KINDS)
def test_scores_are_log_odds(runtime, kind):
    def scores(data, rows):
        return [loads(data).scores(row) for row in rows]

    model, X = wine(kind), wine_rows()[:12]
    found = runtime(scores, model.data, X.tolist())
    assert found == [model.on_board.scores(row) for row in X.tolist()]
    odds = np.exp(np.array(found) / 1024)
    assert odds / odds.sum(axis=1, keepdims=True) == pytest.approx(
        model.predict_proba(X) / 32768, abs=0.003
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_bound_call_allocates_nothing(micro, kind):
    def locked(data, row):
        import micropython

        model = loads(data)
        run = model.bind(array("f", row))
        gc.collect()
        litter = [bytearray(b"\xff" * size) for size in range(16, 400, 4)]  # over anything freed
        micropython.heap_lock()
        index = run()
        micropython.heap_unlock()
        return model.labels[index], len(litter)

    row = wine_rows()[0]
    assert micro(locked, wine(kind).data, row.tolist())[0] == wine(kind).predict([row])[0]


@pytest.mark.parametrize("kind", ["lda", "qda"])
def test_a_callback_that_predicts_does_not_disturb_a_call(micro, kind):
    def interrupted(data, mine, other):
        import micropython

        model = loads(data)
        theirs = []

        def callback(_):  # runs at every chance that the interpreter gives
            theirs.append(model.predict(other))
            if len(theirs) < 3000:
                micropython.schedule(callback, None)

        found = [model.predict(mine)]
        micropython.schedule(callback, None)
        while len(theirs) < 3000:
            found.append(model.predict(mine))
        return set(found), set(theirs)

    X, y = table("wine")
    rows = [X[y == label][0].tolist() for label in (0, 2)]
    assert micro(interrupted, wine(kind).data, *rows) == ({0}, {2})


def test_a_mixture_skips_missing_readings(runtime):
    X = wine_rows()[:12]
    X[np.arange(12), np.arange(12)] = np.nan
    model = wine("mixture")
    assert runtime(answers, model.data, X.tolist())[1] == host_answers(model, X)
    assert model.predict(X) == table("wine")[1][:12].tolist()


@pytest.mark.parametrize("kind", ["lda", "qda"])
def test_a_projection_refuses_a_missing_reading_and_recovers(runtime, kind):
    def attempt(data, row):
        model = loads(data)
        methods = model.predict, model.predict_proba, model.classify
        errors = [raised(f, [gap] + row[1:]) for f in methods for gap in (None, float("nan"))]
        return errors, model.predict(row)

    model, row = wine(kind), wine_rows()[0].tolist()
    errors, label = runtime(attempt, model.data, row)
    assert set(errors) == {
        ("ValueError", f"a model of kind '{kind}' cannot skip a missing reading")
    }
    assert [label] == model.predict([row])
    with pytest.raises(InputError, match="Data row 2: .* cannot skip a missing reading"):
        model.predict([row, [np.nan] + row[1:]])


def with_projection(model, change):
    """Return the file with its projection's words changed, and a right checksum."""
    start = model.data.index(b"PROJ")
    words = list(model.on_board._projection)
    end = start + 8 + 4 * len(words)
    words = change(words)
    section = struct.pack(f"<4sI{len(words)}i", b"PROJ", 4 * len(words), *words) if words else b""
    body = model.data[:start] + section + model.data[end:-8]
    return body + hashlib.sha256(body).digest()[:8]


def test_damaged_projections_are_refused(runtime):
    def load_each(files):
        return [raised(loads, data) for data in files]

    def adding(at, amount):
        return lambda words: words[:at] + [words[at] + amount] + words[at + 1 :]

    changes = [
        lambda words: [],
        lambda words: words[:2],
        lambda words: words[:-1],
        lambda words: words + [0],
        adding(0, 1),  # the first lane to fill
        adding(0, -1),
        adding(1, 1),  # how many to fill
        adding(1, -1),
        adding(2, 1 << 16),  # the first source lane
        adding(2, -1 << 16),
        adding(2, -13),  # no sources
        adding(2, 1000),
        adding(3, 1 << 20),  # a sum that could pass 2**30
        adding(3, -1),  # or go below 0
        adding(4, 1 << 28),  # a weight that could do either
        adding(4, -1 << 30),
    ]
    files = [with_projection(wine("lda"), change) for change in [list, *changes]]
    refusal = ("ValueError", "cannot load the model: its parts do not fit together")
    assert runtime(load_each, files) == [None] + [refusal] * len(changes)
