"""Fixtures that any test may use."""

import os

import pytest

from intbayes_host.sim import find_micropython, simulated_board
from tools.programs import Missing


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Skip a test that lacks its emulator or compiler, except in CI."""
    try:
        return (yield)
    except Missing as missing:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(str(missing))


@pytest.fixture(scope="session")
def micropython():
    """The path of a unix MicroPython."""
    return find_micropython()


@pytest.fixture
def flash(tmp_path):
    """The folder that holds the files of the board at `sim_port`."""
    folder = tmp_path / "flash"
    folder.mkdir()
    return folder


@pytest.fixture
def sim_port(flash):
    """The serial port of a running simulated board."""
    with simulated_board(flash) as port:
        yield port


def pytest_addoption(parser):
    parser.addoption("--port", help="the board for tests/on_board (default: a simulated one)")
