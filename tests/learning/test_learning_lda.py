"""LDA learns behind its fixed projection, and so do models that leave columns out."""

import hashlib
import sys
from functools import cache

import numpy as np
import pytest

import intbayes
import intbayes_host
from intbayes_host.cli import main
from intbayes_host.dataset import dataset
from intbayes_host.kinds import forms_for
from intbayes_host.modelfile.coefficients import real_outputs, real_rows
from intbayes_host.selftest import FOLDER
from intbayes_host.training import Settings
from intbayes_host.training.run import _finished, _fit
from samples import scans, table


@cache
def blobs():
    """Six classes, of which the first two alone show just one of the directions that matter."""
    rng = np.random.default_rng(0)
    y = np.arange(360) % 6
    X = (rng.normal(size=(360, 8)) + 7 * np.eye(8)[y]) @ rng.normal(size=(8, 8))
    return X.astype(np.float32).astype(float), y


@cache
def two_classes():
    X, y = blobs()
    return intbayes_host.fit(X[y < 2], y[y < 2], "lda")


def teach(data, rows, labels, probes, half_life=None):
    model = loads(data)
    bound = model.bind(probes[-1])
    bound(), model.classify(probes[0])
    for x, label in zip(rows, labels):  # noqa: B905
        model.learn(x, label, half_life)
    model.save("m.ib")
    found = [model.classify(x) for x in probes]
    assert model.labels[bound()] == model.predict(probes[-1])
    return found, open("m.ib", "rb").read()


def test_five_rows_teach_a_class(runtime):
    X, y = blobs()
    new = np.flatnonzero(y >= 2)[:20]
    found, data = runtime(teach, two_classes().data, X[new].tolist(), y[new].tolist(), X.tolist())
    model = intbayes_host.Model(data)
    assert np.mean(np.array(found) == y) > 0.95 and found == model.classify(X)
    assert (model.learned, model.counts) == (True, [60, 60, 5, 5, 5, 5])
    assert not two_classes().learned and len(data) < len(two_classes().data) + 300
    assert model.classify(X[:1] + 50) == [None]


def test_a_mean_is_exact_across_a_save(runtime):
    X, y = blobs()
    rows = X[y == 3].tolist()
    data = runtime(teach, two_classes().data, rows[:7], ["new"] * 7, rows[:1])[1]
    model = intbayes_host.Model(runtime(teach, data, rows[7:], ["new"] * 53, rows[:1])[1])
    row = real_rows(model.sections)[-1]
    mean = [X[y == 3].mean(axis=0)[o.positions] @ o.weights for o in real_outputs(model.sections)]
    assert np.abs((row.means - mean) / row.deviations).max() < 0.005


def test_a_half_life_follows_drift(runtime):
    X, y = blobs()
    moved = X[y == 4].tolist()
    kept = runtime(teach, two_classes().data, moved[:30], [0] * 30, moved[30:])[0]
    followed = runtime(teach, two_classes().data, moved[:30], [0] * 30, moved[30:], 4)[0]
    assert kept.count(0) < 10 and followed.count(0) > 26


def test_a_refused_row_changes_nothing(runtime):
    def run(data, x):
        model = loads(data)
        model.learn(x, 0)
        before = model.scores(x)
        bad = [None] + x[1:], [float("inf")] + x[1:], x[1:], ["1"] + x[1:], {"x1": 1}
        errors = [raised(model.learn, row, "new")[0] for row in bad]
        errors += [raised(model.learn, x, label)[0] for label in (None, float("nan"), [1])]
        errors.append(raised(model.learn, x, "new", 1)[0])
        return errors, model.labels, model.scores(x) == before

    errors = ["ValueError"] * 3 + ["TypeError", "ValueError"] + ["TypeError"] * 3 + ["ValueError"]
    assert runtime(run, two_classes().data, blobs()[0][0].tolist()) == (errors, [0, 1], True)


def test_a_file_is_learned_whole_or_not_at_all(runtime):
    def run(data, text, x):
        model = loads(data)
        with open("rows.csv", "w") as file:
            file.write(text + "1,2\n")
        error = raised(model.learn_csv, "rows.csv")[0], model.labels[:]
        with open("rows.csv", "w") as file:
            file.write(text)
        rows = model.learn_csv("rows.csv", lambda percent: model.learn(x[5], "meanwhile"))
        return error, rows, model.labels, [model.predict(row) for row in x[:4] + x[5:]]

    X, y = blobs()
    text = "".join(",".join(map(str, [*X[at], y[at]])) + "\n" for at in range(30) if y[at] < 4)
    assert runtime(run, two_classes().data, text, X[:6].tolist()) == (
        ("ValueError", [0, 1]),
        20,
        [0, 1, "meanwhile", 2, 3],
        [0, 1, 2, 3, "meanwhile"],
    )


