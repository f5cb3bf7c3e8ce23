"""Probabilities, scores, missing readings and "unknown", against scikit-learn."""

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import intbayes
import intbayes_host
from intbayes_host.demo import twonorm
from samples import TABLES, fit_classes, model_of, table


@pytest.mark.parametrize("name", TABLES)
def test_labels_probabilities_and_scores_are_scikit_learns(name):
    X, y = table(name)
    estimator = GaussianNB().fit(X[::2], y[::2])
    model, held_out = intbayes_host.from_sklearn(estimator), X[1::2]
    assert model.predict(held_out) == estimator.predict(held_out).tolist()
    assert model.predict_proba(held_out) / 32768 == pytest.approx(
        estimator.predict_proba(held_out), abs=0.005
    )
    logs = estimator.predict_joint_log_proba(held_out[:20])
    scores = np.array([model.on_board.scores(x) for x in held_out[:20]]) / 1024
    assert scores == pytest.approx(logs - logs.max(axis=1, keepdims=True), rel=0.002, abs=0.02)


def test_a_missing_reading_is_as_if_the_feature_had_never_been():
    X, y = table("wine")
    model = intbayes_host.from_sklearn(GaussianNB(var_smoothing=0).fit(X, y))
    present = [0, 2, 3, 5, 8]
    reduced = GaussianNB(var_smoothing=0).fit(X[:, present], y)
    gaps = np.full(X.shape, np.nan)
    gaps[:, present] = X[:, present]
    expected = reduced.predict_proba(X[:, present])
    assert model.predict_proba(gaps) / 32768 == pytest.approx(expected, abs=0.005)


def test_classify_turns_away_what_looks_like_no_class(runtime):
    def answer(data):
        model = loads(data)
        rows = (
            [5.0, 3.4, 1.5, 0.2],
            [5.0, None, 1.5, 0.2],
            [0] * 4,
            [None] * 4,
            [5.0, 1e30, 1.5, 0.2],
        )
        verdicts = [model.classify(x) for x in rows]
        model.threshold = model.distance([0] * 4)
        return verdicts, model.classify([0] * 4) == model.predict([0] * 4)

    assert runtime(answer, model_of("iris").data) == ([0, 0, None, None, None], True)


def test_classify_watches_a_column_that_the_ranking_leaves_out():
    model = fit_classes({"a": [[-1, 3300], [1, 3300]], "b": [[9, 3300], [11, 3300]]})
    assert model.classify([[10, 3300], [10, 3301], [10, 0]]) == ["b", "b", None]


@pytest.mark.parametrize("rate", [0.01, 0.1])
def test_false_alarms_come_at_the_stated_rate_on_heavy_tails(rate):
    rng = np.random.default_rng(0)
    y = np.arange(24000) % 3
    X = rng.standard_t(3, (len(y), 5)) + 4 * y[:, None]
    model = intbayes_host.fit(X[:6000], y[:6000], false_alarms=rate)
    assert model.classify(X[6000:]).count(None) / 18000 == pytest.approx(rate, rel=0.3)


def test_one_class_is_an_anomaly_detector():
    X = twonorm().X
    model = intbayes.loads(intbayes_host.fit(X[::2], ["normal"] * 3700).data)
    assert model.predict_proba(X[1]) == [32768]
    assert sum(model.classify(x) is None for x in X[:400:2]) <= 6
    assert all(model.classify(x + 1) is None for x in X[1:100:2])
