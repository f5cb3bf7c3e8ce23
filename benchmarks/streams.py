"""Accuracy of the integer window pipeline on recorded accelerometer data.

    python benchmarks/streams.py FOLDER

FOLDER holds wrist_exercises/ and fan_vibration/, each as CLASS/RECORDING.csv.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from intbayes_host.dataset import Dataset, dataset
from intbayes_host.reading import Table, read_table
from intbayes_host.training import TEST_SHARE, Settings, build, train
from intbayes_host.training.windows import train_windows
from intbayes_host.windows import windowed

SEEDS = range(20)


def summary(shares: Sequence[float]) -> str:
    return f"{np.mean(shares):.1%} ({min(shares):.1%} to {max(shares):.1%})"


def classification(table: Table, length: int) -> None:
    """Single samples and windows, with the same kind of split: by recording."""
    groups = np.searchsorted(table.recordings, np.arange(len(table.X)), "right")
    samples = dataset(table.X, np.asarray(table.y), table.labels, table.features, groups)
    each = [Settings(seed=seed) for seed in SEEDS]
    for name, results in (
        ("single samples", [train(samples, settings).evaluation for settings in each]),
        ("windows", [train_windows(table, None, settings, length).evaluation for settings in each]),
    ):
        print(f"  {name}: accuracy {summary([result.accuracy for result in results])},", end=" ")
        print(f"agreement with float {summary([result.agreement for result in results])}")


def anomalies(data: Dataset, healthy: list[str], faulty: list[str]) -> None:
    """Train one class on healthy recordings, and see which windows `classify` turns away."""
    names = np.array(data.labels)[data.y]
    false_alarms, flagged = [], []
    for seed in SEEDS:
        rest, held_out = data.subset(np.isin(names, healthy)).split(TEST_SHARE, seed)
        one_class = replace(rest, y=np.zeros_like(data.y), labels=["healthy"], window=None)
        model = build(one_class, Settings(seed=seed))[0]
        alarms = np.array([label is None for label in model.classify(data.X)])
        false_alarms.append(alarms[held_out.rows].mean())
        flagged.append(alarms[np.isin(names, faulty)].mean())
    print(f"  {'+'.join(healthy)}: flags {summary(flagged)}, false alarms {summary(false_alarms)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for name, length in ("wrist_exercises", 256), ("fan_vibration", 128):
        table = read_table([str(folder / name)])
        data = windowed(table, length, None)[0]
        print(f"{name}, window {length}: mean (range) over {len(SEEDS)} seeds")
        classification(table, length)
    speeds = ["low", "med", "high"]
    # Each class was recorded in one sitting, so the means may only tell how the sensor hung.
    moving = [at for at, name in enumerate(data.features) if not name.endswith(" mean")]
    no_means = replace(data, X=data.X[:, moving], features=[data.features[at] for at in moving])
    for title, rows in ("all features", data), ("no means", no_means):
        print(f"fan_vibration, anomalies, {title}")
        anomalies(rows, [*speeds, "off"], [f"{speed}_weight" for speed in speeds])
        for speed in speeds:
            anomalies(rows, [speed], [f"{speed}_weight"])


if __name__ == "__main__":
    main()
