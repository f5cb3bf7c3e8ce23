"""Which column is the label, which are features, and which are left out."""

from pathlib import Path

import numpy as np
import pytest

from intbayes_host.errors import InputError
from intbayes_host.reading import read_readings, read_table

N = 60
RNG = np.random.default_rng(0)
A, B = RNG.normal(5, 2, (2, N)).round(2).tolist()
SMALL = RNG.integers(0, 4, N).tolist()
CODES = [1] * 20 + [2] * 20 + [3] * 20
WORDS = ["red", "green", "blue"] * 20


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(header, *columns, path="data.csv"):
    rows = [",".join(map(str, row)) for row in zip(*columns, strict=True)]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("\n".join([header, *rows, ""]).lstrip("\n"), encoding="utf-8")
    return [path]


def labels_of(table):
    return [table.labels[i] for i in table.y]


@pytest.mark.parametrize(
    "header, columns, expected",
    [
        ("a,Class,b", (A, CODES, SMALL), CODES),
        ("a,b,class_id", (A, B, CODES), CODES),
        ("a,b,y", (A, SMALL, CODES), CODES),
        ("a,b,room", (A, B, SMALL), SMALL),
        ("fruit,a,b", (WORDS, A, SMALL), WORDS),
        ("x,y,pose", (A, SMALL, WORDS), WORDS),
        ("activity,b,label", (A, B, CODES), CODES),
        ("", (A, B, SMALL), SMALL),
        ("", (CODES, A, B), CODES),
        ("", (CODES, A, SMALL), CODES),
        ("", (A, B, [10 * code for code in CODES]), [10 * code for code in CODES]),
        ("a,b", (A, B, WORDS), WORDS),
        ("colour,a,b", (["#ff0000", "#00ff00"] * 30, A, B), ["#ff0000", "#00ff00"] * 30),
    ],
)
def test_label_is_found(header, columns, expected):
    table = read_table(save(header, *columns))
    assert labels_of(table) == expected
    assert table.X.T.tolist() == [column for column in columns if column != expected]


@pytest.mark.parametrize(
    "header, columns",
    [
        ("a,fruit,shop", (A, WORDS, ["north"] * 30 + ["south"] * 30)),
        ("a,room,b", (A, CODES, B)),
        ("a,b,room_id", (A, B, CODES)),
        ("a,b,target", (A, SMALL, B)),
        ("a,b,y", (A, A, B)),
        ("a,b,label", (A, B, [""] * N)),
    ],
)
def test_doubt_about_the_label_names_the_flag(header, columns):
    with pytest.raises(InputError, match="--label"):
        read_table(save(header, *columns))


def test_too_many_classes():
    with pytest.raises(InputError, match="1,000"):
        read_table(save("a,label", [1.5] * 3003, [f"c{i // 3}" for i in range(3003)]))


def test_flags_take_names_or_numbers():
    paths = save("id,a,room,b", range(N), A, CODES, B)
    table = read_table(paths, "3", ["B"], keep=["id"])
    assert (table.features, labels_of(table)) == (["id", "a"], CODES)
    assert table.left_out == {"b": "named in --ignore"}
    with pytest.raises(InputError, match="no column 'c'.*'room'"):
        read_table(paths, "c")


@pytest.mark.parametrize(
    "written, classes",
    [
        (["6", "6.0", " 7 "], [6, 7]),
        (["0.5", "1", "-0.0"], [0, 0.5, 1]),
        (["1.1", "1.10", "1.2"], [1.1, 1.2, "1.10"]),
        (["001", "1", "1.000e+00"], [1, "001"]),
        (
            ["20240501123000000", "20240501123000001", "7"],
            [7, 20240501123000000, 20240501123000001],
        ),
        (["caf\xe9", "cafe\u0301", "m2"], ["caf\xe9", "m2"]),
        (["\xe9", "e\u0301", "E"], ["E", "\xe9"]),
        (["5kg", "10kg", "20kg"], ["10kg", "20kg", "5kg"]),
        (["True", "False", "True"], ["False", "True"]),
        (["Red", "red ", "red"], ["red"]),
        (["A", "a", "B"], ["A", "B", "a"]),
        (["NA", "None", "nan"], ["NA", "None", "nan"]),
        (["1", "2", "noise"], [1, 2, "noise"]),
        (["1", "2", "NA"], [1, 2]),
    ],
)
def test_spellings_of_labels(written, classes):
    table = read_table(save("a,label", A, written * 20))
    assert repr(table.labels) == repr(classes)
    assert any("merged" in note for note in table.notes) == (classes == ["red"])


