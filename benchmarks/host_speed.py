"""Time each command and host call on a small table and a large one, beside pandas and scikit-learn.

usage: python benchmarks/host_speed.py [ROWS]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import intbayes_host.demo

PEER = """
import sys, pandas
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
table = pandas.read_csv(sys.argv[1])
X, y = table.iloc[:, :-1], table.iloc[:, -1]
X, X_test, y, y_test = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)
print(GaussianNB().fit(X, y).score(X_test, y_test))
"""
WRITER = """
import sys, numpy as np
rng = np.random.default_rng(0)
y = rng.integers(3, size=int(sys.argv[2]))
X = rng.normal(size=(len(y), 30)) + y[:, None] / 2
header = ",".join([f"sensor{at}" for at in range(30)] + ["label"])
np.savetxt(sys.argv[1], np.c_[X, y], "%.6g", ",", header=header, comments="")
"""


def measure(name: str, *arguments: str | Path, runs: int = 5) -> None:
    """Print the median wall time and the peak memory of a Python process."""
    seconds, peaks = [], []
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{name} failed")
        seconds.append(time.perf_counter() - start)
        peaks.append(usage.ru_maxrss / 1024)
    print(f"| {name} | {statistics.median(seconds):.2f} | {np.max(peaks):,.0f} |", flush=True)


def main(rows: str = "1000000") -> None:
    tool = "-m", "intbayes_host"
    print("| | seconds | peak MB |\n|---|--:|--:|")
    measure("--help", *tool, "--help")
    with tempfile.TemporaryDirectory() as folder:
        iris, large = Path(intbayes_host.demo.__file__).with_name("iris.csv"), Path(folder, "t.csv")
        subprocess.run([sys.executable, "-c", WRITER, large, rows], check=True)
        model = Path(folder, "model.ib")
        for title, data, runs in ("Iris", iris, 5), (f"{int(rows):,} x 30", large, 3):
            measure(f"{title}: pandas and scikit-learn", "-c", PEER, data, runs=runs)
            measure(f"{title}: train", *tool, "train", data, "-o", model, runs=runs)
            measure(f"{title}: predict", *tool, "predict", model, data, runs=runs)
            measure(
                f"{title}: predict --proba", *tool, "predict", model, data, "--proba", runs=runs
            )
        measure("inspect", *tool, "inspect", model)
        for command in "deploy", "bench":
            measure(f"{command}, simulated board", *tool, command, model, "--port", "sim", runs=3)


if __name__ == "__main__":
    main(*sys.argv[1:])
