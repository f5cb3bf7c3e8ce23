"""Files as makers and their apps save them. Those in saved/ have invented numbers."""

import gzip
import json
import shutil
import wave
from collections import Counter
from pathlib import Path

import numpy as np
import pandas
import pytest

from intbayes_host.errors import InputError
from intbayes_host.reading import read_table, sources

SAVED = Path(__file__).with_name("saved")
SURFACES = dict.fromkeys(["cork", "felt", "slate"], 6)
NUMBERED = dict.fromkeys([0, 1, 2], 6)
NAMED, UNNAMED = ["hue", "gloss", "grain"], ["x1", "x2", "x3"]
RIGHT = {  # classes, features, and the first row
    "arff_folder": (SURFACES, list("abc"), [220, 532, 320]),
    "block_lines": (SURFACES, ["Flow", "Level"], [203, 537]),
    "bracket_colon_label.txt": (SURFACES, [*UNNAMED, "x4"], [224, 531, 352, 90]),
    "bracket_comma_label.txt": (SURFACES, UNNAMED, [185, 553, 348]),
    "clock_column.csv": (dict.fromkeys(SURFACES, 12), NAMED, [176, 478, 309]),
    "dotted_takes": ({"Cork": 8, "Felt": 8, "Slate": 8}, ["ax", "ay", "az"], [-1.9, 1.24, -0.88]),
    "ei_json": (dict.fromkeys(SURFACES, 8), ["accX", "accY", "accZ"], [-1.65, 1.41, -0.89]),
    "frame_words": (SURFACES, UNNAMED, [223, 520, 327]),
    "labels_long_ids.csv": ({20240501123000000 + n: 12 for n in (0, 1, 9)}, NAMED, [221, 504, 289]),
    "labels_versions.csv": ({1.1: 12, "1.10": 12, 1.2: 12}, NAMED, [190, 484, 297]),
    "lines.jsonl": (SURFACES, NAMED, [189, 524, 322]),
    "one_hot_header.csv": (SURFACES, NAMED, [214, 530, 309]),
    "one_hot_plain.txt": (NUMBERED, UNNAMED, [214, 537, 309]),
    "orange.tab": (SURFACES, NAMED, [207, 555, 332]),
    "phyphox": (SURFACES, [f"{axis} (m/s^2)" for axis in "XYZ"], [-1.84, 1.33, -0.86]),
    "plotter_colon": (SURFACES, ["ax", "ay", "az"], [-1.99, 1.35, -0.53]),
    "plotter_equals": (SURFACES, list("RGB"), [229, 543, 328]),
    "prefix_first": (SURFACES, UNNAMED, [-1.93, 1.4, -0.78]),
    "quoted_newline_last.csv": (NUMBERED, NAMED, [206, 561, 338]),
    "quoted_newline_middle.csv": (SURFACES, NAMED, [215, 521, 324]),
    "sensor_logger": (SURFACES, list("zyx"), [-1.84, 1.33, -0.65]),
    "sheet.xlsx": (SURFACES, NAMED, [196, 515, 333]),
    "status_ok.csv": ({1: 6, 2: 6, 3: 6}, UNNAMED, [225, 526, 317]),
    "text_feature.csv": (SURFACES, NAMED, [216, 558, 346]),
    "trailing_semicolon.txt": (SURFACES, UNNAMED, [-1.72, 1.47, -0.67]),
    "units_in_cells.csv": (SURFACES, ["warmth", "damp", "gap"], [22.2, 51.7, 318]),
    "user_column.csv": (SURFACES, NAMED, [234, 526, 350]),
    "weka_names.arff": (SURFACES, NAMED, [185, 532, 350]),
}
RNG = np.random.default_rng(0)
ROWS = RNG.normal(0, 9, (24, 3)).round(2).tolist()
LABELS = ["on"] * 12 + ["speed 2"] * 12
FRAME = pandas.DataFrame(ROWS, columns=list("abc")).assign(label=LABELS)


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="log.txt", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table([str(tmp_path / name)], **options)

    return write_and_read


def printed(template):
    return "".join(template.format(*row, y) + "\n" for row, y in zip(ROWS, LABELS, strict=True))


def labels_of(table):
    return [table.labels[at] for at in table.y]


@pytest.mark.parametrize("name", RIGHT)
def test_saved_file(name):
    table = read_table([str(SAVED / name)])
    assert (Counter(labels_of(table)), table.features, table.X[0].tolist()) == RIGHT[name]
    assert not np.isnan(table.X).any() and table.notes == []


def test_a_flag_keeps_letter_case_apart():
    paths = [str(SAVED / "labels_chords.csv")]
    assert "--match-case" in read_table(paths).notes[0]
    assert read_table(paths, match_case=True).labels == ["AM7", "Am7", "C"]


def test_each_sheet_is_a_file():
    table = read_table([str(SAVED / "sheets.xlsx")])
    assert (table.labels, table.features) == (["0.5kg", "1.5kg"], ["strain", "tilt"])
    assert table.X[[0, 4]].tolist() == [[1.024, 80.5], [11.024, 80.5]]


