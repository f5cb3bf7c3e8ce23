import pytest

from intbayes_host.board import package, plan, wire


@pytest.fixture
def impatient(monkeypatch):
    """Give up on a board sooner, for tests that expect it not to answer."""
    monkeypatch.setattr(wire, "PATIENCE", 0.6)


@pytest.fixture
def sources(monkeypatch):
    """The modules of a small stand-in for the board package, which a test may change."""
    modules = {
        "__init__": b"from .part import PART\nVERSION = 1\n",
        "part": b"PART = 1\n",
        "constant": b"TEXT = %r\n" % (b"never changes " * 100),
    }
    for module in (package, plan):
        monkeypatch.setattr(module, "package_sources", lambda: modules)
    return modules
