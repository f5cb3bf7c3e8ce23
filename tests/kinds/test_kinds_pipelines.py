"""The steps before an estimator fold into the model, so that a board takes raw readings."""

import numpy as np
import pandas as pd
import pytest
from sklearn import decomposition as d
from sklearn import preprocessing as p
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA
from sklearn.feature_selection import RFE, SelectKBest, VarianceThreshold
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.random_projection import SparseRandomProjection

from intbayes_host import InputError, from_sklearn
from samples import table

CHAINS = {
    "robust": [p.RobustScaler(), p.MaxAbsScaler()],
    "raw PCA": [d.PCA(5)],
    "whitened": [p.StandardScaler(), d.PCA(6, whiten=True), p.MinMaxScaler(), SelectKBest(k=4)],
    "selected": [VarianceThreshold(), SelectKBest(k=5), p.StandardScaler()],
    "SVD": [d.TruncatedSVD(4, random_state=0)],
    "random": [p.StandardScaler(), SparseRandomProjection(5, random_state=0)],
    "LDA": [LDA()],
    "factors": [p.StandardScaler(), d.FactorAnalysis(3)],
    "columns": [make_column_transformer((p.RobustScaler(), [9, 2]), ("passthrough", [5]))],
    "union": [p.StandardScaler(), make_union(d.PCA(2), SelectKBest(k=2))],
}


def assert_same_answers(estimator, X):
    model = from_sklearn(estimator, X)
    tied = estimator.predict_proba(X).max(axis=1) < 0.501
    assert ((model.predict(X) == estimator.predict(X)) | tied).all()
    assert np.abs(model.predict_proba(X) / 32768 - estimator.predict_proba(X)).max() < 0.01
    assert model.classify(X).count(None) < 0.02 * len(X)
    rows = np.asarray(X, np.float32)[:20].tolist()
    assert list(map(model.on_board.distance, rows)) == model.distance(rows).tolist()
    return model


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("final", [GaussianNB(), LDA(), QDA(reg_param=0.01)], ids=type)
@pytest.mark.parametrize("chain", CHAINS)
@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
def test_chains(name, chain, final):
    X, y = table(name)
    assert_same_answers(clone(make_pipeline(*CHAINS[chain], final)).fit(X, y), X)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("after", [[GaussianNB()], [d.PCA(4), GaussianNB()], [LDA()]], ids=len)
def test_an_imputer_fills_gaps_on_the_board(after):
    X, y = table("wine")
    X = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)
    X[:, 3] = np.nan  # which the imputer drops
    steps = p.StandardScaler(), SimpleImputer(strategy="median"), *after
    assert len(assert_same_answers(clone(make_pipeline(*steps)).fit(X, y), X).used) == 12


def test_a_search_and_its_names():
    X, y = table("wine")
    frame = pd.DataFrame(X, columns=list("abcdefghijklm"))
    chosen = make_column_transformer((p.StandardScaler(), ["m", "a", "g"]))
    search = GridSearchCV(make_pipeline(chosen, GaussianNB()), {"gaussiannb__var_smoothing": [0.1]})
    assert assert_same_answers(search.fit(frame, y), frame).used == ["a", "g", "m"]
    assert len(assert_same_answers(RFE(LDA(), n_features_to_select=4).fit(X, y), X).used) == 4
    with pytest.raises(InputError, match="refit=True"):
        from_sklearn(search.set_params(refit=False).__sklearn_clone__().fit(frame, y))


@pytest.mark.parametrize(
    "step",
    [
        p.Normalizer(),
        p.PolynomialFeatures(),
        p.MinMaxScaler(clip=True),
        p.FunctionTransformer(np.log1p),
        d.KernelPCA(2),
        KNNImputer(),
        SimpleImputer(missing_values=-1),
    ],
    ids=type,
)
def test_other_steps_are_refused_by_name(step):
    with pytest.raises(InputError, match=f"Cannot fold {type(step).__name__}"):
        from_sklearn(make_pipeline(step, GaussianNB()).fit(*table("iris")))
