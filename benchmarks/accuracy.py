"""Cross-validate each kind of model, with the integer model predicting, on a folder of tables.

Each table is a CSV file with a header row and the label last. Shares are in percent, and
each figure is over StratifiedKFold(5, shuffle=True, random_state=0).
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from intbayes_host import InputError, from_sklearn
from intbayes_host.arrays import default_names, encode_labels
from intbayes_host.costs import coefficient_bytes
from intbayes_host.dataset import Dataset, dataset
from intbayes_host.kinds import CHOICES
from intbayes_host.progress import progress
from intbayes_host.training import Settings, train

Figure = tuple[str, str, float]  # what was measured, on which model, and its value

RIVALS = {
    "GaussianNB": GaussianNB(),
    "forest": RandomForestClassifier(10, max_depth=8, random_state=0),
    "100 trees": RandomForestClassifier(100, random_state=0),
}
CONVERTED = {
    "GaussianNB": GaussianNB(),
    "LDA": LinearDiscriminantAnalysis(),
    "scaled LDA": make_pipeline(StandardScaler(), LinearDiscriminantAnalysis()),
    "scaled QDA": make_pipeline(
        StandardScaler(), QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.05)
    ),
}
GAP = "from_sklearn: the largest gap in nats, by scikit-learn, among rows that differ"


def own_figures(rest: Dataset, held: Dataset, budget: int) -> Iterator[Figure]:
    recipes = {kind: Settings(kind) for kind in CHOICES}
    recipes[f"auto {budget} B"] = Settings("auto", budget=budget)
    for name, recipe in recipes.items():
        start = time.perf_counter()
        try:
            training = train(rest, recipe, test=held)
        except InputError:  # shown as NaN
            continue
        yield "Seconds to train", name, time.perf_counter() - start
        yield "Accuracy", name, 100 * training.evaluation.accuracy
        yield "Agreement with the float model", name, 100 * training.evaluation.agreement
        yield "False alarms of classify", name, 100 * (training.evaluation.false_alarms or 0)
        yield "Bytes of coefficients", name, coefficient_bytes(training.model)


def sklearn_figures(rest: Dataset, held: Dataset) -> Iterator[Figure]:
    rows, X, y = (rest.X[rest.rows], rest.y[rest.rows]), held.X[held.rows], held.y[held.rows]
    for name, estimator in RIVALS.items():
        yield "Accuracy", name, 100 * estimator.fit(*rows).score(X, y)
    for name, estimator in CONVERTED.items():
        try:
            model = from_sklearn(estimator.fit(*rows))
        except (InputError, np.linalg.LinAlgError):  # shown as NaN
            continue
        predicted = np.searchsorted(estimator.classes_, model.predict(X))
        with np.errstate(divide="ignore"):
            logs = estimator.predict_log_proba(X)
        close = np.abs(model.predict_proba(X) / 32768 - np.exp(logs)).max(axis=1) <= 0.005
        yield "from_sklearn: agreement", name, 100 * np.mean(predicted == logs.argmax(axis=1))
        yield GAP, name, np.max(logs.max(axis=1) - logs[np.arange(len(X)), predicted])
        yield "from_sklearn: rows with every probability within 0.005", name, 100 * close.mean()


def figures(path: Path, budget: int) -> Iterator[Figure]:
    frame = pd.read_csv(path)
    X = frame.iloc[:, :-1].to_numpy(dtype=float)
    labels, y = encode_labels(frame.iloc[:, -1])
    data = dataset(X, y, labels, default_names(X.shape[1]))
    for rest, held in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        yield from own_figures(data.subset(rest), data.subset(held), budget)
        yield from sklearn_figures(data.subset(rest), data.subset(held))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--budget", type=int, default=8000, help="for a second run of auto")
    args = parser.parse_args()
    paths = sorted(args.folder.glob("*.csv"))
    if not paths:
        parser.error(f"{args.folder} has no .csv files")
    records = defaultdict(list)
    with progress("Tables", len(paths), "table") as bar, threadpool_limits(1):
        for path in paths:
            for title, model, value in figures(path, args.budget):
                records[title].append((path.stem, model, value))
            bar.update()
    for title, rows in records.items():
        summary = "max" if title == GAP else "mean"
        frame = pd.DataFrame(rows, columns=["table", "model", "value"])
        table = frame.pivot_table("value", "table", "model", summary, sort=False)
        table.loc[summary] = table.agg(summary, skipna=False)
        decimals = 0 if title.startswith("Bytes") else 3 if title == GAP else 2
        print(f"{title}\n{table.to_string(float_format=f'%.{decimals}f')}\n")


if __name__ == "__main__":
    main()
