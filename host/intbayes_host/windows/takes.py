"""A table's takes, and joining them into a stream such as a board would meet."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, Label
from ..errors import InputError
from ..reading import Table
from ..reading.notes import listing, quote
from .cutting import runs

_PIECES = 5  # into which the background is cut, if it has too few recordings to hold one out
_LONG = 2  # times the longest event: background like that is a stretch of time, not one action
_NO_EVENT = 10  # times the other classes' usual take


@dataclass(frozen=True)
class Takes:
    samples: list[Floats]
    y: Ints
    labels: list[Label]
    background: int  # an index into `labels`, or -1

    def subset(self, places: Ints) -> "Takes":
        return replace(self, samples=[self.samples[at] for at in places], y=self.y[places])

    @property
    def sizes(self) -> Ints:
        return np.array([len(take) for take in self.samples])

    @property
    def are_events(self) -> Ints:
        return np.flatnonzero(self.y != self.background)

    @property
    def usual_size(self) -> int:
        return int(np.median(self.sizes[self.are_events]))

    @property
    def are_stretches(self) -> Ints:
        long = self.sizes > _LONG * self.sizes[self.are_events].max()
        return np.flatnonzero((self.y == self.background) & long)


def takes_of(table: Table, background: str | None, training: bool = True) -> Takes:
    """Each file is a take, or each part of one between blank lines or changes of label."""
    if table.y is None:
        raise InputError("Training and testing need rows with labels.")
    names = [str(label) for label in table.labels]
    if training and background is not None and background not in names:
        raise InputError(f"--background {quote(background)} is none of {listing(names)}.")
    index = names.index(background) if background in names else -1
    starts, sizes = runs(table, at_gaps=False)
    whole = (table.y[starts] != index) & ~np.isnan(np.add.reduceat(table.X.max(axis=1), starts))
    if lost := np.count_nonzero(table.y[starts] != index) - whole.sum():
        table.notes.append(f"{lost:,} of the takes lack a reading, and are unused.")
    starts, sizes = starts[whole], sizes[whole]
    if not len(starts):
        raise InputError(
            "--events needs takes without gaps, of a class that is not the background."
        )
    if np.median(sizes) < 4:
        raise InputError(
            "--events needs takes of at least 4 samples, but most here have fewer: a take ends "
            "at a blank line, a change of label or the end of a file."
        )
    if training:
        _refuse_stretches(table.y[starts], sizes, names)
    parts = [(start, start + size) for start, size in zip(starts, sizes, strict=True)]
    parts += _background(table, index, int(sizes.max()), training)
    y = table.y[[start for start, _ in parts]]
    if training and (absent := [name for at, name in enumerate(names) if at not in y]):
        raise InputError(f"Every take of {listing(absent)} lacks a reading. Record some more.")
    return Takes([table.X[start:end] for start, end in parts], y, table.labels, index)


def _refuse_stretches(y: Ints, sizes: Ints, names: list[str]) -> None:
    """Taken for events, they would give a model that scores well here and finds nothing in use."""
    for index in np.unique(y) if len(set(y)) > 1 else ():
        ratio = np.median(sizes[y == index]) / np.median(sizes[y != index])
        if ratio >= _NO_EVENT:
            name = quote(names[index])
            raise InputError(
                f"The takes of {name} are {ratio:.0f} times as long as the others. If that class "
                f"is what happens between events, give --background {name}. Otherwise record "
                "one event in each take."
            )


def _background(table: Table, index: int, longest: int, cut: bool) -> list[tuple[int, int]]:
    assert table.y is not None
    starts, sizes = runs(table)
    mine = (table.y[starts] == index) & ~np.isnan(table.X[starts].max(axis=1))
    parts: list[tuple[int, int]] = []
    for start, size in zip(starts[mine], sizes[mine], strict=True):
        pieces = np.clip(size // (_LONG * longest + 1), 1, _PIECES) if cut and mine.sum() < 4 else 1
        edges = (start + np.arange(pieces + 1) * size // pieces).tolist()
        parts += zip(edges, edges[1:], strict=False)
    return parts


@dataclass(frozen=True)
class Joined:
    samples: Floats
    starts: Ints  # of each take in it
    takes: Takes  # in that order
    places: Ints  # which they had before


def joined(takes: Takes, gap: int, noise: Floats, sound: bool, seed: int) -> Joined:
    """Shuffle the takes, with `gap` samples of background around each, or else of quiet noise.

    Short background takes of sound are other words, which get pauses around them too.
    """
    random = np.random.default_rng(seed)
    filling = takes.are_stretches if sound else np.flatnonzero(takes.y == takes.background)
    places = random.permutation(np.setdiff1d(np.arange(len(takes.y)), filling))
    items = takes.subset(places)
    shape = len(items.y) + 1, gap, len(noise)
    if len(filling):
        gaps = np.resize(np.concatenate(takes.subset(filling).samples), shape)
    else:  # a sensor drifts from where one take left it to where the next begins
        ends = [
            [take[: len(take) // 20 + 1], take[-1 - len(take) // 20 :]] for take in items.samples
        ]
        firsts, lasts = np.array([[part.mean(axis=0) for part in pair] for pair in ends]).swapaxes(
            0, 1
        )
        drift = np.linspace([firsts[0], *lasts], [*firsts, lasts[-1]], gap, axis=1)
        gaps = drift + noise * random.standard_normal(shape)
    parts = [part for pair in zip(gaps, items.samples, strict=False) for part in pair]
    starts = np.cumsum(items.sizes + gap) - items.sizes
    return Joined(np.concatenate([*parts, gaps[-1]]), starts, items, places)
