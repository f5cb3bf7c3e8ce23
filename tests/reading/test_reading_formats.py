"""However a table was saved, it reads the same, and faults in it are reported."""

import io
import random
import sys

import numpy as np
import pytest

from intbayes_host.errors import InputError
from intbayes_host.limits import MAX_FEATURES
from intbayes_host.reading import read_table, sources

ROWS = [[round(20 + i * 7 % 11 * 0.37, 2), 900 + i * 53 % 200, i * 5 % 13 - 6.5] for i in range(24)]
LABELS = ["café", "speed 2"] * 12
HEADER = "temp °C,light,tilt,label\n"
BODY = "".join(f"{a},{b},{c},{label}\n" for (a, b, c), label in zip(ROWS, LABELS, strict=True))
CLEAN = HEADER + BODY
BOOT = (
    " ets Jan  8 2013,rst cause:2, boot mode:(3,6)\nload 0x40100000, len 30596, room 16\ntail 4\n"
)


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table([str(path)], **options)

    return write_and_read


def each_line(template, text=CLEAN):
    return "".join(template.format(line) + "\n" for line in text.splitlines())


def with_line(number, line):
    lines = CLEAN.splitlines()
    lines[number - 1] = line
    return "\n".join(lines) + "\n"


SAVED_DIFFERENTLY = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "spaces": each_line(' "{}"').replace(",", '"   "'),
    "padded": CLEAN.replace(",", " , "),
    "comma and tab": CLEAN.replace(",", ",\t"),
    "quoted decimal commas": each_line('"{}"').replace(",", '","').replace(".", ","),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "trailing separators": each_line("{},,"),
    "trailing separators below the header": HEADER + each_line("{},", BODY),
    "title": "Greenhouse log,,,\nRate,100,,\n\n" + CLEAN,
    "units row": HEADER + "(C),lux,deg,\n" + BODY,
    "comments": "# one, two, three, four\n" + CLEAN + "#1,2,3,old\n// done\n",
    "commented header": "# " + CLEAN,
    "boot text": BOOT + CLEAN + BOOT,
    "repeated header": CLEAN.replace("café\n", "café\n" + HEADER, 2),
    "wrapped header cell": CLEAN.replace("temp °C", '"temp\n°C"'),
    "serial monitor": each_line("12:00:01.234 -> {}"),
    "printed tuples": HEADER + each_line("({})", BODY).replace("café", "'café'"),
    "zeros after a power cut": CLEAN + "\0" * 512,
    "long preamble": "Calibrating sensor 3 of 9\n" * 90 + CLEAN,
    "colour codes": each_line("\x1b[0;32m{}\x1b[0m"),
    "unicode minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
}


@pytest.mark.parametrize("form", SAVED_DIFFERENTLY)
def test_saved_differently_reads_the_same(read, form):
    table = read(SAVED_DIFFERENTLY[form])
    assert table.features == ["temp °C", "light", "tilt"]
    assert table.X.tolist() == ROWS
    assert [table.labels[i] for i in table.y] == LABELS


@pytest.mark.parametrize("preamble", ["", BOOT, "Starting up\n"])
def test_no_header(read, preamble):
    table = read(preamble + BODY)
    assert (table.features, table.X.tolist()) == (["x1", "x2", "x3"], ROWS)


@pytest.mark.parametrize("header", ["410,435,460,label\n", "0,1,2,3\n"])
def test_numbers_as_column_names(read, header):
    table = read(header + BODY + header)
    assert (table.features, table.X.tolist()) == (header.split(",")[:3], ROWS)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert read_table(["-"]).X.tolist() == ROWS


def test_late_accent_in_a_long_utf8_file(read):
    assert read("a,label\n" + "1.5,tea\n" * 40_000 + "2.5,café\n").labels == ["café", "tea"]


def test_header_repeated_in_another_order(read):
    table = read("a,b,label\n1.5,2.5,on\n1.6,2.6,on\nb,a,label\n4.5,3.5,off\n")
    assert table.X.tolist() == [[1.5, 2.5], [1.6, 2.6], [3.5, 4.5]]


@pytest.mark.parametrize("cell", ["", "?", "NA", "nan", "NaN", "n/a"])
def test_missing_reading_keeps_its_row(read, cell):
    table = read(with_line(2, f"20,{cell},1.5,café"))
    np.testing.assert_array_equal(table.X, [[20, np.nan, 1.5], *ROWS[1:]])
    assert table.notes == []


@pytest.mark.parametrize("line", [2, 9])
@pytest.mark.parametrize("cell", ["9o0", "0.9.96", "inf", "1e999", "ovf", "1_000"])
def test_mistyped_cell_is_reported_and_missing(read, cell, line):
    table = read(with_line(line, f"20,{cell},1.5,café"))
    assert np.argwhere(np.isnan(table.X)).tolist() == [[line - 2, 1]]
    assert len(table.notes) == 1 and f"data.csv, line {line}, column 'light'" in table.notes[0]


