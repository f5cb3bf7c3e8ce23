"""What `predict` and `bind` take, and what they refuse."""

import gc
from array import array

import numpy as np
import pytest

import intbayes
from samples import fit_classes, model_of, table

CLASSES = {
    7: [[1, 2, 3], [3, 4, 5]],
    "hot": [[101, 90, 80], [103, 92, 84]],
    2.5: [[50] * 3, [52] * 3],
}


@pytest.fixture(scope="module")
def data():
    return fit_classes(CLASSES).data


def test_labels_keep_their_type(runtime, data):
    def answer(data):
        model = loads(data)
        return model.labels, model.features, model.kernel, model.predict([2, 3, 4])

    labels, features, kernel, label = runtime(answer, data)
    assert (labels, features, kernel) == ([2.5, 7, "hot"], ["x1", "x2", "x3"], runtime.kernel)
    assert (label, type(label)) == (7, int)


def test_names_survive_in_any_script(runtime):
    names = ['say "hi"\\', "température\n🙂"]
    model = fit_classes({name: [[at, 0]] for at, name in enumerate(names)}, features=names)

    def answer(data):
        model = loads(data)
        return [[ord(c) for c in name] for name in model.labels + model.features]

    assert runtime(answer, model.data) == [list(map(ord, name)) for name in names * 2]


def test_every_container_gives_the_same_scores(runtime, data):
    def answer(data):
        model = loads(data)
        x = [70, 66, 60]
        forms = [array(code, x) for code in "bBhHiIlLqQfd"]
        forms += [x, tuple(x), [70.0, 66, 60.0], bytes(x), bytearray(x), memoryview(array("h", x))]
        return [(model.predict(x), model.scores(x), model.bind(x)()) for x in forms + forms[::-1]]

    results = runtime(answer, data)
    assert results[0][::2] == (2.5, 0)
    assert results == [results[0]] * 36


def test_negative_readings_keep_their_sign(runtime):
    model = fit_classes(
        {"minus": [[-101], [-99]], "plus": [[155], [157]], "big": [[65435], [65437]]}
    )

    def answer(data):
        model = loads(data)
        signed = [model.predict(array(code, [-100])) for code in "bhilqfd"]
        return signed, model.predict(array("B", [156])), model.predict(array("H", [65436]))

    assert runtime(answer, model.data) == (["minus"] * 7, "plus", "big")


def test_bad_input_raises_and_spoils_nothing(runtime, data):
    def answer(data):
        model = loads(data)
        lengths = [], [1, 2], [1] * 4, (1,), array("f", [1, 2]), array("h"), array("B", [1] * 12)
        types = None, 5, 1.5, "abc", {1, 2, 3}, iter([1, 2, 3])
        items = [1, "2", 3], [1, [2], 3], [1, 2, b"3"], [1, 2, len]
        return (
            {raised(call, x) for x in lengths for call in (model.predict, model.bind)},
            {raised(call, x)[0] for x in types for call in (model.predict, model.bind)},
            [raised(model.predict, x) for x in items],
            model.predict([2, 3, 4]),
        )

    lengths, types, items, label = runtime(answer, data)
    assert lengths == {("ValueError", f"expected 3 readings, got {n}") for n in (0, 1, 2, 4, 12)}
    assert types == {"TypeError"} == {kind for kind, _ in items}
    assert items[0][1] == "reading 1 is a str, not a number"
    assert label == 7


def test_an_array_of_objects_is_refused(micro, data):
    def answer(data):
        return raised(loads(data).predict, array("O", [1, 2, 3]))

    assert micro(answer, data) == ("TypeError", "an array of typecode 'O' holds no readings")


def test_a_bound_call_follows_its_buffer_through_a_resize(runtime, data):
    def answer(data):
        results = []
        for buffer in array("f", [2, 3, 4]), array("h", [2, 3, 4]), [2, 3, 4]:
            run = loads(data).bind(buffer)
            gc.collect()
            seen = [run()]
            buffer.extend(buffer[:] * 1 if type(buffer) is list else buffer[:])
            for _ in range(500):  # moves the items
                buffer.append(buffer[0])
            seen.append(raised(run))
            buffer[3:] = buffer[:0]
            buffer[0], buffer[1], buffer[2] = 102, 91, 82
            gc.collect()
            seen.append(run())
            buffer[1:] = buffer[:0]
            results.append(seen + [raised(run)])
        return results

    errors = [("ValueError", f"expected 3 readings, got {count}") for count in (506, 1)]
    assert runtime(answer, data) == [[1, errors[0], 2, errors[1]]] * 3


def test_a_bound_call_allocates_nothing(micro):
    def answer(data, row):
        import micropython

        model = loads(data)
        wild = [float("inf"), -1e30, 1e-44] * 10
        buffers = array("f", row), array("f", wild), array("i", [2**31 - 1] * 30), row, wild
        labels = [0] * len(buffers)
        for at, buffer in enumerate(buffers):
            run = model.bind(buffer)
            micropython.heap_lock()
            labels[at] = run()
            micropython.heap_unlock()
        return labels, [model.predict(buffer) for buffer in buffers]

    bound, predicted = micro(
        answer, model_of("breast_cancer").data, table("breast_cancer")[0][0].tolist()
    )
    assert bound == predicted


def test_a_callback_that_predicts_does_not_disturb_a_call(micro):
    def answer(data, first, second):
        import micropython

        model = loads(data)
        calls = model.predict, model.predict_proba, model.distance
        expected = [[call(x) for call in calls] for x in (first, second)]
        inner = []

        def interrupt(left):
            inner.append([call(second) for call in calls] == expected[1])
            if left:
                micropython.schedule(interrupt, left - 1)

        micropython.schedule(interrupt, 3000)
        outer = []
        while len(inner) <= 3000:
            outer.append([call(first) for call in calls] == expected[0])
        return expected[0][0] != expected[1][0], all(inner), all(outer)

    rows = [[5.1, 3.5, None, 0.2], (6.9, 3.1, 5.4, 2.1)]
    assert micro(answer, model_of("iris").data, *rows) == (True, True, True)


def test_numpy_rows_work_on_cpython(data):
    model = intbayes.loads(data)
    row = np.array([2, 3, 4], dtype=np.float32)
    assert model.predict(row) == model.predict(list(row)) == 7
