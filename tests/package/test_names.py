"""Readings by name, columns that a model leaves out, and what an absent reading counts as."""

import gc
from functools import cache

import numpy as np
import pytest

import intbayes
import intbayes_host
from samples import model_of, scans, table


@cache
def narrow(kind, absent=-100):
    X, y, names = scans()
    X = X if absent or kind == "nb" else np.nan_to_num(X, nan=-100)
    return intbayes_host.fit(X, y, kind, features=names, budget=1200, absent=absent)


def heard(rows):
    names = scans()[2]
    return [{n: int(v) for n, v in zip(names, row, strict=True) if v == v} for row in rows]


def answers(data, rows):
    model = loads(data)
    calls = model.predict, model.classify, model.distance, model.predict_proba
    return [[call(x) for x in rows] for call in calls] + [[model.bind(x)() for x in rows]]


@pytest.mark.parametrize("kind, absent", [("lda", -100), ("nb", -100.5), ("nb", None)])
def test_dicts_and_rows_with_gaps_get_the_hosts_answers(runtime, kind, absent):
    model, X = narrow(kind, absent), scans()[0][:6]
    lists = [[None if v != v else v for v in row] for row in X.tolist()]
    dicts = [row | {"stranger": "text", 7: None} for row in heard(X)]
    rows, X = dicts[:2] + lists[2:4] + dicts[4:5] + lists[5:], X
    expected = [model.predict(X), model.classify(X), model.distance(X).tolist()]
    expected += [model.predict_proba(X).tolist(), model.predict(X)]
    assert len(model.used) < 40 and model.predict(dicts) == model.predict(X)
    assert runtime(answers, model.data, rows) == expected


def test_any_model_takes_names(runtime):
    model, X = model_of("iris"), table("iris")[0][:4].astype(np.float32).astype(float)
    X[1, 2] = np.nan
    dicts = [{f"x{at + 1}": v for at, v in enumerate(row) if v == v} for row in X.tolist()]
    assert runtime(answers, model.data, dicts)[3] == model.predict_proba(X).tolist()


def test_only_a_used_reading_can_be_missing_or_wrong(runtime):
    def run(data, row, used, unused):
        model = loads(data)
        row[unused] = None
        found = [model.predict(row), model.features[used]]
        row[used] = None
        name = found[1]
        return found, raised(model.predict, row), raised(model.predict, {name: 1})[0]

    model = narrow("lda", None)
    row = np.nan_to_num(scans()[0][0], nan=-100).tolist()
    used = model.features.index(model.used[0])
    unused = next(at for at, name in enumerate(model.features) if name not in model.used)
    assert runtime(run, model.data, row, used, unused) == (
        [model.predict([row])[0], model.used[0]],
        ("ValueError", "a model of kind 'lda' cannot skip a missing reading"),
        "ValueError",
    )


def test_a_bound_dict_is_read_at_each_call(runtime):
    def run(data, rows):
        buffer, found = {}, []
        bound = loads(data).bind(buffer)
        for row in rows:
            buffer.clear()
            buffer.update(row)
            found.append(bound())
        return found

    assert runtime(run, narrow("lda").data, heard(scans()[0][:5])) == [0, 1, 2, 3, 4]


def test_unused_names_stay_out_of_ram(micro):
    def run(small, large):
        sizes, models = [], []
        for data in small, small, large:
            with open("m.ib", "wb") as file:
                file.write(data)
            gc.collect()
            before = gc.mem_alloc()
            models.append(intbayes.load("m.ib", KERNEL))
            gc.collect()
            sizes.append(gc.mem_alloc() - before)
        return sizes[2] - sizes[1]

    X, y, names = scans()
    long = [name * 10 for name in names]
    large = intbayes_host.fit(X, y, "nb", features=long, budget=1200, absent=-100)
    assert micro(run, narrow("nb").data, large.data) < 1000  # the names are 7,000 bytes


def test_a_short_heap_packs_the_names(micro):
    def run(data, rows):
        ballast = []
        model = loads(data)
        model.predict([0] * 120)
        gc.collect()
        while gc.mem_free() > 45_000:
            ballast.append(bytes(2000))
        return [model.distance(x) for x in rows], "place" in repr(model._names.place)

    X, y, names = scans()
    model = intbayes_host.fit(X, y, "lda", features=names, budget=2000, absent=-100)
    rows = [row | {"ap_": 1, "é": 2, 7: 3} for row in heard(X[:9])]
    rows[0][model.used[0]] = 300  # too large for a byte
    micro.heap = "200K"
    assert micro(run, model.data, rows) == (model.distance(rows).tolist(), True)


def test_saving_keeps_the_names_and_only_such_models_need_version_2(runtime):
    def run(data, row):
        loads(data).save("m.ib")
        model = intbayes.load("m.ib", KERNEL)
        model.save("m.ib")
        return model.predict(row), len(model.features), open("m.ib", "rb").read()[4]

    assert runtime(run, narrow("lda").data, heard(scans()[0])[3]) == (3, 120, 2)
    assert model_of("iris").data[4] == 1
