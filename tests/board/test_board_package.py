from dataclasses import replace

import pytest

from intbayes_host.board import BoardError, Facts, connect, install, package_files, plan_install
from intbayes_host.board.package import package_sources

ESP32 = Facts("esp32", "", (1, 23, 0), (6, 3), "xtensawin", None, 0, 0, "/lib", ("/lib",))
BYTECODE = {"__init__": 0, "part": 0, "constant": 0, "fast_plain": 0}


@pytest.fixture
def kernels(sources):
    sources["fast"] = b"@micropython.viper\ndef twice(x: int) -> int:\n    return x + x\n"
    sources["assembly"] = b"@micropython.asm_xtensa\ndef twice(a2):\n    add(a2, a2, a2)\n"


def architectures(files):
    """Map each module to the architecture code in its header."""
    assert all(data[:2] == b"M\6" and data[3] == 31 for data in files.values())
    return {path[len("/lib/intbayes/") : -4]: data[2] >> 2 for path, data in files.items()}


@pytest.mark.parametrize(
    "board, native",
    [
        ({}, {"fast": 10}),
        ({"platform": "esp8266", "arch": "xtensa"}, {"assembly": 9}),
        ({"arch": "rv32imc"}, {"fast": 11}),
        ({"platform": "rp2", "arch": "armv6m"}, {"fast": 4}),
        ({"arch": None}, {}),
        ({"arch": "unheard-of"}, {}),
        ({"mpy_version": (6, 2)}, {}),
    ],
)
def test_each_board_gets_the_code_it_can_run(kernels, board, native):
    assert architectures(package_files(replace(ESP32, **board))) == BYTECODE | native


def test_modules_can_be_left_out(kernels):
    assert set(architectures(package_files(ESP32, ["fast", "constant"]))) == {"__init__", "part"}


def test_a_newer_mpy_format_is_refused():
    with pytest.raises(BoardError, match="Upgrade intbayes"):
        package_files(replace(ESP32, mpy_version=(7, 0)))


def test_both_forms_of_a_viper_module_run(kernels):
    with connect("sim") as board:
        install(board, plan_install(board, package_files(board.facts)))
        for name in ["fast_plain", "fast"] if board.facts.arch else ["fast_plain"]:
            assert board.run(f"from intbayes.{name} import twice; print(twice(21))") == ["42"]


def test_the_installed_package_is_found():
    assert b"__version__" in package_sources()["__init__"]
