import os

import pytest

from benchmarks.emulation import Missing


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Skip a test that lacks its emulator or compiler, except in CI."""
    try:
        return (yield)
    except Missing as missing:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(str(missing))
