"""Files of each format version keep opening, with the same answers."""

import pytest

import intbayes_host
from intbayes_host.selftest import FOLDER

SPECIES = ["setosa", "versicolor", "virginica"]
FLOWER = [6, 2.75, 5, 1.5]
PINNED = {  # file: (kind, threshold, readings, probabilities)
    "nb": ("nb", 5818, FLOWER, [0, 29266, 3502]),
    "mixture": ("mixture", 3305, FLOWER, [0, 22120, 10648]),
    "lda": ("lda", 6319, FLOWER, [0, 22658, 10110]),
    "qda": ("qda", 5987, FLOWER, [0, 23686, 9082]),
    "offset": ("nb", 5818, [10**9 + 60, 27, 50, 15], [0, 29559, 3209]),
    "learned": ("nb", 5818, FLOWER, [0, 29266, 3502, 0]),
}


@pytest.mark.parametrize("name", PINNED)
def test_answers(runtime, name):
    def answer(data, x):
        model = loads(data)
        return model.kind, model.threshold, x, model.predict_proba(x), model.labels[:3]

    data = (FOLDER / f"{name}.ib").read_bytes()
    assert runtime(answer, data, PINNED[name][2]) == (*PINNED[name], SPECIES)


def test_statistics_are_there_to_learn_on_from():
    model = intbayes_host.load(FOLDER / "learned.ib")
    assert (model.learned, model.counts, model.labels[3]) == (True, [50, 50, 50, 2], 7)
    model.on_board.learn([9.25, 8.75, 9, 9], 7)
    assert [model.on_board.predict(x) for x in ([9, 9, 9, 9], FLOWER)] == [7, "versicolor"]


def test_version_2_has_names_fills_and_room_to_learn(runtime):
    def answer(data):
        model = loads(data)
        x = {"petal_length": 5, "petal_width": 1.5, "noise": 9}
        found = [model.predict_proba(x), model.distance({"petal_length": 1}), len(model.features)]
        model.learn({"petal_length": 9, "petal_width": 9}, 7)
        return found + [model.predict({"petal_length": 9, "petal_width": 8})]

    assert runtime(answer, (FOLDER / "named.ib").read_bytes()) == [
        [0, 8766, 24002],
        209693420,
        5,
        7,
    ]


def test_the_window_recipe(runtime):
    def answer(data):
        stream = loads(data).stream()
        samples = (
            [at * 37 % 101 - 350, at * 59 % 127 + 440, at * 83 % 131 + 8130] for at in range(48)
        )
        return [(at, label) for at, label in enumerate(map(stream.push, samples)) if label]

    assert runtime(answer, (FOLDER / "windows.ib").read_bytes()) == [(31, "still"), (47, "still")]
