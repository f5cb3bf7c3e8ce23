"""LDA and QDA that scikit-learn fitted give its answers."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from intbayes_host import InputError, from_sklearn
from samples import table

ESTIMATORS = [
    LDA(),
    LDA(n_components=1, store_covariance=True),
    LDA(solver="lsqr", shrinkage="auto"),
    make_pipeline(StandardScaler(), LDA(solver="eigen", shrinkage=0.1)),
    make_pipeline(MinMaxScaler(), LDA()),
    QDA(reg_param=0.01),
    make_pipeline(StandardScaler(), QDA(reg_param=0.1)),
]


def assert_same_answers(estimator, X):
    model = from_sklearn(estimator)
    assert np.mean(model.predict(X) == estimator.predict(X)) >= 0.999
    assert np.abs(model.predict_proba(X) / 32768 - estimator.predict_proba(X)).max() < 0.01


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=range(len(ESTIMATORS)))
@pytest.mark.parametrize("name", ["iris", "breast_cancer", "digits"])
def test_same_answers(estimator, name):
    X, y = table(name)
    assert_same_answers(clone(estimator).fit(X, y), X)


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("kind", [LDA, QDA])
@pytest.mark.parametrize("priors", [[0.9, 0.09, 0.01], [0, 0.5, 0.5], [0.5, 0, 0.5]])
def test_priors(kind, priors):
    X, y = table("iris")
    assert_same_answers(kind(priors=priors).fit(X, y), X)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_more_classes_than_features(dtype):
    X, y = table("digits")
    X = X[:, [20, 28, 36]].astype(dtype)
    assert_same_answers(LDA().fit(X, y), X)


def nearly_repeated(noise):
    random = np.random.default_rng(0)
    y = np.arange(400) % 2
    first = random.normal(size=400)
    return np.column_stack([first, first + noise * (random.normal(size=400) + 3 * y)]), y


def test_a_nearly_repeated_column_converts_while_integers_can_show_it():
    X, y = nearly_repeated(5e-4)
    assert_same_answers(LDA().fit(X, y), X)
    with pytest.raises(InputError, match="differences too small"):
        from_sklearn(LDA(solver="lsqr").fit(*nearly_repeated(1e-6)))


@pytest.mark.parametrize("estimator", [LDA(), LDA(store_covariance=True), QDA()], ids=range(3))
def test_classify_passes_gaussian_rows_without_being_shown_any(estimator):
    random = np.random.default_rng(0)
    y = np.arange(3000) % 3
    X = (random.normal(size=(3000, 5)) + 4 * np.eye(5)[y]) @ random.normal(size=(5, 5))
    model = from_sklearn(clone(estimator).fit(X, y))
    assert model.classify(X).count(None) / len(X) < 0.03
    assert model.classify(X[:1] + [1e4, 0, 0, 0, 0]) == [None]


def test_only_from_sklearn_needs_scikit_learn():
    script = """
import sys
sys.modules["sklearn"] = None
import intbayes_host
print(intbayes_host.fit([[1], [2], [8], [9]], list("aabb"), "auto").predict([[7]]))
intbayes_host.from_sklearn(None)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "['b']"
    assert "intbayes[all]" in done.stderr.splitlines()[-1]