LOGS = {
    "a:{},b:{},c:{},label:{}": list("abc"),
    "a = {}\tb = {}\tc = {}\tlabel = {}": list("abc"),
    "a={} b={} c={}, {}": list("abc"),
    "12:00:01.234 -> a: {} mm | b: {}°C | c: {} %, {}": list("abc"),
    "2024-05-01 12:00:00 a={} b={} c={} label={}": list("abc"),
    "Air temp: {} °C, Soil damp: {}%, Gap (mm): {}, {}": ["Air temp", "Soil damp", "Gap (mm)"],
    "Sensor 1: {}, Sensor 2: {}, Sensor 3: {}, {}": ["Sensor 1", "Sensor 2", "Sensor 3"],
    "{{'a': {}, 'b': {}, 'c': {}, 'label': '{}'}}": list("abc"),
    "a: {}\nb: {} V\nc: {} m/s^2\nlabel: {}\n-----": list("abc"),
    "Accel X: {}, Y: {}\nGyro X: {}\nlabel: {}\n": ["Accel X", "Y", "Gyro X"],
    "Accel: {}, {}\nGyro: {}\nlabel: {}": ["Accel 1", "Accel 2", "Gyro"],
    "Accel: {}, {}, {}, {}": UNNAMED,
    "{3}: {0}, {1}, {2}": UNNAMED,
    "{3}: a={0} b={1} c={2}": list("abc"),
    "({}, {}, {}) {}": UNNAMED,
    "[{} {} {}] -> {}": UNNAMED,
    "(({}, {}, {}), '{}')": UNNAMED,
    '"[{}, {}, {}]",{}': UNNAMED,
    "<{},{},{},{}>": UNNAMED,
    "b'{},{},{},{}\\r\\n'": UNNAMED,
    "START,{},{},{},{},END": UNNAMED,
    "START\n{},{},{},{}\nEND": UNNAMED,
    "{}g,{}g,{} hPa,{};": UNNAMED,
}


@pytest.mark.parametrize("boot", ["", "rst:0x1 (POWERON_RESET),boot:0x13\nGain: 4\nReady\n"])
@pytest.mark.parametrize("template", LOGS)
def test_log_lines(read, template, boot):
    table = read(boot + printed(template))
    assert (table.features, table.X.tolist(), labels_of(table)) == (LOGS[template], ROWS, LABELS)


def test_a_log_may_lack_a_reading_or_be_cut_short(read):
    table = read(printed("a:{},b:{},c:{},label:{}") + "c:3,a:1,label:on\na:1.5,b:2")
    np.testing.assert_array_equal(table.X, [*ROWS, [1, np.nan, 3]])
    assert "line 26" in table.notes[0]


def test_decimal_commas_in_a_log_are_not_guessed(read):
    text = printed("a={} b={} c={} label={}").replace(".", ",")
    with pytest.raises(InputError, match="--decimal"):
        read(text)
    assert read(text, decimal=",").X.tolist() == ROWS


@pytest.mark.parametrize("template", ["{},{},{},mode={}", "mode={3},{0},{1},{2}"])
def test_a_label_with_a_number_in_it_is_no_log(read, template):
    header = template.replace("mode=", "").format(*"abc", "label")
    table = read(header + "\n" + printed(template).replace("on", "1").replace("speed ", ""))
    assert (table.labels, table.X.tolist()) == (["mode=1", "mode=2"], ROWS)


ARFF = "@relation r\n" + "".join(f"@attribute '{name}' real\n" for name in "abc")
FORMATS = {
    "records.json": FRAME.to_json(orient="records"),
    "indented.json": FRAME.to_json(orient="records", indent=2),
    "split.json": FRAME.to_json(orient="split"),
    "columns.json": json.dumps(FRAME.to_dict(orient="list")),
    "pandas.json": FRAME.to_json(),
    "wrapped.json": json.dumps({"count": 24, "data": FRAME.to_dict(orient="records")}),
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "serial.log": "Ready\n" + FRAME.to_json(orient="records", lines=True) + '{"a": 1',
    "table.csv.gz": gzip.compress(FRAME.to_csv(index=False).encode()),
    "lines.jsonl.gz": gzip.compress(FRAME.to_json(orient="records", lines=True).encode()),
    "table.parquet": FRAME.to_parquet(),
    "indexed.parquet": FRAME.set_axis(RNG.permutation(99)[:24]).to_parquet(),
    "table.arff": ARFF + "@attribute label string\n@data\n" + printed("{},{},{},'{}'"),
    "orange.tab": "a\tb\tnote\tc\tlabel\nc\tc\tc\tc\td\n\t\tmeta\t\tclass\n"
    + printed("{}\t{}\t7\t{}\t{}"),
    "short.tab": "C#a\tC#b\tmC#note\tC#c\tcD#what\n" + printed("{}\t{}\t7\t{}\t{}"),
    "middle.csv": pandas.get_dummies(FRAME, dtype=int).iloc[:, [0, 3, 4, 1, 2]].to_csv(index=False),
    "dummies.csv": pandas.get_dummies(FRAME).to_csv(index=False),
}


