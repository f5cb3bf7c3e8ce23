"""Reading WAV files, and recording them from a sensor that fills buffers."""

import numpy as np
import pytest
import soundfile
from replayed_board import fit_stand_ins, replay

from intbayes_host.cli import main
from intbayes_host.errors import InputError
from intbayes_host.reading import read_readings, read_table
from intbayes_host.sim import simulated_board

RAMP = np.arange(-100, 100) * 256.0
SENSOR = """from machine import I2S
RATE = {rate}
BITS = {bits}
{more}
i2s = I2S(0, sck=1, ws=2, sd=3, mode="rx", bits=BITS, format="mono", rate={pace}, ibuf=1)
read = i2s.readinto
"""


def write(path, samples=RAMP, rate=8000, *how, **more):
    soundfile.write(path, samples / 32768, rate, *how, **more)
    return str(path)


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"])
@pytest.mark.parametrize("form", ["WAV", "WAVEX"])
def test_every_depth_reads_in_the_same_units(tmp_path, subtype, form):
    path = write(tmp_path / "yes_1.WAV", RAMP, 8000, subtype, format=form)
    table = read_table([str(tmp_path)])
    assert (table.labels, table.rates, table.notes) == (["yes"], {path: 8000}, [])
    assert table.X[:, 0].tolist() == RAMP.tolist()


def test_channels_are_columns(tmp_path):
    path = write(tmp_path / "a.wav", np.c_[RAMP, -RAMP])
    assert read_table([path], ignore=["channel1"]).X[:, 0].tolist() == (-RAMP).tolist()
    with pytest.raises(InputError, match="no channel 'sound'"):
        read_readings([path], ["sound"])
    with pytest.raises(InputError, match="has 1 channels, but"):
        read_table([path, write(tmp_path / "b.wav")])


def test_cut_clipped_and_false_files(tmp_path):
    path = tmp_path / "a.wav"
    write(path, np.full(200, 32767.0))
    data = path.read_bytes()
    path.write_bytes(data[:-101])
    cut, clipped = read_table([str(path)]).notes
    assert "cut short; using its 149 samples" in cut and "clipped" in clipped
    for start, message in (data[:20], "not a readable WAV"), (data[:44], "holds no sound"):
        path.write_bytes(start)
        with pytest.raises(InputError, match=message):
            read_table([str(path)])


def test_train_explains_what_sound_needs(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paths = [write("yes.wav"), write("no.wav", RAMP, 16_000)]
    for flags, message in ([], "add --events"), (["--events"], "cannot mix rates"):
        assert main(["train", *paths, *flags]) and message in capsys.readouterr().err


@pytest.fixture
def record(tmp_path, flash, sim_port, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fit_stand_ins(flash)

    def run(rate, bits, seconds, more="", pace="RATE"):
        (tmp_path / "s.py").write_text(SENSOR.format(rate=rate, bits=bits, more=more, pace=pace))
        return main(["record", "s.py", "hum", "--seconds", str(seconds), "--port", sim_port])

    return run


def test_wide_samples_keep_their_fraction(record, flash):
    replay(flash, np.arange(9000) * 256, "<i4")
    assert record(16_000, 32, 0.25) == 0
    table = read_table(["recordings"])
    assert table.labels == ["hum"] and list(table.rates.values()) == [16_000]
    assert table.X[:, 0].tolist() == ((192 + np.arange(4000)) / 256).tolist()  # after one block


def test_named_axes_become_a_table(record, flash):
    replay(flash, np.arange(3000) % 3)
    assert record(400, 16, 1, 'AXES = ["x", "y", "z"]\nBYTEORDER = "big"', "3 * RATE") == 0
    table = read_table(["recordings"], keep=["x,y,z"])
    assert table.features == ["x", "y", "z"] and table.X.tolist() == [[0, 1, 2]] * 400


@pytest.fixture
def sim_port(flash):
    with simulated_board(flash, heap=200_000) as port:
        yield port


def test_a_slow_sensor_and_a_full_heap_are_reported(record, flash, capsys):
    replay(flash, np.arange(9000))
    assert record(16_000, 16, 0.25, pace=8000) == 0 and "more slowly" in capsys.readouterr().err
    assert record(16_000, 32, 10) and "room for" in capsys.readouterr().err
