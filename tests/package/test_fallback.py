"""Where machine code cannot run, or has no room, bytecode gives the same answers and says why."""

import sys

import pytest

import intbayes
import intbayes_host
from intbayes import _open
from samples import model_of, table

native = pytest.mark.parametrize("micro", ["native"], indirect=True)
FULL = "memory allocation failed, allocating 8 bytes for native code"


def answers(data, rows, refused, message):
    import builtins

    real = builtins.__import__

    def importing(name, *others):
        if name.endswith(refused):
            raise MemoryError(message)
        return real(name, *others)

    builtins.__import__ = importing
    error = raised(intbayes.loads, data)
    if error:
        builtins.__import__ = real
    model = intbayes.loads(data)
    calls = model.predict, model.classify, model.distance, model.predict_proba, model.scores
    found = [[call(x) for call in calls] + [model.bind(x)()] for x in rows]
    return found, error, model.kernel, model.kernel_reason, raised(loads, data)


@native
@pytest.mark.parametrize("kind", ["nb", "lda", "qda"])
@pytest.mark.parametrize("refused", ["._x64", ".native.x64"])
def test_no_room(micro, kind, refused):
    X, y = table("iris")
    data = intbayes_host.fit(X, y, kind).data
    rows = [*X[:5].tolist(), [2**80, 1, True, 1], [0, 0, 0, 0]] + [[5, None, 1, 1]] * (kind == "nb")
    found, error, kernel, reason, insisting = micro(answers, data, rows, refused, FULL)
    assert (found, error) == (micro(answers, data, rows, "nothing", "")[0], None)
    if refused == "._x64":
        assert (kernel, insisting) == ("bytecode", ("ValueError", reason))
        assert reason == f"no machine code: {FULL}"
    else:
        assert kernel == "native" and f" runs as bytecode ({FULL})" in reason


@native
def test_a_full_heap_is_no_reason_to_do_without(micro):
    _, error, kernel, _, _ = micro(answers, model_of("iris").data, [], "._x64", "heap")
    assert (error, kernel) == (("MemoryError", "heap"), "native")


@pytest.mark.parametrize(
    "machine, version, architecture, reason",
    [
        ("ESP32C2 module with ESP32-C2", (1, 27, 0), 11, "an ESP32-C2 cannot run it"),
        ("LOLIN_S2_MINI with ESP32-S2FN4R2", (1, 24, 0), 10, "needs MicroPython 1.24.1"),
        ("Generic ESP32S2 module with ESP32S2", (1, 23, 0), 10, "needs MicroPython 1.24.1"),
        ("ESP32C3 module with ESP32C3", (1, 23, 0), 0, "this chip needs MicroPython 1.24"),
        ("Generic ESP32S2 module with ESP32S2", (1, 24, 1), 10, "none is built for this Python"),
    ],
)
def test_chips_that_would_crash(monkeypatch, machine, version, architecture, reason):
    data = model_of("iris").data
    with monkeypatch.context() as patch:
        patch.setattr(sys.implementation, "_machine", machine, raising=False)
        patch.setattr(sys.implementation, "version", version)
        patch.setattr(sys, "platform", "esp32")
        patch.setattr(_open, "ARCH", architecture)
        model = intbayes.loads(data)
    assert model.kernel == "bytecode" and model.kernel_reason.endswith(reason)