@pytest.mark.parametrize("labels, stray", [(WORDS, ""), (WORDS, "NA"), (CODES, "3o")])
def test_row_without_a_label_is_reported(labels, stray):
    table = read_table(save("a,label", A, [*labels[:-1], stray]))
    assert labels_of(table) == labels[:-1] and "line 61" in table.notes[0]


def test_class_with_one_row_is_kept_and_reported():
    table = read_table(save("a,label", A, [*WORDS[:-1], "bleu"]))
    assert "bleu" in table.labels and "line 61" in table.notes[0]


@pytest.mark.parametrize(
    "name, values",
    [
        ("Timestamp", B),
        ("when", [f"2024-05-01 12:00:{i:02}" for i in range(N)]),
        ("Time (s)", sorted(B)),
        ("t", [i % 20 * 0.01 for i in range(N)]),
        ("ticks_ms", range(500, 500 + 10 * N, 10)),
        ("ID", RNG.permutation(N)),
        ("index", range(N)),
        ("index", RNG.permutation(N)),
        ("", RNG.permutation(999)[:N]),
        ("Unnamed: 0", range(N)),
        ("ms_since_boot", np.cumsum(RNG.integers(1, 900, N))),
        ("delta_ms", [10, 11, 10] * 20),
        ("delta_ms", [i % 12 * 10 for i in range(N)]),
        ("unix", [1_700_000_000 + i // 7 for i in range(N)]),
        ("aika", np.cumsum(RNG.integers(70, 130, N))),
        ("msg", range(200, 200 + N)),
        ("user", SMALL),
        ("Nummer", range(1, N + 1)),
        ("target", [len(word) for word in WORDS]),
    ],
)
def test_leaks_are_left_out(name, values):
    table = read_table(save(f"{name},a,species", values, A, WORDS))
    assert (table.features, list(table.left_out)) == (["a"], [name or "column 1"])


@pytest.mark.parametrize("values", [range(N), range(7000, 7000 + 20 * N, 20)])
def test_unnamed_counter_is_left_out(values):
    table = read_table(save("", values, A, WORDS))
    assert (table.features, table.X[:, 0].tolist()) == (["x1"], A)


@pytest.mark.parametrize(
    "name, values",
    [
        ("index", RNG.integers(900, 2000, N).tolist()),
        ("count", SMALL),
        ("temp", sorted(B)),
        ("level", sorted(RNG.integers(200, 260, N).tolist())),
        ("T", sorted(B)),
        ("rise_time", sorted(B)),
        ("time", B),
        ("Id", B),
        ("delay_ms", RNG.integers(5, 900, N).tolist()),
        ("angle", [i % 10 * 20 for i in range(N)]),
    ],
)
def test_real_sensors_stay(name, values):
    table = read_table(save(f"{name},a,label", values, A, WORDS))
    assert (table.features, table.X[:, 0].tolist()) == ([name, "a"], values)


def test_true_and_false_are_readings():
    table = read_table(save("open,a,kind", [True, False] * 30, A, WORDS))
    assert table.X[:, 0].tolist() == [1, 0] * 30


@pytest.mark.parametrize(
    "files, classes",
    [
        (["flex.csv", "punch.csv"], ["flex", "punch"]),
        (["gin-a.165774.csv", "tea.165775.csv", "tea.2abc.csv"], ["gin-a", "tea"]),
        (["walk_01.csv", "walk (2).csv", "Walk - Copy.csv", "sit-take3.txt"], ["sit", "walk"]),
        (["punch1.csv", "punch2.csv", "flex1.csv"], ["flex", "punch"]),
        (["walk_2024-05-01_120000.csv", "run_2024-05-02_130000.csv"], ["run", "walk"]),
        (["walk_accel.csv", "sit_accel.csv"], ["sit", "walk"]),
        (["room1_01.csv", "room1_02.csv", "room2_01.csv"], ["room1", "room2"]),
        (["speed_1_01.csv", "speed_1_02.csv", "speed_2_01.csv"], ["speed_1", "speed_2"]),
        (["Ankle1.1.csv", "Ankle1.2.csv", "Knee1.1.csv", "Knee1.2.csv"], ["Ankle", "Knee"]),
        (["room1.1.csv", "room1.2.csv", "room2.1.csv", "room2.2.csv"], ["room1", "room2"]),
        (["pH4.0.csv", "pH7.0.csv", "pH7.5.csv"], ["pH4.0", "pH7.0", "pH7.5"]),
        (
            [
                f"{n}-2024-05-01_12-00-0{at}/Gyroscope.csv"
                for at, n in enumerate(["on", "on", "off"])
            ],
            ["off", "on"],
        ),
        (["on 1/Raw Data.csv", "on 2/Raw Data.csv", "off 1/Raw Data.csv"], ["off", "on"]),
        (["co2.csv", "no2.csv"], ["co2", "no2"]),
        (["class1.csv", "class2.csv"], ["class1", "class2"]),
        (["3.csv", "7.csv"], [3, 7]),
        (["0.5kg.csv", "1.5kg.csv"], ["0.5kg", "1.5kg"]),
        (["on/0001.csv", "on/0002.csv", "off/0001.csv"], ["off", "on"]),
        (["run/a.csv", "walk/b.csv"], ["run", "walk"]),
        (["on/day1/a.csv", "on/day2/b.csv", "off/day1/c.csv"], ["off", "on"]),
        (["training/on.1.csv", "testing/on.2.csv", "testing/off.1.csv"], ["off", "on"]),
        (["healthy/0001.csv", "healthy/0002.csv"], ["healthy"]),
        (["healthy_1.csv", "healthy_2.csv"], ["healthy"]),
    ],
)
def test_classes_from_paths(files, classes):
    last = SMALL if len(classes) > 1 else B
    for name in files:
        save("x,y,z", A, B, last, path=f"set/{name}")
    Path("set/README.txt").write_text("1,2\n")
    table = read_table(["set"])
    assert (table.labels, table.features) == (classes, ["x", "y", "z"])
    assert table.recordings == list(range(0, N * len(files), N))


def test_single_file_of_a_single_class():
    table = read_table(save("x,y,z", A, B, A, path="healthy.csv"))
    assert (table.labels, table.features) == (["healthy"], ["x", "y", "z"])


def test_axis_that_tells_the_classes_apart_stays():
    save("x,y", A, [0] * N, path="flat.csv")
    save("x,y", A, [1] * N, path="upright.csv")
    assert read_table(["."]).features == ["x", "y"]


def test_files_or_folders_is_not_guessed():
    for name in ("ann/sit", "ann/walk", "bob/sit", "bob/walk"):
        save("a,b", A, B, path=f"{name}.csv")
    with pytest.raises(InputError, match="--label-from"):
        read_table(["."])
    assert read_table(["."], label_from="file").labels == ["sit", "walk"]
    assert read_table(["."], label_from="folder").labels == ["ann", "bob"]


def test_columns_match_by_name_across_files():
    first = save("a,b,label", A, B, WORDS, path="monday.csv")
    table = read_table(first + save("Label,B,a", WORDS, B, A, path="tuesday.csv") + first)
    assert (table.X.T.tolist(), labels_of(table)) == ([A + A, B + B], WORDS * 2)
    with pytest.raises(InputError, match="friday.csv: no column 'b'"):
        read_table(first + save("a,label", A, WORDS, path="friday.csv"))


@pytest.mark.parametrize(
    "header, columns, features, labels",
    [
        ("label,B,extra,a", (WORDS, B, SMALL, A), ["a", "b"], WORDS),
        ("b,a", (B, A), ["a", "b"], None),
        ("", (A, B), ["a", "b"], None),
        ("", (A, B, SMALL), ["a", "b"], SMALL),
        ("", (CODES, A, B), ["a", "b"], CODES),
        ("", (range(N), WORDS, A, B), ["a", "b"], WORDS),
        ("p,q,label", (A, B, CODES), ["x1", "x2"], CODES),
        ("x2,x1", (B, A), ["x1", "x2"], None),
    ],
)
def test_readings_for_a_model(header, columns, features, labels):
    table = read_readings(save(header, *columns), features)
    assert (table.features, table.X.T.tolist()) == (features, [A, B])
    assert (table.y is None) if labels is None else (labels_of(table) == labels)


def test_every_row_is_kept_for_prediction():
    Path("data.csv").write_text("?,?,on\n1.5,2,on\n1.5,,\n7\n\n3.5,4,off\n2.5,1,off\n")
    nan = np.nan
    table = read_readings(["data.csv"], ["a", "b"])
    expected = [[nan, nan], [1.5, 2], [1.5, nan], [nan, nan], [3.5, 4], [2.5, 1]]
    np.testing.assert_array_equal(table.X, expected)
    tested = read_readings(["data.csv"], ["a", "b"], need_labels=True, classes=["Off", "On"])
    assert labels_of(tested) == ["On", "On", "Off", "Off"]


def test_readings_that_do_not_suit_the_model():
    with pytest.raises(InputError, match="needs the column.*'c'"):
        read_readings(save("a,b", A, B), ["a", "c"])
    with pytest.raises(InputError, match="the model has 3"):
        read_readings(save("", A, B), ["a", "b", "c"])
    with pytest.raises(InputError, match="--label"):
        read_readings(save("a,b", A, B), ["a", "b"], need_labels=True, classes=["on", "off"])
