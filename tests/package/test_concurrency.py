"""Every call and kind, with a soft handler at every point, and from two threads."""

from array import array
from functools import cache

import numpy as np
import pytest

import intbayes_host
from samples import table

CALLS = "predict", "classify", "distance", "predict_proba", "scores", "bind"
KINDS = "nb", "mixture", "lda", "qda", "offset"


@cache
def case(kind):
    """Return a model, and rows of two classes in forms that take each of the paths."""
    X, y = table("iris")
    X = np.rint(X * 10) + [10**9 * (kind == "offset"), 0, 0, 0]
    model = intbayes_host.fit(X, y, "nb" if kind == "offset" else kind)
    pairs = []
    for label in 0, 2:
        x = X[y == label][0].astype(int).tolist()
        forms = [
            ("list", x),
            ("d", x),
            ("I", x),
            ("list", [*x[:3], True]),
            ("list", [2**70, *x[1:]]),
        ]
        pairs.append(forms + [("list", [x[0], None, *x[2:]])] * (kind not in ("lda", "qda")))
    return model.data, list(zip(*pairs, strict=True))


def with_a_handler(data, pairs, name):
    def maker(model, form):
        x = form[1] if form[0] == "list" else array(*form)
        return model.bind(x) if name == "bind" else lambda: getattr(model, name)(x)

    points = wrong = 0
    for pair in pairs:
        expected = [maker(loads(data), form)() for form in pair]
        for fresh in False, True:  # the second time, the handler meets the call being planned
            for wait in range(0, 100000, 1 + 6 * fresh):
                if fresh or not wait:
                    model = loads(data)
                    mine, theirs = [maker(model, form) for form in pair]
                found = interrupted(mine, theirs, wait)
                wrong += found != expected[: len(found)]
                if len(found) < 2:
                    break
                points += 1
        if name == "bind":  # one function, from the program and the handler
            wrong += any(interrupted(mine, mine, wait)[-1] != expected[0] for wait in range(300))
    return points > 50, wrong


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_handler_at_every_point(micro, kind, name):
    assert micro(with_a_handler, *case(kind), name) == (True, 0)


def in_two_threads(data, pairs, names):
    import _thread
    import time

    def calls(model, side):
        rows = [pair[side] for pair in pairs]
        rows = [x if form == "list" else array(form, x) for form, x in rows]
        return [
            model.bind(x) if name == "bind" else lambda n=name, x=x: getattr(model, n)(x)
            for x in rows
            for name in names
        ]

    def work(side):
        try:
            mine = calls(model, side)  # so the threads also race to load and to plan
            first = [call() for call in mine]
            same = all([call() for call in mine] == first for _ in range(rounds))
            quick = all(mine[0]() == first[0] for _ in range(100 * rounds))
            done[side] = first, same and quick
        except Exception as error:
            done[side] = repr(error), False

    model, done, rounds = loads(data), [None, None], 200 if KERNEL == "native" else 20
    for side in 0, 1:
        _thread.start_new_thread(work, (side,))
    while None in done:
        time.sleep(0.01)
    return done, [([call() for call in calls(loads(data), side)], True) for side in (0, 1)]


@pytest.mark.parametrize("kind", KINDS)
def test_two_threads(micro, kind):
    found, expected = micro(in_two_threads, *case(kind), CALLS)
    assert found == expected and expected[0] != expected[1]


def test_an_answer_comes_although_a_handler_never_stops_learning(micro):
    def run(data):
        import micropython

        model, points = loads(data), [1]

        def handler(_):
            if points[0]:
                points[0] += 1
                if not points[0] % 40:
                    model.learn([50, 34, 15, 2], 0)
                micropython.schedule(handler, 0)

        model.learn([50, 34, 15, 2], 0)
        micropython.schedule(handler, 0)
        found = [model.predict([69, 31, 54, None]), model.classify([50, 34, 15, 2])]
        count, points[0] = points[0], 0
        return found, count > 200

    assert micro(run, case("nb")[0]) == ([2, 0], True)


def while_code_loads(data, name):
    import sys

    x = [50, 30, 15, 2]

    def trial(wait):
        for module in [each for each in sys.modules if each.startswith("intbayes")]:
            del sys.modules[module]
        import intbayes

        model = intbayes.loads(data, KERNEL)
        call = {
            "classify": lambda: model.classify(x),
            "learn": lambda: model.learn(x, 0) or model.predict(x),
            "dict": lambda: model.predict(dict(zip(model.features, x))),  # noqa: B905
            "load": lambda: intbayes.loads(data, KERNEL).predict(x),
        }[name]
        return interrupted(call, call, wait)

    found = []
    while not found or len(found[-1]) == 2:
        found.append(trial(5 * len(found)))
    return len(found) > 20, sorted({repr(answer) for each in found for answer in each})


@pytest.mark.parametrize("name", ["classify", "learn", "dict", "load"])
@pytest.mark.parametrize("kind", ["nb", "lda"])
def test_a_handler_needs_the_code_that_is_being_loaded(micro, kind, name):
    assert micro(while_code_loads, case(kind)[0], name) == (True, ["0"])
