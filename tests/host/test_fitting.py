"""`fit`, `from_sklearn` and `train`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, Normalizer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import intbayes_host
from intbayes_host import InputError, fit, from_sklearn
from intbayes_host.dataset import dataset
from intbayes_host.demo import demo_tables
from samples import model_of, table


def test_a_columns_unit_changes_nothing():
    X, y = table("digits")
    units = 10.0 ** np.random.default_rng(0).integers(-9, 9, X.shape[1])
    assert fit(X * units, y).predict(X * units) == model_of("digits").predict(X)


def test_the_table_takes_eight_bytes_per_class_and_feature():
    assert model_of("breast_cancer").sections.table.words.nbytes == 8 * 60 + 4 * 30 + 8 * 2 + 24


def test_missing_cells_are_left_out_of_training():
    X = [[1, 10], [3, None], [None, 14], [11, 0], [13, 4], [None, None]]
    training = intbayes_host.train(
        dataset(np.array(X, float), np.arange(6) // 3, [0, 1], ["a", "b"])
    )
    assert training.gaussians.means.tolist() == [[2, 12], [12, 2]]
    assert training.gaussians.variances.tolist() == [[1, 4], [1, 4]]


@pytest.mark.parametrize(
    "priors, expected",
    [
        ("learned", [0.25, 0.75]),
        ("uniform", [0.5, 0.5]),
        ([7, 3], [0.7, 0.3]),
        ({"b": 1, "a": 4}, [0.8, 0.2]),
    ],
)
def test_priors(priors, expected):
    model = fit([[-1], [1]] * 4, list("aabbbbbb"), priors=priors)
    assert model.predict_proba([[0]])[0] / 32768 == pytest.approx(expected, abs=0.002)


def test_data_frames_are_matched_by_name():
    X, y = table("iris")
    frame = pd.DataFrame(X, columns=list("abcd")).astype({"a": "Float64"})
    frame.loc[0, "a"] = pd.NA
    model = fit(frame, pd.Series(y).map("class {}".format).astype("category"))
    assert (model.features, model.labels[0]) == (list("abcd"), "class 0")
    assert model.predict(frame[list("dcba")].assign(note="text")) == model.predict(frame)
    with pytest.raises(InputError, match="no column 'd'"):
        model.predict(frame.rename(columns={"d": "e"}))


@pytest.mark.parametrize(
    "scalers",
    [
        [StandardScaler()],
        [StandardScaler(with_mean=False)],
        [MinMaxScaler((-1, 3)), StandardScaler()],
    ],
)
def test_scalers_are_folded_in(scalers):
    X, y = table("wine")
    frame = pd.DataFrame(X).add_prefix("c")
    pipeline = make_pipeline(*scalers, GaussianNB(var_smoothing=0.3)).fit(frame, y)
    model = from_sklearn(pipeline, frame)
    assert model.features == list(frame)
    assert model.predict_proba(X) / 32768 == pytest.approx(pipeline.predict_proba(frame), abs=0.005)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda X, y: fit(X, y[1:]), "150 rows, 149 labels"),
        (lambda X, y: fit(X[:, 0], y), "a row per sample"),
        (lambda X, y: fit([[1, "a"]], [0]), "rows of numbers"),
        (lambda X, y: fit(X[:2], [1, None]), "not None"),
        (lambda X, y: fit(X[:2], np.array([1, np.nan])), "not nan"),
        (lambda X, y: fit([[1, 2], [3, np.inf]], [0, 1]), "'x2', data row 2"),
        (lambda X, y: fit(X, y, priors=[1, 2]), "2 priors for 3 classes"),
        (lambda X, y: fit(X, y, priors=[1, -1, 1]), "0 or more"),
        (lambda X, y: fit(X, y, features=list("aabc")), "different names"),
        (lambda X, y: fit(X, y, model="forest"), "forest"),
        (lambda X, y: fit(np.zeros((1001, 1)), range(1001)), "limit of 1,000"),
        (lambda X, y: fit(np.zeros((2, 2001)), [0, 1]), "limit of 2,000"),
        (lambda X, y: from_sklearn(GaussianNB()), "not fitted"),
        (lambda X, y: from_sklearn(DecisionTreeClassifier().fit(X, y)), "DecisionTree"),
        (
            lambda X, y: from_sklearn(make_pipeline(Normalizer(), GaussianNB()).fit(X, y)),
            "Normalizer",
        ),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(InputError, match=words):
        call(*table("iris"))


def test_the_split_is_stratified_and_seeded():
    data = dataset(*table("wine"), [0, 1, 2], list("abcdefghijklm"))
    rest, held_out = data.split(0.3, seed=1)
    assert held_out.class_counts().tolist() == [18, 21, 14]
    assert sorted([*rest.rows, *held_out.rows]) == list(range(178))
    assert (held_out.rows == data.split(0.3, seed=1)[1].rows).all()
    assert (held_out.rows != data.split(0.3, seed=2)[1].rows).any()


def test_the_saved_model_is_fitted_to_every_row():
    iris = demo_tables()["Iris"]
    training = intbayes_host.train(iris)
    assert training.evaluation.rows == 45
    labels = [iris.labels[at] for at in iris.y]
    saved, fitted = training.model, fit(iris.X, labels, features=iris.features)
    assert saved.sections.table.words.tolist() == fitted.sections.table.words.tolist()
    assert (saved.threshold, saved.counts) == (fitted.threshold, fitted.counts)


def test_twonorm_reaches_its_known_accuracy():
    score = intbayes_host.train(demo_tables()["twonorm"]).evaluation
    assert score.accuracy == pytest.approx(0.977, abs=0.007) and score.agreement == 1


def test_models_save_load_and_pickle(tmp_path):
    model = model_of("iris")
    model.save(tmp_path / "iris.ib")
    assert intbayes_host.load(tmp_path / "iris.ib").data == model.data
    assert pickle.loads(pickle.dumps(model)).data == model.data
    assert [path.name for path in tmp_path.iterdir()] == ["iris.ib"]


@pytest.mark.parametrize("kind", ["nb", "mixture"])
@pytest.mark.parametrize("seed", range(4))
def test_rows_with_gaps_are_scored_as_a_board_does(kind, seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(4, size=300)
    X = (rng.normal(size=(300, 12)) + y[:, None] / 3) * 10.0 ** rng.integers(-3, 4, (4, 12))[y]
    X = X if seed % 2 else rng.normal(size=X.shape) + y[:, None] / 3
    model = fit(X, y, kind)
    X[rng.random(X.shape) < rng.random((300, 1)) ** 2] = np.nan
    X[:, 0] = np.nan_to_num(X[:, 0])
    X[::9] *= 1000
    rows, board = X.astype(np.float32).tolist(), model.on_board
    assert model.predict_proba(rows).tolist() == [list(board.predict_proba(x)) for x in rows]
    assert model.distance(rows).tolist() == [board.distance(x) for x in rows]
