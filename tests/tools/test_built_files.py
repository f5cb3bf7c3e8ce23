"""What is committed is what `make build` would write, and fits an ESP8266."""

import re
from dataclasses import replace

import pytest

from intbayes_host.board import Facts, package_files
from tools import build
from tools.compiler.targets import TARGETS
from tools.emulation import shipped
from tools.linker import SOURCE

ROOM = 1504  # of an ESP8266's 1,556 bytes, with some to spare for firmware that has fewer
PREDICT = "call", "function", "score"


@pytest.fixture(scope="module")
def outputs():
    return build.outputs()


def test_no_file_is_outdated_or_left_over(outputs):
    assert build.outdated(outputs) == [], "run `make build`"
    assert {path.relative_to(SOURCE).as_posix() for path in SOURCE.rglob("*.mpy")} == set(outputs)


def test_the_manifests_list_the_files_as_they_are(outputs):
    for path, text in build.manifests(outputs).items():
        assert path.read_text() == text, "run `make build`"


def test_a_changed_source_or_file_is_noticed(outputs, monkeypatch):
    name = "_xtensa.mpy"
    output = outputs[name]
    assert build.outdated({name: replace(output, recipe=output.recipe + "1")}) == [name]
    monkeypatch.setattr(build, "_read", lambda name: (SOURCE / name).read_bytes() + b"\0")
    assert build.outdated({name: output}) == [name]


def _size(*names):
    return sum(len(shipped("xtensa")[name]) + 3 & ~3 for name in names)


def test_predict_and_classify_do_not_grow_on_an_esp8266():
    assert _size(*PREDICT, "judge") <= 1180


def test_a_stream_of_gestures_fits_an_esp8266():
    needed = *PREDICT, "project", "weigh", "relay", "describe"
    assert _size(*needed) <= ROOM and _size(*needed, "measure") <= 1556


@pytest.mark.parametrize("feed", ["feed_bytes", "feed_items"])
def test_a_stream_of_blocks_fits_an_esp8266(feed):
    assert _size(*PREDICT, "recipe1", feed) <= 1556


# Those two are for sound, and an ESP8266 never asks for them.
@pytest.mark.parametrize(
    "name", sorted(build.kernels().keys() - {*PREDICT, "feed_words", "spectrum"})
)
def test_each_other_kernel_fits_beside_predict_on_an_esp8266(name):
    assert _size(*PREDICT, name) <= ROOM


@pytest.mark.parametrize("arch", ["xtensa", "rv32imc"])
def test_the_core_has_every_kernel_but_those_for_streams_and_projections(arch):
    facts = Facts("", "", (1, 27, 0), (6, 3), arch, None, 0, 0, "/lib", ())
    sent = package_files(facts, ["core"])
    for file, names in build.files_of(TARGETS[arch]).items():
        homes = [build.compiled_functions()[name].__module__ for name in names]
        needed = not re.search("recipe|window|project", " ".join(homes))
        assert (f"/lib/intbayes/{file}.mpy" in sent) == needed, file
