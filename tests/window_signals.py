"""Tables and models of the recordings that examples/invent.py makes."""

from dataclasses import replace
from functools import cache

import numpy as np

from examples.invent import MOTIONS, PITCHES, TURNS, gesture, in_turn, motion, word
from intbayes_host.reading import Table
from intbayes_host.training import Settings, train
from intbayes_host.training.events import EventOptions, train_events
from intbayes_host.windows import windowed
from intbayes_host.windows.choices import Choice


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
    return gesture_training().model, in_turn(gesture, labels, rng), labels


def words():
    rng = np.random.default_rng(5)
    hum = np.rint(5000 * np.sin(np.arange(5000)[:, None]))  # loud, and like no word
    parts = [word("no", rng), hum, word("", rng, 8000), word("yes", rng), np.zeros((3000, 1))]
    return word_training().model, np.vstack(parts), ["no", "yes"]