@pytest.mark.parametrize("name", FORMATS)
def test_formats(read, name):
    table = read(FORMATS[name], name)
    assert (table.features, table.X.tolist(), labels_of(table)) == (list("abc"), ROWS, LABELS)


def test_a_workbook_beside_its_own_export_is_read_once(tmp_path):
    shutil.copy(SAVED / "sheet.xlsx", tmp_path / "data.xlsx")
    shutil.copy(SAVED / "user_column.csv", tmp_path / "data.csv")
    (tmp_path / "config.json").write_text('{"gain": 4, "pins": [4, 5]}')
    assert len(read_table([str(tmp_path)]).X) == 18


def test_an_export_with_several_sensors_is_not_stacked(tmp_path):
    for path in shutil.copytree(SAVED / "sensor_logger", tmp_path / "set").glob("*/Acc*"):
        shutil.copy(path, path.with_name("Gyroscope.csv"))
    with pytest.raises(InputError, match="name one sensor's file"):
        read_table([str(tmp_path)], label_from="folder")
    assert read_table(list(map(str, tmp_path.glob("*/*/Gyro*")))).labels == list(SURFACES)


@pytest.mark.parametrize("name, width", [("take.dat", 2), ("take.dat", 1)])
def test_sound_under_a_tables_name_is_refused(tmp_path, name, width):
    with wave.open(str(tmp_path / name), "wb") as file:
        file.setparams((1, width, 8000, 0, "NONE", ""))
        file.writeframes(RNG.normal(0, 3000, 9000).astype("<i2").tobytes())
    with pytest.raises(InputError, match="as CSV"):
        read_table([str(tmp_path / name)])


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.json", json.dumps({"gain": 4, "pins": {"sda": 4, "scl": 5}}, indent=1), "no rows"),
        ("a.json", "[" * 10**5, "nested past"),
        ("a.jsonl", '{"a":' * 20 + "1" + "}" * 20, "nested past"),
        ("a.json", '[{"a": 1}, {"a"', "not valid JSON"),
        ("a.jsonl", json.dumps({"a": [1] * 5000}), "limit is 2,000"),
        ("a.csv.gz", FORMATS["table.csv.gz"][:-20], "damaged gzip"),
        ("a.xlsx", "a,b\n1,2\n", "not a readable workbook"),
        ("a.parquet", "a,b\n1,2\n", "not readable as Parquet"),
        ("a.arff", ARFF + "@data\n1,2\n", "not valid ARFF"),
        ("a.csv", "a,b,c,gesture\n" + printed("{},{},{},"), "is empty"),
        ("a.csv", "a,b,c,fruit\n" + printed("{},{},{},"), "is empty"),
        ("a.csv", "a,b,label\n" + printed("{},{},n{}"), "a single row"),
        ("a.csv", printed("Flow,{}\nLevel,{}"), "each on its own line"),
        ("a.csv", printed("ACC,{0},{1}\nGYRO,{1},{2}"), "each on its own line"),
        ("a.txt", printed("Left: {0}, {1}\nRight: {1}, {2}"), "take turns"),
        ("a.txt", printed("a={} b={}") + printed("c={} d={}"), "different readings"),
        ("a.txt", printed("{},{}" + "\nsome words" * 6), "does not look like a table"),
        ("a.txt", printed("{},{},{};{}"), "text around its numbers"),
        ("a.txt", printed("{}\n{}\n{}\n"), "groups of 3"),
        ("a.txt", "walk\n" + printed("{},{}") + "run\n" + printed("{},{}"), "lines of their own"),
    ],
    ids=range(20),
)
def test_nonsense_is_refused(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


@pytest.mark.parametrize(
    "content, label",
    [
        ("a,b,label\n" + printed("{},{},n{}"), "3"),
        (printed("Flow,{}\nLevel,{}"), "1"),
        (printed("Left: {0}, {1}\nRight: {1}, {2}"), "1"),
        (printed("{},{},1,0") + printed("{},{},0,1"), "3,4"),
    ],
    ids=range(4),
)
def test_a_named_label_is_not_doubted(read, content, label):
    assert len(read(content, label=label).labels) > 1


@pytest.mark.parametrize("name", ["table.csv.gz", "sheet.xlsx"])
def test_the_size_limit_is_on_what_is_unpacked(read, monkeypatch, name):
    content = FORMATS.get(name) or (SAVED / name).read_bytes()
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", len(content) + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read(content, name)


def test_a_header_under_a_title_is_not_taken_for_orange_types(read):
    assert read("Bench log\nc,d,s,label\n" + printed("{},{},{},{}")).features == list("cds")


def test_a_stray_quote_swallows_no_row(read):
    text = "a,b,c,label,note\n" + printed('{},{},{},{},"5 inch')
    assert read(text).X.tolist() == ROWS
