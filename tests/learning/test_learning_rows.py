"""Learning a row at a time: the same answers as the host's, at any scale."""

from array import array
from fractions import Fraction

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import intbayes
import intbayes_host
from intbayes._calls import cells
from intbayes.kernels.layout import FINEST, MAX_COUNT
from samples import TABLES, fit_classes, table


def learn_and_predict(start, X, y, tests):
    model = loads(start) if start else intbayes.new([str(at) for at in range(len(X[0]))], KERNEL)
    for at, label in enumerate(y):
        model.learn(X[at], label)
    return [model.predict(x) for x in tests]


def cells_of(values, half_life):
    model = intbayes.new(["x"], KERNEL)
    for value in values:
        model.learn([value], "a", half_life)
    return list(model._learner.tallies[0].cells), model._learner.tallies[0].offsets


def assert_moments(found, values):
    count, mean, variance, scale = found
    exact = [Fraction(value) for value in values]
    true_mean = sum(exact) / len(exact)
    true_variance = sum((value - true_mean) ** 2 for value in exact) / len(exact)
    unit = Fraction(2) ** -scale
    assert count == len(values)
    assert (mean * unit - true_mean) ** 2 <= true_variance / 10**5
    assert abs(variance * unit**2 - true_variance) <= true_variance / 10**3


