"""Accuracy that new data will bear out, and answers that line up with their rows."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

import intbayes_host
from intbayes_host.dataset import dataset
from intbayes_host.independence import grouped

SAVED = Path(__file__).with_name("saved")
FRUITS = ["apple", "apple", "lime", "lime", "plum", "plum"]


def save(path, rows, header="a,b,c"):
    Path(path).parent.mkdir(exist_ok=True)
    np.savetxt(path, rows, "%.14g", ",", header=header, comments="")


def drifting(rng, noise=0.0, count=600):
    return rng.normal(0, 0.2, (count, 3)).cumsum(axis=0) + rng.normal(0, noise, (count, 3))


def answers(text):
    return list(csv.reader(io.StringIO(text)))[1:]


@pytest.mark.parametrize("noise", [0, 2])
@pytest.mark.parametrize("takes, units", [(1, "unbroken stretches"), (3, "whole files")])
@pytest.mark.parametrize("seed", range(3))
def test_classes_that_only_drift_are_not_told_apart(cli, seed, takes, units, noise):
    rng = np.random.default_rng(seed)
    for folder in "old", "new":
        for name in [f"{label}_{n}" for label in ("empty", "full") for n in range(takes)]:
            save(f"{folder}/{name}.csv", drifting(rng, noise))
    facts = cli.json("train", "old")
    assert units in facts["method"] and facts["accuracy_interval"][0] < 0.55
    assert cli.json("train", "old", "--test", "new")["test_units"] <= 12


def test_independent_rows_count_singly_even_in_files(cli):
    assert "70/30 split of single rows" in cli.json("train", "iris.csv")["method"]
    rng = np.random.default_rng(0)
    for at, name in enumerate(["on_1", "on_2", "off_1", "off_2"]):
        save(f"alike/{name}.csv", rng.normal(at // 2, 1, (200, 3)))
        save(f"apart/{name}.csv", rng.normal(at / 2, 1, (200, 3)))
    assert [cli.json("train", folder)["test_units"] for folder in ("alike", "apart")] == [400, 2]


@pytest.mark.parametrize("seed", range(5))
def test_a_file_of_several_classes_is_held_out_whole(seed):
    X, y = np.random.default_rng(0).normal(size=(400, 1)), np.arange(400) % 4
    data = grouped(dataset(X, y, list("abcd"), ["x"]), [0, 100, 200, 300])
    assert len(set(data.split(0.3, seed)[1].rows // 100)) == 1


def test_two_files_a_class_are_enough_to_choose_a_model(cli):
    rng = np.random.default_rng(0)
    for name, slope in ("up_1", 1), ("up_2", 1), ("down_1", -1), ("down_2", -1):
        save(f"set/{name}.csv", rng.normal(0, 5, (200, 1)) * [1, slope, 0] + rng.random((200, 3)))
    facts = cli.json("train", "set", "--model", "auto")
    assert facts["model"] != "nb" and facts["accuracy"] > 0.9


def test_the_threshold_allows_for_drift():
    X = drifting(np.random.default_rng(0))
    shuffled = np.random.default_rng(0).permutation(X)
    in_order, mixed = (intbayes_host.fit(rows, [0] * 600).threshold for rows in (X, shuffled))
    assert in_order > 1.5 * mixed


@pytest.mark.parametrize("kept", [slice(5), slice(4), slice(1, 5), slice(1, 4)])
@pytest.mark.parametrize("trained", [slice(5), slice(1, 5)])
@pytest.mark.parametrize("names", [FRUITS[::2], ["1", "2", "3"]])
def test_a_short_file_without_a_header_is_read_like_the_training_file(cli, names, trained, kept):
    for name, columns in ("millis.csv", trained), ("millis5.csv", kept):
        rows = [line.split(",") for line in (SAVED / name).read_text().splitlines()]
        rows = [[*row[:4], names[FRUITS[::2].index(row[4])]] for row in rows]
        Path(name).write_text("".join(",".join(row[columns]) + "\n" for row in rows))
    cli("train", "millis.csv")
    found = answers(cli("predict", "model.ib", "millis5.csv"))
    assert found == [[name] for name in names for _ in range(2)]


def test_ignored_columns_are_remembered(cli):
    cli("train", "iris.csv", "--ignore", "1,2")
    Path("new.csv").write_text("9,9,1.4,0.2\n")
    assert answers(cli("predict", "model.ib", "new.csv")) == [["setosa"]]


@pytest.mark.parametrize("blank", [",,", "?,?,?", "nan,nan,nan", "ERR,ERR,ERR"])
def test_a_row_without_readings_keeps_its_place(cli, blank):
    cli("train", SAVED / "millis.csv")
    Path("new.csv").write_text((SAVED / "blank_row.csv").read_text().replace(",,", blank))
    assert answers(cli("predict", "model.ib", "new.csv")) == [["apple"], [""], ["lime"]]


@pytest.mark.parametrize("port", [[], ["--port", "sim"]])
def test_an_anomaly_detector_answers_unknown(cli, port):
    save("normal.csv", np.random.default_rng(0).normal(0, 1, (200, 3)))
    save("new.csv", [[0.1, 0.2, 0.3], [40, 0.5, 0.5]])
    cli("train", "normal.csv")
    near, far = intbayes_host.load("model.ib").distance([[0.1, 0.2, 0.3], [40, 0.5, 0.5]])
    assert cli("predict", "model.ib", "new.csv", "--proba", *port) == (
        f"label,unknown,distance\nnormal,0,{near:.0f}\nunknown,1,{far:.0f}\n"
    )


def test_any_model_can_show_what_is_unknown(cli):
    cli("train", "iris.csv")
    Path("new.csv").write_text("5,3.4,1.5,0.2\n50,34,15,2\n")
    cli("predict", "model.ib", "new.csv")
    assert "1 of 2 rows look like no class" in cli.err
    found = answers(cli("predict", "model.ib", "new.csv", "--distance"))
    assert [row[1] for row in found] == ["0", "1"]


def test_text_is_a_feature_when_asked_for(cli):
    path = SAVED.parents[1] / "reading" / "saved" / "text_feature.csv"
    assert cli.json("train", path, "--keep", "finish")["features"][:2] == ["hue", "finish"]
    assert "matt = 0, waxed = 1" in cli("inspect", "model.ib")
    Path("new.csv").write_text("hue,finish,gloss,grain\n211,Waxed,522,331\n211,new,522,331\n")
    found = answers(cli("predict", "model.ib", "new.csv", "--distance"))
    expected = intbayes_host.load("model.ib").distance([[211, x, 522, 331] for x in (1, np.nan)])
    assert [int(row[2]) for row in found] == expected.tolist() and "'new'" in cli.err


def record(folder, label, way, rate):
    rows = np.random.default_rng(rate).normal(0, len(label), (400, 3))
    clocks = {"timestamp": np.arange(400) * 1000 // rate, "Time (s)": np.arange(400) / rate}
    clocks["unix"] = 1.7e12 + clocks["timestamp"]
    path = f"{folder}/{label}" + f"_{rate}Hz" * (way == "name") + ".csv"
    if way in clocks:
        save(path, np.c_[clocks[way], rows], f"{way},a,b,c")
    else:
        save(path, rows, f"# Sample rate: {rate} Hz\n" * (way == "header") + "a,b,c")
    return path


@pytest.mark.parametrize("way", ["name", "header", "timestamp", "Time (s)", "unix"])
def test_windows_keep_to_one_rate(cli, way):
    slow = [record("slow", label, way, 100) for label in ("on", "shaking")]
    fast = record("fast", "on", way, 300)
    assert "cannot mix rates" in cli.error("train", slow[1], fast, "--window", 32)
    assert "at 300 Hz" in cli.error("train", *slow, "--window", 32, "--test", fast)
    cli("train", *slow, "--window", 32)
    assert cli.json("inspect", "model.ib")["rate"] == 100 and "100 Hz" in cli("inspect", "model.ib")
    assert "at 300 Hz, but the model is for 100 Hz" in cli.error("predict", "model.ib", fast)
    assert cli("predict", "model.ib", fast, "--rate", 100) and cli("predict", "model.ib", slow[0])


def test_test_windows_count_as_their_recordings(cli):
    paths = [record("set", label, "name", 100) for label in ("on", "shaking")]
    facts = cli.json("train", *paths, "--window", 32, "--test", "set")
    assert (facts["test_rows"], facts["test_units"]) == (48, 2)
