"""Bands and segments: what they measure, and that the host and the board agree on them."""

import struct
from dataclasses import replace

import numpy as np
import pytest

from intbayes_host.errors import InputError
from intbayes_host.report.units import in_user_units
from intbayes_host.training import Settings, train
from intbayes_host.training.windows import train_windows
from intbayes_host.windows import window_rows, windowed
from intbayes_host.windows.choices import Choice
from intbayes_host.windows.scales import Recipes
from window_signals import MOTIONS, motion, table_of


def model_of(features, length, hop):
    files = [
        [(label, motion(label, 3 * length + 99, seed))] for label in MOTIONS for seed in (1, 2)
    ]
    table = replace(table_of(*files), rates={"all": 100})
    return train(windowed(table, length, hop, None, Choice.named(features))[0]).model


def hard_samples(length):
    """Motion, then silence, clipping, a spike and a constant axis."""
    clipped = np.random.default_rng(0).choice([-32768, 32767], (length, 3))
    spike = np.zeros((length + 9, 3))
    spike[5] = 1
    return np.vstack([motion("shake", length + 7), spike, clipped, motion("wave", 60) * [1, 0, 1]])


def pushed(data, samples, blocks):
    model = loads(data)
    stream, found = model.stream(), []

    def note(label):
        found[-1].append((label, list(stream.features)))

    found.append([])
    for sample in samples:
        label = stream.push(sample)
        if label is not None:
            note(label)
    for block, order, bits in blocks:
        found.append([])
        stream.reset()
        cut = 7 * 3 * bits // 8
        for part in block[:cut], block[cut:]:
            stream.push_block(part, order, note, bits)
    return found


@pytest.mark.parametrize(
    "features, length, hop",
    [
        ("statistics", 32, 16),
        ("segments=3", 50, 7),
        ("bands=4", 40, 97),
        ("statistics,mel=9,segments=2", 200, 50),
        ("bands=128", 1100, 600),
    ],
)
def test_every_way_of_pushing_gives_the_hosts_features(runtime, features, length, hop):
    model, samples = model_of(features, length, hop), hard_samples(length)
    X, _ = window_rows(model, table_of([("any", samples)]))
    expected = list(zip(model.predict(X), X.astype(int).tolist(), strict=True))
    forms = ("<i2", "little", 16), (">i2", "big", 16), ("<i4", "little", 32), (">i4", "big", 32)
    blocks = [((samples * 2 ** (b - 16)).astype(f).tobytes(), order, b) for f, order, b in forms]
    assert runtime(pushed, model.data, samples.tolist(), blocks) == [expected] * 5


@pytest.mark.parametrize("size", [1, 300, 30_000])
def test_bands_are_the_power_that_floats_find(size):
    samples = np.rint(size * np.random.default_rng(0).normal(0, 1, (512, 1)))
    recipe = Recipes(samples, ["x"], None).window(Choice(bands=16), 512, 512)
    frames = np.lib.stride_tricks.sliding_window_view(samples[:, 0], 256)[::128]
    frames = (frames - frames.mean(axis=1, keepdims=True)) * 2.0 ** recipe.scales[0][0]
    power = np.abs(np.fft.rfft(frames * np.hanning(257)[:-1]))[:, :128] ** 2
    expected = np.log2(np.add.reduceat(power, recipe.edges[:-1], axis=1)).mean(axis=0)
    assert recipe.describe(samples, np.array([0]))[0] / 256 == pytest.approx(expected, abs=0.04)


def tones(pitches):
    """Each class has a quiet tone of its own, under loud noise."""
    rng = np.random.default_rng(0)
    clock = 2 * np.pi * np.arange(3000)[:, None] / 1000
    files = [
        [(str(hertz), np.rint(40 * np.sin(hertz * clock) + rng.normal(0, 100, clock.shape)))]
        for hertz in pitches * 4
    ]
    return replace(table_of(*files), rates={"all": 1000})


def test_bands_are_chosen_only_where_they_help():
    training = train_windows(tones([210, 240, 270]), None, Settings(), 512)
    assert training.choice.bands and training.evaluation.accuracy > 0.95
    assert training.trials[0].accuracy < 0.7
    easy = table_of(
        *([(label, motion(label, 600, seed))] for label in MOTIONS for seed in range(4))
    )
    assert train_windows(easy, None, Settings(), 64).model.sections.window.version == 1


def test_a_budget_rules_out_recipes():
    training = train_windows(tones([210, 240, 270]), None, Settings(budget=600), 512)
    [chosen] = [trial for trial in training.trials if trial.chosen]
    assert chosen.fits and chosen.features < 32 and not training.trials[-1].fits


def test_the_report_has_a_band_in_hertz_and_decibels():
    training = train_windows(tones([210]), None, Settings(), 512, choice=Choice(bands=2))
    names, slopes, starts = in_user_units(training)
    assert names[1] == "x band 2 (248 to 498 Hz, dB)"
    half_of_the_noise = 10 * np.log10(100**2 / 2)
    found = training.data.X[:, 1].mean() * slopes[1] + starts[1]
    assert found == pytest.approx(half_of_the_noise, abs=0.3)


def test_two_seconds_of_sound_keep_no_raw_ring():
    recipe = Recipes(np.zeros((9, 1)), ["x"], 16_000).window(Choice(False, 16, True), 32_000, 8000)
    assert recipe.heap_bytes < 32_000


@pytest.mark.parametrize("text", ["", "fft", "bands", "bands=0", "mel=4,bands=4", "segments=33"])
def test_a_bad_name_is_explained(text):
    with pytest.raises(InputError, match="--features"):
        Choice.named(text)


def test_recipes_that_would_leave_their_arrays_are_refused(runtime):
    def run(data, recipes):
        model, messages = loads(data), set()
        for model._recipe in recipes:
            messages.add(raised(model.stream))
        return list(messages)

    model = model_of("bands=4", 40, 8)
    good = model.sections.window
    changes = dict(size=24), dict(size=8), dict(step=0), dict(hop=0), dict(length=17)
    changes += dict(segments=2), dict(edges=(0, 2, 4, 6, 8)), dict(edges=(1, 2, 4, 6, 9))
    spans = dict(ring=1), dict(shortest=0), dict(trigger=3), dict(trigger=2, wait=9)
    recipes = [replace(good, **change).to_bytes() for change in changes]
    recipes += [replace(good, spans=replace(good.spans, **each)).to_bytes() for each in spans]
    recipes += [b"\2", good.to_bytes()[:-1], good.to_bytes()[:-5] + struct.pack("<bi", 127, 0)]
    [(kind, message)] = runtime(run, model.data, recipes)
    assert kind == "ValueError" and "does not fit" in message