def taught(classes, **options):
    model = intbayes.new([f"x{at}" for at in range(len(next(iter(classes.values()))[0]))])
    for label, rows in classes.items():
        for x in rows:
            model.learn(x, label, **options)
    return model


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("from_host", [0, 60])
def test_rows_give_the_hosts_labels(runtime, name, from_host):
    X, y = table(name)
    end = min(len(y) * 2 // 3, 300)
    start = from_host and intbayes_host.fit(X[:from_host], y[:from_host]).data
    rows, tests = slice(from_host, end), X[end : end + 100]
    found = runtime(learn_and_predict, start, X[rows].tolist(), y[rows].tolist(), tests.tolist())
    assert found == intbayes_host.fit(X[:end], y[:end]).predict(tests)


def test_missing_readings_are_left_out_as_on_the_host(runtime):
    X, y = table("wine")
    X = np.where(np.random.default_rng(0).random(X.shape) < 0.3, np.nan, X)
    X[y == 1, 0] = np.nan
    rows = [[None if np.isnan(v) and at % 2 else v for at, v in enumerate(x)] for x in X.tolist()]
    found = runtime(learn_and_predict, None, rows[:120], y[:120].tolist(), rows[120:])
    assert found == intbayes_host.fit(X[:120], y[:120]).predict(X[120:])


NOISE = np.random.default_rng(1).normal(size=200)
SERIES = {
    "tiny": (NOISE * 1e-9).tolist(),
    "huge": (NOISE * 1e12).tolist(),
    "near the largest": (NOISE * 3e37).tolist(),
    "long ints": [10**12 + round(3 * z) for z in NOISE],
    "negative long ints": [-(2**40)] * 5 + [-(2**40) + round(z) for z in NOISE],
    "doubles on an offset": [10**7, *(1e7 + abs(NOISE) / 1000).tolist()],
    "growing": [1e-9 * 1.3**at for at in range(200)],
    "shrinking": [1e12 / 1.3**at for at in range(200)],
    "zeros first": [0] * 50 + (NOISE * 1e-6).tolist(),
    "a spike": [*NOISE.tolist(), 1e12, *NOISE.tolist()],
    "constant": [0.1] * 50,
    "booleans": [True, False, False],
}


@pytest.mark.parametrize("name", SERIES)
def test_statistics_hold_at_any_scale(runtime, name):
    assert_moments(cells.moments(*runtime(cells_of, SERIES[name], None), 0), SERIES[name])


def test_a_million_updates_are_exact(micro):
    def repeat(rounds):
        model = intbayes.new(["x"], KERNEL)
        rows = [[900_000 + at * at * 7919 % 50_000] for at in range(1000)]
        found = []
        for lap in range(rounds):
            for x in rows:
                model.learn(x, 0)
            if lap in (0, rounds - 1):
                found.append(list(model._learner.tallies[0].cells))
        return found

    rounds = 1000 if micro.kernel == "native" else 50
    found = micro(repeat, rounds)
    first, last = (cells.moments(words, None, 0) for words in found)
    assert last[0] == 1000 * rounds and max(found[1][-6:]) < 2**30
    assert last[1:] == pytest.approx(first[1:], rel=1e-9)


def test_a_full_cell_forgets_half_and_never_overflows():
    model = taught({"a": [[-1.6e38], [1.6e38]]})
    words = model._learner.tallies[0].cells
    _, _, variance, scale = cells.moments(words, None, 0)
    cells.store(words, 0, MAX_COUNT, 0, variance << 2 * (FINEST - scale), FINEST)
    model._learner.tallies[0].rows = 2**32
    assert max(words[-6:]) < 2**30
    model.learn([1e37], "a")
    after = cells.moments(model._learner.tallies[0].cells, None, 0)
    assert after[0] == MAX_COUNT // 2 + 1 and after[2] == pytest.approx(variance)
    assert model.predict([0]) == "a"


def test_forgetting_follows_a_drift_to_a_far_smaller_scale(runtime):
    values = [1e12, 2e12] + (NOISE * 1e-9 + 5e-9).tolist() * 8
    count, mean, variance, scale = cells.moments(*runtime(cells_of, values, 8), 0)
    assert 8 < count <= 16
    assert mean / 2**scale == pytest.approx(5e-9, rel=0.2)
    assert variance**0.5 / 2**scale == pytest.approx(1e-9, rel=0.5)


def test_forgetting_changes_the_label():
    drifted = {"a": [[z] for z in NOISE] * 3 + [[z + 20] for z in NOISE], "b": [[-9], [0], [9]]}
    assert taught(drifted).predict([0]) == "a"
    assert taught(drifted, half_life=10).predict([0]) == "b"


def test_one_row_of_each_label_is_enough_and_labels_keep_their_type(runtime):
    labels = [7, "7", 2.5, "grün"]
    rows = [[10 * at, 3300] for at in range(4)]
    found = runtime(learn_and_predict, None, rows, labels, [[x + 1, 0] for x, _ in rows])
    assert repr(found) == repr(labels)


def test_calls_made_earlier_follow_what_is_learned(runtime):
    def follow():
        model = intbayes.new(["x"], KERNEL)
        buffer, wide = array("f", [5]), [5]
        calls = [model.bind(buffer), model.bind(wide)]
        methods = [model.predict, model.classify, model.predict_proba, model.scores]
        found = [raised(calls[0]), raised(model.predict, [5]), raised(model.predict_proba, [5])]
        for label, centre in ("a", 5), ("b", 500), ("long", 10**12), ("c", 900):
            for step in -1, 0, 1:
                model.learn((centre + step,), label)
            wide[0] = centre
            answers = [method(wide) for method in methods]
            found.append(answers[:3] + [len(answers[3]), calls[0](), calls[1]()])
        return found

    found = runtime(follow)
    assert found[:3] == [("ValueError", "this model has learned nothing yet; call learn first")] * 3
    assert found[3:] == [
        ["a", "a", [32768], 1, 0, 0],
        ["b", "b", [0, 32768], 2, 0, 1],
        ["long", "long", [0, 0, 32768], 3, 0, 2],
        ["c", "c", [0, 0, 0, 32768], 4, 0, 3],
    ]


def test_prediction_after_learning_allocates_nothing(micro):
    def locked():
        import micropython

        model = intbayes.new(["x"], KERNEL)
        buffer = array("h", [0])
        run = model.bind(buffer)
        for buffer[0] in 1, 2, 30, 33:
            model.learn(buffer, buffer[0] > 9)
        run()
        micropython.heap_lock()
        index = run()
        micropython.heap_unlock()
        return index, model._table[0]

    assert micro(locked) == (1, 1)


def test_a_failed_call_changes_nothing(runtime):
    def fail():
        model = intbayes.new(["x", "y"], KERNEL)
        model.learn([1, 2], "a")
        before = repr((model.labels, [(t.rows, t.cells[6:]) for t in model._learner.tallies]))
        errors = [
            raised(model.learn, x, label)[0]
            for label in ("a", "new")
            for x in ([1], [1, 2, 3], [1, "2"], "12", [1, float("inf")], [9, -(2**127)])
        ]
        errors += [raised(model.learn, [1, 2], bad)[0] for bad in (None, b"a", [], float("nan"))]
        errors += [raised(model.learn, [1, 2], "a", bad)[0] for bad in (0, 1, 2.5, 2**26)]
        errors += [raised(intbayes.new, bad)[0] for bad in ([], "xy", 3, ["x", "x"], [1])]
        return errors, before == repr(
            (model.labels, [(t.rows, t.cells[6:]) for t in model._learner.tallies])
        )

    readings = ["ValueError"] * 2 + ["TypeError"] * 2 + ["ValueError"] * 2
    assert runtime(fail) == (readings * 2 + ["TypeError"] * 4 + ["ValueError"] * 9, True)


def test_running_out_of_memory_changes_nothing(micro):
    def starve():
        import micropython

        model = intbayes.new(["x"], KERNEL)
        x = [1]
        for _ in range(3):
            model.learn(x, "a")
        before = repr([(t.rows, t.cells) for t in model._learner.tallies])
        x[0] = 1000  # which does not fit, and so takes memory under every engine
        micropython.heap_lock()
        try:
            model.learn(x, "a")
        except MemoryError:
            micropython.heap_unlock()
            return before == repr(
                [(t.rows, t.cells) for t in model._learner.tallies]
            ), model.predict(x)

    assert micro(starve) == (True, "a")


def test_scheduled_callbacks_may_learn_and_answer_at_any_point(micro):
    def interleave(seed):
        import random

        import micropython

        random.seed(seed)
        model = intbayes.new(["x", "y"], KERNEL)
        for value in 0, 1:
            model.learn([value, value], 0)
        answers, wait = [], [0]

        def act():
            label = random.getrandbits(3)
            y = None if label == 3 else random.getrandbits(1) + (10**12 if label == 5 else 0)
            model.learn([100 * label + random.getrandbits(1), y], label)
            answers.append((model.classify([1, None]), model.predict_proba([1, 1])[0]))

        def callback(_):
            if wait:
                wait[0] -= 1
                if wait[0] < 0:
                    wait[0] = random.getrandbits(random.choice((4, 8, 12)))
                    act()
                micropython.schedule(callback, 0)

        act()
        model.save("m.ib")  # so that no callback interrupts an import
        micropython.schedule(callback, 0)
        for _ in range(60):
            act()
        model.save("m.ib")
        wait.clear()
        intbayes.load("m.ib").learn([0, 0], 0)
        return answers, sorted(model.labels), sum(tally.rows for tally in model._learner.tallies)

    answers, labels, rows = micro(interleave, 42)
    assert set(answers) == {(0, 32768)} and labels == list(range(8))
    assert rows == len(answers) + 2 > 100


@pytest.mark.parametrize(("width", "rows"), [(1, 10), (3, 10), (3, 300), (30, 30)])
def test_about_one_gaussian_reading_in_a_hundred_is_unknown(width, rows):
    rng = np.random.default_rng(0)
    unknown = 0
    for _ in range(40):
        model = taught({"a": rng.normal(size=(rows, width)).tolist()})
        unknown += sum(model.classify(x) is None for x in rng.normal(size=(100, width)).tolist())
        assert model.classify([30] * width) is None
    assert 0.002 < unknown / 4000 < 0.02


def test_a_threshold_from_the_host_or_the_user_is_kept():
    trained = intbayes_host.fit(*table("iris"))
    by_hand = taught({"a": [[1, 2, 3, 4]]})
    by_hand.threshold = trained.threshold
    for model in intbayes.loads(trained.data), by_hand:
        model.learn([9, 9, 9, 9], "new")
        assert model.classify([9, 9, 9, 9]) == "new" and model.threshold == trained.threshold


@pytest.mark.parametrize(
    ("priors", "shares"),
    [("learned", [2, 10, 2]), ("uniform", [1, 1, 1]), ([3, 1], [3, 1, 2]), ([1, 0], [1, 0, 1])],
)
def test_priors_keep_their_meaning(priors, shares):
    rows = [[0], [2]]
    model = intbayes.loads(fit_classes({"a": rows, "b": rows * 2}, priors=priors).data)
    for x, label in [(x, "b") for x in rows * 3] + [(x, "c") for x in rows]:
        model.learn(x, label)
    expected = np.array(shares) / sum(shares) * 32768
    assert model.predict_proba([1]) == pytest.approx(expected, abs=100)


@pytest.mark.parametrize("tenth", [0.1, float(np.float32(0.1)), 0.09999999403953552])
def test_a_boards_rounding_of_a_constant_is_not_a_difference(tenth):
    host = fit_classes({"a": [[0, 0.1], [2, 0.1]], "b": [[10, 0.1], [12, 0.1]]})
    model = intbayes.loads(host.data)
    for x, label in (1, "a"), (20, "c"), (22, "c"):
        model.learn([x, tenth], label)
    assert [model.classify([x, tenth]) for x in (1, 11, 21)] == ["a", "b", "c"]


def test_a_model_from_scikit_learn_learns_on():
    X, y = table("iris")
    model = intbayes.loads(intbayes_host.from_sklearn(GaussianNB().fit(X[:40], y[:40])).data)
    for x, label in zip(X[40:], y[40:], strict=True):
        model.learn(x, label)
    assert [model.predict(x) for x in X] == GaussianNB().fit(X, y).predict(X).tolist()


@pytest.mark.parametrize("kind", ["mixture", "qda"])
def test_other_kinds_say_that_they_cannot_learn(kind):
    X, y = table("iris")
    model = intbayes.loads(intbayes_host.fit(X, y, kind).data)
    with pytest.raises(ValueError, match=f"kind '{kind}' cannot learn"):
        model.learn(X[0], 0)