def test_failing_sensor_stays_a_feature_and_notes_are_capped(read):
    rows = "".join(f"{i * 7 % 50}.5,{'ERR' if i % 4 else i * 13 % 97},on\n" for i in range(400))
    table = read("a,b,label\n" + rows)
    assert table.features == ["a", "b"] and np.isnan(table.X).sum() == 300
    assert len(table.notes) == 11 and table.notes[-1] == "300 mistyped cells in all"


@pytest.mark.parametrize("line", ["20.5,900", "20.5,900,café", "20.5,900,1,20.5,900,1,café"])
def test_row_of_the_wrong_length_is_reported(read, line):
    table = read(with_line(5, line))
    assert table.X.tolist() == ROWS[:3] + ROWS[4:]
    assert "line 5" in table.notes[0]


@pytest.mark.parametrize("tail", ["20.5,9", "20.5,900,1.", "20.5,900,1.5,", "20.5,900,1.5,spe"])
def test_truncated_last_line(read, tail):
    table = read(CLEAN + tail)
    assert (table.X.tolist(), table.labels) == (ROWS, ["café", "speed 2"])
    assert "line 26" in table.notes[0]


def test_large_integers_stay_exact(read):
    assert read(with_line(2, f"1,{2**53 - 1},1,café")).X[0, 1] == 2**53 - 1


def test_repeated_column_names(read):
    assert read("a,a,a_2,label\n" + BODY).features == ["a", "a_3", "a_2"]


@pytest.mark.parametrize("text", ['a,label\n"1,024",x\n987,y\n', "a;label\n1.024;x\n987;y\n"])
def test_decimals_or_thousands_is_not_guessed(read, text):
    with pytest.raises(InputError, match="--decimal"):
        read(text)
    assert read(text, decimal="," if ";" in text else ".").X.tolist() == [[1024], [987]]


def test_one_number_or_two_is_not_guessed(read):
    text = "temp\n21,5\n22,75\n"
    with pytest.raises(InputError, match="one number or two"):
        read(text)
    assert read(text, decimal=",").X.tolist() == [[21.5], [22.75]]
    assert read(text, decimal=".").X.tolist() == [[21, 5], [22, 75]]


def test_thousands_beside_decimals(read):
    table = read("a;b;label\n1.024,5;2.000;x\n0,5;3.500;y\n")
    assert table.X.tolist() == [[1024.5, 2000], [0.5, 3500]]


@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "empty"),
        (HEADER, "no rows of numbers"),
        (bytes(range(256)) * 9, "binary data"),
        ("1," * 2**20, "line is over the limit"),
        ("a,b,label\n" + "".join(f"1.5,{i} {'cm'[i % 2]}m,on\n" for i in range(30)), "mixes units"),
        (("1.5," * (MAX_FEATURES + 1) + "on\n") * 3, "limit is 2,000"),
        (("1.5," * 9000 + "on\n") * 3, "limit is 2,000"),
    ],
    ids=range(7),
)
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_feature_limit_itself_is_accepted(read):
    assert read(("1.5," * MAX_FEATURES + "on\n") * 3).X.shape == (3, MAX_FEATURES)


def test_file_size_limit(read, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read(CLEAN)


@pytest.mark.parametrize("delimiter, decimal", [(",", "."), (";", ","), ("\t", ".")])
def test_long_file_with_scattered_faults(read, delimiter, decimal):
    """Clean blocks and faulty ones are read by different code, and must agree."""
    rng = random.Random(0)
    rows = [[rng.choice([np.nan, *[rng.gauss(0, 9)] * 9]) for _ in range(5)] for _ in range(6000)]
    labels = [rng.choice(["v1.0", "NA", "nan"]) for _ in rows]
    lines = [
        delimiter.join([*(repr(v).replace("nan", "").replace(".", decimal) for v in row), label])
        for row, label in zip(rows, labels, strict=True)
    ]
    lines.insert(4000, "watchdog reset")
    table = read("\n".join([delimiter.join([*"abcde", "label"]), *lines, ""]))
    np.testing.assert_array_equal(table.X, rows)
    assert [table.labels[i] for i in table.y] == labels
    assert len(table.notes) == 1 and "line 4002: skipped 'watchdog reset'" in table.notes[0]


def test_binary_boot_noise_above_a_short_log_is_skipped(read):
    noise = (
        bytes.fromhex("726c006c9c9e7c008c6ce07c03040c8c0c6cec0c627c8f8203ec1272920263") + b"\r\n"
    )
    assert read(noise + CLEAN.encode()).X.tolist() == ROWS


def test_blank_lines_between_takes_are_pauses(read):
    lines = CLEAN.splitlines(keepends=True)
    takes = "".join([*lines[:6], "\n", *lines[6:20], "# again\n", *lines[20:]])
    assert read(takes).pauses == read(takes.replace("\n", "\n\n")).pauses == [5, 19]
    assert read(CLEAN).pauses == []


def test_columns_are_ignored_singly_or_in_a_list(read):
    table = read(CLEAN.replace("light", '"a,b"'), ignore=["a,b"])
    assert table.features == ["temp °C", "tilt"]
    assert read(CLEAN, ignore=["light, 3"]).features == ["temp °C"]
