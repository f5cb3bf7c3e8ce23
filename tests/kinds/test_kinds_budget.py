"""A budget is met by leaving columns out, and the default kind says when another is better."""

import numpy as np
import pytest

import intbayes_host
from intbayes_host import InputError
from intbayes_host.arrays import default_names
from intbayes_host.costs import coefficient_bytes
from intbayes_host.dataset import dataset
from intbayes_host.kinds import CHOICES
from intbayes_host.training import Settings, train
from intbayes_host.training.hint import better_kind
from samples import table


def noise(rows, width, classes):
    return np.random.default_rng(0).normal(size=(rows, width)), np.arange(rows) % classes


def as_data(X, y):
    return dataset(X, y, list(range(y.max() + 1)), default_names(X.shape[1]))


@pytest.mark.parametrize("kind", CHOICES)
def test_every_kind_keeps_the_columns_that_matter(kind):
    X, y = noise(300, 200, 3)
    X[:, [17, 150]] += 5 * np.eye(3)[y, :2]
    model = intbayes_host.fit(X * 10.0 ** (np.arange(200) % 7), y, kind, budget=700)
    assert coefficient_bytes(model) <= 700 and len(model.features) == 200
    assert {"x18", "x151"} <= set(model.used)


def test_a_column_that_only_helps_another_is_found():
    X, y = noise(400, 100, 2)
    X[:, 40] = X[:, 7] * 3 + 0.3 * X[:, 40] + 2 * y
    assert {"x8", "x41"} <= set(intbayes_host.fit(X, y, "lda", budget=200).used)


def test_the_held_out_rows_have_no_say_in_the_columns():
    assert (
        train(as_data(*noise(120, 1500, 2)), Settings("lda", budget=900)).evaluation.accuracy < 0.7
    )


def test_many_classes_get_fewer_directions():
    X, y = noise(600, 30, 40)
    X[:, :3] += 9 * np.random.default_rng(1).normal(size=(40, 3))[y]
    model = intbayes_host.fit(X, y, "lda", budget=2500)
    assert coefficient_bytes(model) <= 2500 and np.mean(model.predict(X) == y) > 0.9


def test_a_model_that_fits_is_left_whole():
    X, y = table("wine")
    assert intbayes_host.fit(X, y, budget=8000).data == intbayes_host.fit(X, y).data


def test_the_least_budget_that_a_refusal_names_works():
    X, y = table("wine")
    with pytest.raises(InputError, match=r"about (\d+) bytes for a single column") as error:
        intbayes_host.fit(X, y, "auto", budget=20)
    least = int(str(error.value).split("about ")[1].split()[0])
    assert len(intbayes_host.fit(X, y, "auto", budget=least).used) == 1


def test_the_hint_comes_only_when_another_kind_is_clearly_better():
    X, y = noise(600, 4, 2)
    X[:, 0] += y
    assert better_kind(as_data(X, y), Settings()) is None
    X[:, :2] = X[:, 1:2] * 3 + np.outer(y, [1, 0]) + 0.1 * X[:, 2:]
    hint = better_kind(as_data(X, y), Settings())
    assert hint.accuracy > 0.95 and hint.default_accuracy < 0.7
    assert train(as_data(X, y), Settings(hint.choice)).evaluation.accuracy > 0.95
