"""The loader refuses what is damaged, and picks a kernel that works."""

import hashlib
import struct
import subprocess
import sys
from array import array
from pathlib import Path

import pytest

import intbayes
from samples import fit_classes, model_of

SMALL = {"a": [[1, 5, 3], [2, 7, 3]], "b": [[8, 1, 3], [9, 4, 3]]}


def sealed(body):
    return body + hashlib.sha256(body).digest()[:8]


def test_every_truncation_and_bit_flip_is_refused(runtime):
    def survivors(data):
        damaged = [data[:size] for size in range(len(data))] + [data + b"\0"]
        for bit in range(8 * len(data)):
            copy = bytearray(data)
            copy[bit >> 3] ^= 1 << (bit & 7)
            damaged.append(copy)
        return raised(loads, data), {(raised(loads, copy) or "?")[0] for copy in damaged}

    assert runtime(survivors, fit_classes(SMALL).data) == (None, {"ValueError"})


def test_messages_name_the_cause(runtime):
    data = fit_classes(SMALL).data
    newer = sealed(data[:4] + struct.pack("<H", 99) + data[6:-8])

    def messages(*files):
        return [raised(loads, data)[1] for data in files]

    found = runtime(messages, b"x,y\n1,2\n", data[:-1], newer)
    for message, words in zip(found, ["not an intbayes", "damaged", "newer"], strict=True):
        assert words in message


def test_damage_under_a_right_checksum_is_refused_or_harmless(runtime):
    def outcomes(data, rounds):
        import random
        from hashlib import sha256

        random.seed(1)
        counts = {"refused": 0, "ran": 0}
        for _ in range(rounds):
            body = bytearray(data[:-8])
            for _ in range(random.randint(1, 3)):
                at = random.randint(4, len(body) - 1)
                body[at] = random.choice((0, 255, body[at] ^ 1 << random.randint(0, 7)))
            try:
                model = loads(bytes(body) + sha256(body).digest()[:8])
            except ValueError:
                counts["refused"] += 1
                continue
            for x in [1.5, 6, 3], array("f", [1e30, -1e30, 0]), [None, 2, 3]:
                assert model.predict(x) in model.labels
                assert sum(model.predict_proba(x)) == 32768
                assert model.classify(x) in model.labels + [None]
                assert 0 in model.scores(x)
            counts["ran"] += 1
        return counts

    counts = runtime(outcomes, fit_classes(SMALL).data, 1500)
    assert min(counts.values()) > 100


def test_a_model_loads_from_a_file_and_outlives_it(runtime):
    def answer():
        import os

        model = intbayes.load("iris.ib", KERNEL)
        os.remove("iris.ib")
        return (
            model.features[0],
            model.classify([5.0, 3.4, 1.5, 0.2]),
            raised(intbayes.load, "iris.ib"),
        )

    model_of("iris").save("iris.ib")
    name, label, error = runtime(answer)
    assert (name, label) == ("x1", 0) and error[0].endswith("Error")


@pytest.mark.parametrize("micro", ["native"], indirect=True)
def test_predicting_keeps_only_the_core_in_ram(micro):
    def modules(data):
        loads(data).predict([5.0, 3.4, 1.5, 0.2])
        return sorted(name for name in sys.modules if name.startswith("intbayes"))

    assert micro(modules, model_of("iris").data) == ["intbayes", "intbayes._x64"]


def test_looking_at_a_model_loads_nothing_and_raises_nothing(runtime):
    def look(data):
        model = loads(data)
        before = set(sys.modules)
        names = [name for name in dir(model) if name[0] != "_" and hasattr(model, name)]
        return sorted(names), hasattr(model, "other"), set(sys.modules) == before

    names = (
        "bind classify distance features kernel kernel_reason kind labels learn learn_csv predict "
        "predict_proba save scores stream threshold"
    )
    assert runtime(look, model_of("iris").data) == (names.split(), False, True)


def test_the_source_runs_on_micropython_too(micropython, tmp_path):
    model_of("iris").save(tmp_path / "m.ib")
    code = (
        "import intbayes; m = intbayes.load('m.ib'); print(m.kernel, m.classify([5, 3, 1, None]))"
    )
    source = {"MICROPYPATH": str(Path(intbayes.__file__).parents[1])}
    output = subprocess.check_output([micropython, "-c", code], cwd=tmp_path, env=source)
    assert output.split() == [b"native", b"0"]


def test_loading_works_after_running_out_of_memory_anywhere(micro):
    def starve(data):
        failures = 0
        for room in range(0, 60000, 96):
            hoard = []
            spare = bytearray(room)
            try:
                size = 1 << 26
                while size:
                    try:
                        hoard.append(bytearray(size))
                    except MemoryError:
                        size >>= 1
                spare = None
                loads(data)
                break
            except MemoryError:
                hoard = None
                failures += 1
        hoard = spare = None  # noqa: F841
        model = loads(data)
        return failures > 20, model.kernel, model.predict([5.0, 3.4, 1.5, 0.2])

    micro.heap = "200k"
    assert micro(starve, model_of("iris").data) == (True, micro.kernel, 0)


@pytest.mark.parametrize("micro", ["native"], indirect=True)
def test_a_stray_pointer_to_the_planner_keeps_little_of_it(micro):
    def growth(data):
        import gc

        model, strays, used = loads(data), [], []
        for _ in range(5):
            plans = intbayes.part("_calls.plans")
            strays.append(plans.prepared)
            plans.bind(model, [0] * 4)
            gc.collect()
            used.append(gc.mem_alloc())
        return (used[-1] - used[0]) // 4

    assert micro(growth, model_of("iris").data) < 3000  # a whole copy has 11,000 bytes here


@pytest.mark.parametrize("micro", ["native"], indirect=True)
def test_the_planner_stays_only_for_a_call_that_needs_it(micro):
    def loaded(data):
        model, found = loads(data), []
        for call in (
            lambda: model.classify([5, 3, None, 0]),
            lambda: raised(model.bind, [1]),
            lambda: model.distance(dict(zip(model.features, range(4)))),  # noqa: B905
            lambda: raised(model.predict, [1]),  # as it may be asked again at once
            lambda: model.predict(bytes(4)),  # which Python must copy, every time
            lambda: model.scores([0] * 4),  # and so this must not load a second planner
        ):
            call()
            found.append(sys.modules.get("intbayes._calls.plans"))
        return found[:3], found[3] is found[4] is found[5] is not None

    assert micro(loaded, model_of("iris").data) == ([None] * 3, True)
