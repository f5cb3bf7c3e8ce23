"""Generated recordings, and models of them."""

from dataclasses import replace
from functools import cache

import numpy as np

from intbayes_host.reading import Table
from intbayes_host.training import Settings, train
from intbayes_host.training.events import EventOptions, train_events
from intbayes_host.windows import windowed
from intbayes_host.windows.choices import Choice

MOTIONS = {"shake": (9000, 6.1), "still": (0, 1), "wave": (3000, 1.3)}  # counts, Hz


def motion(label, count, seed=0):
    """Return an accelerometer's counts at 100 Hz."""
    rng = np.random.default_rng([seed, len(label), ord(label[1])])
    size, hertz = MOTIONS[label]
    phase = np.cumsum(2 * np.pi * hertz / 100 * rng.normal(1, 0.2, count))[:, None] + [0, 1, 2]
    swing = size * np.sin(phase) * [1, 0.5, 0.2]
    return np.rint(swing + [-300, 500, 8192] + rng.normal(0, 40, (count, 3)))


def table_of(*files):
    """Each file is a list of (label, samples)."""
    parts = [part for file in files for part in file]
    labels = sorted({label for label, _ in parts})
    X = np.concatenate([samples for _, samples in parts]).astype(float)
    y = np.concatenate([[labels.index(label)] * len(samples) for label, samples in parts])
    sizes = [sum(len(samples) for _, samples in file) for file in files]
    starts = [0, *np.cumsum(sizes)[:-1].tolist()]
    return Table(list("xyzuvw")[: X.shape[1]], X, labels, y, starts, "a test", {}, [])


@cache
def motion_model(length=32, hop=None, unit=1):
    files = [
        [(label, motion(label, 3 * length + 400, seed) * unit)]
        for label in MOTIONS
        for seed in (1, 2)
    ]
    return train(windowed(table_of(*files), length, hop)[0]).model


def mixed(count=70):
    return np.concatenate([motion(label, count) for label in MOTIONS])


TURNS = {"clockwise": 1, "anticlockwise": -1}
PITCHES = {"yes": (400, 1800), "no": (1800, 400)}  # hertz: the same sounds in another order


def gesture(label, rng, count=200):
    """Return six axes at 100 Hz: a circle, or for any other label handling."""
    rest = np.array([100, -200, 4096, 0, 0, 0]) + rng.normal(0, 25, (count, 6))
    if label not in TURNS:
        hertz, phases = rng.uniform(0.2, 1.5, (2, 3, 1, 6))
        waves = np.sin(2 * np.pi * (hertz * np.arange(count)[:, None] / 100 + phases))
        return np.rint(rest + 250 * waves.sum(axis=0))
    turn = 2 * np.pi * ((np.arange(count) - rng.uniform(35, 55)) / rng.uniform(95, 115)).clip(0, 1)
    x, y = np.sin(turn), TURNS[label] * (1 - np.cos(turn))
    return np.rint(rest + rng.normal(2500, 250) * np.c_[x, y, x / 5, y / 2, -x, TURNS[label] * x])


def word(label, rng, count=16_000):
    """Return one axis at 16 kHz: a glide between pauses, or for any other label only noise."""
    sound = rng.normal(0, 6, count)
    if label in PITCHES:
        start, size = rng.integers(2000, 4000), rng.integers(4500, 7000)
        hertz = np.geomspace(*PITCHES[label], size) * rng.normal(1, 0.03)
        voice = np.sin(2 * np.pi * np.cumsum(hertz) / 16_000) + rng.normal(0, 0.05, size)
        sound[start : start + size] += rng.uniform(2000, 6000) * voice * np.hanning(size) ** 0.3
    return np.rint(sound)[:, None]


def takes_table(make, labels, takes, rate, background=0):
    rng = np.random.default_rng(0)
    files = [[(label, make(label, rng))] for label in labels for _ in range(takes)]
    files += [[("idle", make("idle", rng, background))] for _ in range(5 * bool(background))]
    return replace(table_of(*files), rates={"all": rate})


@cache
def gesture_training():
    table = takes_table(gesture, TURNS, 30, 100, background=1500)
    return train_events(table, None, Settings("lda"), EventOptions("idle"))


@cache
def word_training():
    options = EventOptions(choice=Choice(bands=8, mel=True, segments=2))
    return train_events(takes_table(word, PITCHES, 20, 16_000), None, Settings("lda"), options)


def gestures():
    rng, labels = np.random.default_rng(5), ["clockwise", "anticlockwise", "anticlockwise"]
    parts = [gesture(name, rng) for label in labels for name in ("idle", label)]
    return gesture_training().model, np.vstack([*parts, gesture("idle", rng)]), labels


def words():
    rng = np.random.default_rng(5)
    hum = np.rint(5000 * np.sin(np.arange(5000)[:, None]))  # loud, and like no word
    parts = [word("no", rng), hum, word("", rng, 8000), word("yes", rng), np.zeros((3000, 1))]
    return word_training().model, np.vstack(parts), ["no", "yes"]
