"""Fixtures that any test may use."""

import pytest

from intbayes_host.sim import find_micropython, simulated_board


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