def test_handlers_may_learn_and_answer_at_any_point():
    """A trace function stands in for a handler, at every line of the learner's."""
    X, y = blobs()
    model, rows, taught = intbayes_host.Model(two_classes().data).on_board, X.tolist(), []

    def handler(frame, event, _):
        if not frame.f_code.co_filename.endswith("means.py"):
            return None
        if event == "line" and frame.f_lineno not in taught and frame.f_code.co_name == "_add":
            taught.append(frame.f_lineno)
            model.learn(rows[3], 3)
            assert model.predict(rows[0]) == 0
        return handler

    sys.settrace(handler)
    try:
        for _ in range(3):
            model.learn(rows[2], 2)
    finally:
        sys.settrace(None)
    assert len(taught) > 20 and model._learner.counts[2:] == [3, len(taught)]


def test_an_older_file_says_why_it_cannot_learn(runtime):
    def run(data):
        model = loads(data)
        return raised(model.learn, [6, 3, 5, 1.5], "new")[1], model.predict([6, 2.75, 5, 1.5])

    message, label = runtime(run, (FOLDER / "lda.ib").read_bytes())
    assert "train it again" in message and label == "versicolor"


def test_damaged_sections_are_refused_or_harmless(micro):
    def run(files, x):
        outcomes = set()
        for data in files:
            model = loads(data)
            outcomes.add((raised(model.learn, x, "new") or ["ran"])[0])
            model.predict(x)
        return outcomes

    body, files = two_classes().data[:-8], []
    start = body.index(b"ROOM") + 8
    for at in range(start, len(body), 7):
        changed = body[:at] + bytes([body[at] ^ 0x28]) + body[at + 1 :]
        files.append(changed + hashlib.sha256(changed).digest()[:8])
    assert micro(run, files, blobs()[0][0].tolist()) == {"ran", "ValueError"}


@pytest.mark.parametrize("kind", ["nb", "lda"])
def test_a_room_is_added_by_name_to_a_model_with_fewer_columns(runtime, kind):
    def run(data, rows, probes):
        with open("m.ib", "wb") as file:
            file.write(data)
        for part in rows[:4], rows[4:]:
            model = intbayes.load("m.ib", KERNEL)
            for x in part:
                model.learn(x, "attic")
                model.predict(x)
            model.save("m.ib")
            model.save("m.ib")
        return [model.predict(x) for x in probes], len(model.features), open("m.ib", "rb").read()

    X, y, names = scans()
    old = y != 2
    model = intbayes_host.fit(X[old], y[old], kind, features=names, budget=1500, absent=-100)
    dicts = [{n: v for n, v in zip(names, row, strict=True) if v == v} for row in X.tolist()]
    found, width, data = runtime(run, model.data, dicts[2:42:5], dicts[100:130])
    right = [a == (b if b != 2 else "attic") for a, b in zip(found, y[100:130], strict=True)]
    learned = intbayes_host.Model(data)
    assert sum(right) >= 28 and width == 120 and learned.predict(X[100:130]) == found
    assert learned.counts[-1] == 8 and learned.used == model.used


def test_only_the_nearest_part_of_a_class_moves():
    X, y = table("iris")
    data, form = dataset(X, (y == 1) * 1, [0, 1], list("abcd")), forms_for("auto")[6]
    form = form.regularized()[1]
    model = _finished(_fit(form, data, Settings()), form, data, Settings())
    for x in X[y == 0][:3].tolist() + X[y == 2][:5].tolist():
        model.on_board.learn(x, 0)
    assert form.name == "lda, 2 parts"
    assert sorted(model.on_board._learner.counts - model.sections.means.counts) == [0, 0, 3, 5]


def test_a_stream_gives_a_label_that_was_taught_from_its_features(runtime):
    def run(data, samples):
        model = loads(data)
        stream, found = model.stream(), []
        for sample in samples:
            label = stream.push(sample)
            if label is not None:
                found.append(label)
                if len(found) <= 5:
                    model.learn(stream.features, "taught")
        return found

    rng = np.random.default_rng(0)
    for name, size in ("calm", 10), ("rough", 100):
        np.savetxt(f"{name}.csv", rng.normal(size=(3000, 2)) * size, "%d", ",")
    assert main(["train", "calm.csv", "rough.csv", "--window=32", "--hop=32", "--model=lda"]) == 0
    samples = (rng.normal(size=(32 * 15, 2)) * 30 + 200).astype(int).tolist()
    found = runtime(run, intbayes_host.load("model.ib").data, samples)
    assert found[0] != "taught" and found[5:] == ["taught"] * 10
