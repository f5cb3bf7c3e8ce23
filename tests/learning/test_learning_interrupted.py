"""Handlers, threads and a full heap in the middle of learning."""

import pytest

import intbayes
from samples import fit_classes

SMALL = {"a": [[0, 1], [2, 4]], "b": [[10, 1], [13, 2]]}


def at_every_point(data, call, act):
    """Run `call` again and again, with a handler at its next branch each time."""
    import micropython

    for name, last in ("good", "c"), ("bad", ""):
        with open(name, "w") as file:
            file.write("1,2,a\n50,2," + last + "\n")
    calls = {  # what to do first, the call, and the rows that it adds
        "first learn": (0, lambda: model.learn([1, 2], "a"), {"a": 1}),
        "learn": (2, lambda: model.learn([1, 2], "a"), {"a": 1}),
        "misfit": (2, lambda: model.learn([1, 2000], "a"), {"a": 1}),
        "new label": (2, lambda: model.learn([50, 2], "c"), {"c": 1}),
        "rebuild": (2, lambda: model.predict([1, 2]), {}),
        "csv": (0, lambda: model.learn_csv("good"), {"a": 1, "c": 1}),
        "bad csv": (2, lambda: raised(model.learn_csv, "bad"), {}),
        "first save": (0, lambda: model.save("m.ib"), {}),
        "save": (2, lambda: model.save("m.ib"), {}),
    }
    before, function, added = calls[call]
    wait, errors = [0], []

    def handle():
        if act != "answer":
            model.learn([1, 3], "a")
            model.learn([90, 3], "d")
            assert model.predict([90, 3]) == "d"
        assert model.predict([12, 1]) == "b"

    def handler(_):
        wait[0] -= 1
        if wait[0] > 0:
            micropython.schedule(handler, None)
        elif wait[0] == 0:
            errors.append(raised(handle))

    for point in range(1, 100_000):
        with open("m.ib", "wb") as file:
            file.write(data)
        model = intbayes.load("m.ib", KERNEL)
        for _ in range(before):
            model.learn([1, 2], "a")
        wait[0] = point
        micropython.schedule(handler, None)
        function()
        left, wait[0] = wait[0], 0
        if left:
            return point
        assert errors.pop() is None, point
        intbayes.load("m.ib", KERNEL).learn([1, 1], "a")
        assert act == "answer" or model.predict([90, 3]) == "d", point
        model.learn([11, 1], "b")
        model.save("m.ib")
        model = intbayes.load("m.ib", KERNEL)
        model.learn([11, 1], "b")
        expected = {"a": 2 + before, "b": 4}
        for label, rows in list(added.items()) + [("a", 1), ("d", 1)] * (act != "answer"):
            expected[label] = expected.get(label, 0) + rows
        tallies = model._learner.tallies
        assert {model.labels[at]: t.rows for at, t in enumerate(tallies)} == expected, point
        assert all(tally.rows == tally.cells[-6] for tally in tallies), point


CALLS = "first learn,learn,misfit,new label,rebuild,csv,bad csv,first save,save".split(",")  # noqa: SIM905


@pytest.mark.parametrize("act", ["learn", "answer"])
@pytest.mark.parametrize("call", CALLS)
def test_a_handler_at_every_point_loses_nothing(micro, call, act):
    assert micro(at_every_point, fit_classes(SMALL).data, call, act) > 2


def test_two_threads_learn_answer_and_save_at_once(micro):
    def race(data):
        import _thread
        import time

        with open("m.ib", "wb") as file:
            file.write(data)
        model, done = intbayes.load("m.ib", KERNEL), []

        def work(label, centre):
            for at in range(200):
                model.learn([centre + at % 3, at % 5], label)
                model.learn([at % 3, at % 5], "a")
                assert model.predict([centre + 1, 2]) == label
                if at % 20 == 0:
                    model.save("m.ib")

        for job in ("c", 50), ("d", 90):
            _thread.start_new_thread(lambda *job: done.append(raised(work, *job)), job)
        while len(done) < 2:
            time.sleep(0.01)
        model.save("m.ib")
        model = intbayes.load("m.ib")
        model.learn([11, 1], "b")
        return done, {model.labels[at]: t.cells[-6] for at, t in enumerate(model._learner.tallies)}

    counts = {"a": 402, "b": 3, "c": 200, "d": 200}
    assert micro(race, fit_classes(SMALL).data) == ([None, None], counts)


@pytest.mark.parametrize("call", ["learn", "predict", "learn_csv", "save"])
def test_a_model_works_after_any_allocation_has_failed(micro, call):
    def starve(data, call):
        """A handler locks the heap at each branch in turn, so the next allocation fails."""
        import micropython

        with open("rows", "w") as file:
            file.write("1,2,a\n50,2,c\n")
        given = {"learn": ([50, 2], "c"), "predict": ([1, 2],), "learn_csv": ("rows",)}
        given, wait, failures = given.get(call, ("m.ib",)), [0], 0

        def handler(_):
            wait[0] -= 1
            if wait[0] > 0:
                micropython.schedule(handler, None)
            elif wait[0] == 0:
                micropython.heap_lock()

        for point in range(2, 100_000):
            with open("m.ib", "wb") as file:
                file.write(data)
            model = intbayes.load("m.ib", KERNEL)
            if call == "predict" or point & 1:
                model.learn([11, 1], "b")
            method, failed, wait[0] = getattr(model, call), False, point >> 1
            micropython.schedule(handler, None)
            try:
                method(*given)
            except MemoryError:
                failed = True
            left, wait[0] = wait[0], 0
            if not left:
                micropython.heap_unlock()
            elif point & 1:
                return failures
            failures += failed
            assert model.predict([12, 1]) == "b", point
            assert "c" not in model.labels or model.predict([50, 2]) == "c", point
            assert not failed or model.labels == ["a", "b"], point
            model.learn([90, 3], "d")
            model.save("m.ib")
            assert intbayes.load("m.ib").predict([90, 3]) == "d", point

    assert micro(starve, fit_classes(SMALL).data, call) > 5


def test_a_handler_may_save_at_every_point_of_a_save(micro):
    def trials():
        import os

        import micropython

        model, wait, wrong = intbayes.new(["x"], KERNEL), [0], 0

        def handler(_):
            wait[0] -= 1
            if wait[0] > 0:
                micropython.schedule(handler, 0)
            elif not wait[0]:
                model.threshold += 1
                model.save("m.ib")

        model.learn([1], "a")
        model.save("m.ib")
        for point in range(1, 10000):
            wait[0] = point
            micropython.schedule(handler, 0)
            model.save("m.ib")
            if wait[0] > 0:
                wait[0] = -1
                return point > 50, wrong, "m.ib.saving" in os.listdir()
            wrong += intbayes.load("m.ib").threshold != model.threshold

    assert micro(trials) == (True, 0, False)
