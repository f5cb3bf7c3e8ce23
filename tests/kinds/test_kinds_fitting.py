"""What each kind learns, how awkward tables are handled, and what auto chooses."""

from dataclasses import replace

import numpy as np
import pytest

from intbayes_host import InputError, fit, train
from intbayes_host.arrays import default_names
from intbayes_host.costs import coefficient_bytes, worst_instructions
from intbayes_host.dataset import dataset
from intbayes_host.training import Settings
from samples import table

KINDS = ("mixture", "lda", "qda")


def rows_of(X, y, groups=None):
    return dataset(X, y, list(range(y.max() + 1)), default_names(X.shape[1]), groups)


def trained(X, y, kind, **options):
    return train(rows_of(X, y), Settings(kind, **options))


def noise(rows, columns):
    return np.random.default_rng(0).normal(size=(rows, columns))


def blobs(rows=300, columns=4, classes=3):
    y = np.arange(rows) % classes
    return noise(rows, columns) + 6 * y[:, None], y


def checkerboard():
    corners = np.random.default_rng(1).integers(0, 2, (400, 2))
    return 8 * corners + noise(400, 2), corners.sum(axis=1) % 2


def parallel_lines():
    X, y = noise(400, 2), np.arange(400) % 2
    return np.column_stack([10 * X[:, 0], 10 * X[:, 0] + X[:, 1] / 2 + 4 * y]), y


def crossed_lines():
    X, y = noise(400, 2), np.arange(400) % 2
    return np.column_stack([X[:, 0], X[:, 0] * (2 * y - 1) + X[:, 1] / 30]), y


@pytest.mark.parametrize(
    ("kind", "shape"), [("mixture", checkerboard), ("lda", parallel_lines), ("qda", crossed_lines)]
)
def test_each_kind_learns_what_naive_bayes_cannot(kind, shape):
    assert trained(*shape(), "nb").evaluation.accuracy < 0.7
    for chosen in (kind, "auto"):
        assert trained(*shape(), chosen).evaluation.accuracy > 0.93


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["breast_cancer", "digits"])
def test_integers_agree_with_floats(kind, name):
    data = rows_of(*table(name))
    assert train(data, Settings(kind), test=data).evaluation.agreement >= 0.999


@pytest.mark.parametrize("kind", [*KINDS, "auto"])
def test_units_change_nothing(kind):
    X, y = table("iris")
    units = np.array([7, -1e-9, 1e20, 0.3])
    first, second = trained(X, y, kind), trained(X * units + 5 * units, y, kind)
    assert [each.accuracy for each in first.candidates] == [
        each.accuracy for each in second.candidates
    ]
    shares = first.model.predict_proba(X) - second.model.predict_proba(X * units + 5 * units)
    assert np.abs(shares).max() < 0.005 * 32768


def spiked(X, y):
    X[5, 1] = 1e30
    return X, y


AWKWARD = {
    "constant columns": lambda X, y: (np.column_stack([X, 0 * y, 0 * y + 0.1]), y),
    "a column fixed in each class": lambda X, y: (np.column_stack([X, y]), y),
    "repeated columns": lambda X, y: (np.hstack([X, X]), y),
    "a spike": spiked,
    "a class of one row": lambda X, y: (np.vstack([X, X[:1] - 30]), np.append(y, 3)),
    "one class": lambda X, y: (X, 0 * y),
    "more columns than rows": lambda X, y: blobs(15, 60),
    "scattered gaps": lambda X, y: (np.where(noise(4, 300).T > 1.3, np.nan, X), y),
    "gaps in most rows": lambda X, y: (np.where(noise(4, 300).T > 0.7, np.nan, X), y),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [*KINDS, "auto"])
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables(kind, case):
    assert trained(*AWKWARD[case](*blobs()), kind).evaluation.accuracy > 0.95


def test_qda_keeps_narrow_classes_apart_beside_a_wide_one():
    y = np.arange(300) % 3
    X = noise(300, 4) * np.array([1e-6, 1, 1e6])[y, None]
    assert trained(X, y, "qda").evaluation.accuracy == 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_prior_of_zero_never_wins(kind):
    X, y = blobs()
    assert set(fit(X, y, kind, priors=[0, 1, 1]).predict(X)) == {1, 2}


