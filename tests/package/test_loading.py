"""The loader refuses what is damaged, and picks a kernel that works."""

import hashlib
import struct
import sys
from array import array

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
    newer = sealed(data[:4] + struct.pack("<H", 2) + data[6:-8])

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


def test_predicting_keeps_only_the_core_in_ram(micro):
    def modules(data):
        intbayes.loads(data).predict([5.0, 3.4, 1.5, 0.2])
        return [name for name in sys.modules if name.startswith("intbayes")]

    assert micro(modules, model_of("iris").data) == ["intbayes"]


@pytest.mark.parametrize(
    "source, reason",
    [
        ("raise MemoryError", "no room for its machine code"),
        ("@micropython.nonesuch\ndef run(): pass", "this firmware cannot load it"),
        ("@micropython.viper\ndef run(job) -> int:\n return 1", "failed its known-answer check"),
    ],
)
def test_a_native_kernel_that_fails_gives_way_to_bytecode(micro, source, reason):
    def answer(data, source):
        import os

        os.mkdir("broken")
        for name in os.listdir(intbayes.__path__):
            if name.endswith(".py"):
                with open(intbayes.__path__ + "/" + name) as file:
                    text = source if name == "_kernel_viper.py" else file.read()
                with open("broken/" + name, "w") as file:
                    file.write(text)
        intbayes.__path__ = "broken"
        model = intbayes.loads(data)
        insisting = raised(intbayes.loads, data, "native")
        return model.kernel, model.kernel_reason, model.predict([5.0, 3.4, 1.5, 0.2]), insisting

    kernel, why, label, insisting = micro(answer, model_of("iris").data, source)
    assert (kernel, label, insisting) == ("bytecode", 0, ("ValueError", why))
    assert reason in why
