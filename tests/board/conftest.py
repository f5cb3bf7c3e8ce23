import pytest

from intbayes_host.board import wire


@pytest.fixture
def impatient(monkeypatch):
    """Give up on a board sooner, for tests that expect it not to answer."""
    monkeypatch.setattr(wire, "PATIENCE", 0.6)


@pytest.fixture
def sources():
    """The modules of a small stand-in for the board package, which a test may change."""
    return {
        "__init__": b"from .inner.part import PART\nVERSION = 1\n",
        "inner/part": b"PART = 1\n",
        "constant": b"TEXT = %r\n" % (b"never changes " * 100),
    }