@pytest.mark.parametrize("kind", KINDS)
def test_classify_keeps_its_rate_and_sees_a_move_that_ranks_nothing(kind):
    X, y = blobs(6000)
    model = fit(X[:3000], y[:3000], kind, false_alarms=0.05)
    assert 0.03 < model.classify(X[3000:]).count(None) / 3000 < 0.07
    assert set(model.classify(X[:50] + [100, -100, 0, 0])) == {None}


def test_held_out_rows_with_gaps_are_left_out_for_lda_and_counted():
    X, y = blobs()
    holed = X.copy()
    holed[:7, 0] = np.nan
    evaluation = train(rows_of(X, y), Settings("lda"), test=rows_of(holed, y)).evaluation
    assert evaluation.rows == 293
    assert "cannot score the 7 that lack a reading" in evaluation.method
    holed[:, 0] = np.nan
    with pytest.raises(InputError, match="Every test row lacks a reading"):
        train(rows_of(X, y), Settings("lda"), test=rows_of(holed, y))
    with pytest.raises(InputError, match="every row has one"):
        fit(holed, y, "lda")


def test_auto_gives_a_model_that_takes_gaps_if_its_rows_have_any():
    X, y = parallel_lines()
    X[0, 0] = np.nan
    assert len(fit(X, y, "auto").predict(X)) == len(X)


def test_auto_takes_the_cheapest_of_equals():
    training = trained(*blobs(), "auto")
    assert [each.name for each in training.candidates if each.chosen] == ["nb"]
    chosen = training.candidates[0]
    assert chosen.bytes == coefficient_bytes(training.model)
    assert chosen.cost == worst_instructions(training.model)
    assert trained(*blobs(), "mixture").candidates == []


def test_held_out_rows_have_no_say_in_the_choice():
    X, y = table("wine")
    scrambled = X.copy()
    held_out = rows_of(X, y).split(0.3, 0)[1].rows
    scrambled[held_out] = X[held_out[::-1]]
    first, second = (trained(rows, y, "auto").candidates for rows in (X, scrambled))
    assert [(each.form, each.accuracy, each.chosen) for each in first] == [
        (each.form, each.accuracy, each.chosen) for each in second
    ]


def test_cross_validation_never_parts_a_group():
    groups = np.repeat(np.arange(30), 20)
    X = 50 * noise(30, 3)[groups] + noise(600, 3)  # only a row's own group tells its label
    data = rows_of(X, groups % 2, groups)

    def best(rows):
        return max(each.accuracy for each in train(rows, Settings("auto"), test=rows).candidates)

    assert best(replace(data, groups=None)) > 0.95
    assert best(data) < 0.8


@pytest.mark.parametrize("kind", ["nb", *KINDS, "auto"])
def test_every_kind_honours_a_budget(kind):
    X, y = table("wine")
    size = coefficient_bytes(fit(X, y, kind))
    assert coefficient_bytes(fit(X, y, kind, budget=size)) <= size
    assert coefficient_bytes(fit(X, y, kind, budget=300)) <= 300
    with pytest.raises(InputError, match=r"needs about \d+ bytes .* the budget is 30\."):
        fit(X, y, kind, budget=30)


def test_a_budget_steers_auto():
    free = trained(*crossed_lines(), "auto")
    budget = coefficient_bytes(free.model) - 1
    tight = trained(*crossed_lines(), "auto", budget=budget)
    assert coefficient_bytes(tight.model) <= budget
    assert [each.over_budget for each in tight.candidates] == [
        each.bytes > budget for each in tight.candidates
    ]


def test_forms_that_cannot_fit_are_never_fitted():
    X, y = blobs(120, 300, 10)
    with pytest.raises(InputError, match="300 features and 10 classes are too many"):
        fit(X, y, "qda")
    candidates = trained(X, y, "auto").candidates
    assert {each.accuracy for each in candidates if each.form.kind.name == "qda"} == {None}


def test_a_sample_keeps_rare_classes():
    y = np.append(np.zeros(1000, int), [1] * 8)
    assert rows_of(noise(1008, 1), y).sample(100, 0).class_counts().tolist() == [92, 8]


@pytest.mark.parametrize("options", [{"model": "forest"}, {"budget": 0}])
def test_bad_settings_are_refused(options):
    with pytest.raises(InputError, match="forest|above 0"):
        Settings(**options)


@pytest.mark.filterwarnings("error")
def test_an_offset_beyond_a_floats_precision_is_refused_cleanly():
    X = [[0.0], [1.0], [2.0], [1e30], [1e30], [1e30]]
    with pytest.raises(InputError, match="too small"):
        fit(X, [0, 0, 0, 1, 1, 1], "qda")
