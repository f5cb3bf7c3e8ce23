from dataclasses import replace

import pytest
from board_rigs import Cable

from intbayes_host.board import BoardError, Facts, connect, package_files
from intbayes_host.deploying.deploy import deploy
from samples import model_of

ESP32 = Facts("esp32", "", (1, 23, 0), (6, 3), "xtensawin", None, 0, 0, "/lib", ("/lib",))


@pytest.mark.parametrize(
    "board, architecture, first",
    [
        ({}, 10, "_xtensawin"),
        ({"platform": "esp8266", "arch": "xtensa"}, 9, "_xtensa"),
        ({"arch": "rv32imc"}, 11, "_rv32imc"),
        ({"platform": "rp2", "arch": "armv6m"}, 4, "_armv6m"),
        ({"platform": "rp2", "arch": "armv7emsp"}, 4, "_armv6m"),
        ({"arch": None}, 0, "_open"),
        ({"arch": "rv64imc"}, 0, "_open"),
        ({"mpy_version": (6, 2)}, 0, "_open"),
    ],
)
def test_each_board_gets_the_code_it_can_run(board, architecture, first):
    files = package_files(replace(ESP32, **board))
    assert all(data[:2] == b"M\6" and data[3] == 31 for data in files.values())
    assert {data[2] >> 2 for data in files.values()} == {0, architecture}
    assert list(files)[-1] == f"/lib/intbayes/{first}.mpy"
    assert any("/native/" in path for path in files) == bool(architecture)


def test_a_newer_mpy_format_is_refused():
    with pytest.raises(BoardError, match="Upgrade intbayes"):
        package_files(replace(ESP32, mpy_version=(7, 0)))


def test_a_first_install_takes_little_of_the_link(sim_port, monkeypatch):
    cable = Cable(monkeypatch)
    with connect(sim_port) as board:
        deploy(board, model_of("breast_cancer"), "model.ib")
    assert cable.bytes < 46_000 and cable.round_trips < 45
