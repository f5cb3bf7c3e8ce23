"""Which frames of each take are its event, and the trigger that would find them in a stream."""

import math
from dataclasses import replace

import numpy as np

from intbayes.kernels import layout

from ..arrays import Floats, Ints
from ..dataset import Dataset, dataset
from ..errors import InputError
from ..modelfile.board_code import active_part
from ..modelfile.events import bursts
from ..modelfile.window_section import Framed, Spans
from .choices import SOUND_RATE, Choice
from .scales import Recipes
from .takes import Joined, Takes, joined

_HOPS = 32  # to a take, at which a best match is sought
_ENOUGH_ALONE = 0.8  # of the takes must stand between pauses for that trigger to be used
_TRIAL_TAKES = 200


class FramedTakes:
    """Takes as frames of one size and one set of bands."""

    def __init__(self, takes: Takes, recipe: Framed) -> None:
        self.takes, size = takes, recipe.size
        # A take shorter than a frame keeps its last reading, as a sensor at rest would.
        padded = [
            take if len(take) >= size else np.pad(take, ((0, size - len(take)), (0, 0)), "edge")
            for take in takes.samples
        ]
        sizes = np.array([len(take) for take in padded])
        self.counts = (sizes - size) // recipe.step + 1
        self.firsts = np.cumsum(self.counts) - self.counts
        bases = np.cumsum(sizes) - sizes + size - self.firsts * recipe.step
        ends = np.repeat(bases, self.counts) + np.arange(self.counts.sum()) * recipe.step
        self.rows = recipe.rows(recipe.centred(np.concatenate(padded)), ends)
        self._levels: list[int] = self.rows[:, layout.FRAME_LEVEL].tolist()

    def _active(self, first: int, count: int, spans: Spans) -> tuple[int, int]:
        if spans.trigger == layout.BEST_MATCH:
            return first, count
        skipped, count, _ = active_part(self._levels[first : first + count], spans.wait)
        return first + skipped, count

    def events(self, spans: Spans) -> Ints:
        """Return the first row and the number of rows of each take that is an event."""
        mine = self.takes.are_events
        return np.array([self._active(self.firsts[at], self.counts[at], spans) for at in mine])

    def spans(self, trigger: int) -> Spans:
        """Return limits that suit these takes."""
        whole = self.counts[self.takes.are_events]
        usual, background = int(np.median(whole)), self.takes.background
        if trigger == layout.BEST_MATCH:
            shortest, longest = np.quantile(whole, [0.15, 0.85]).astype(int).tolist()
            spans = Spans(trigger, shortest, longest, usual // 4 + 1, 0, 0, background)
        else:
            spans = Spans(trigger, 0, 0, usual // 6 + 2, 0, self._quiet(), background)
            spans = replace(spans, wait=self._pause(spans))
            low, high = np.quantile(self.events(spans)[:, 1], [0.01, 0.99])
            spans = replace(spans, shortest=max(int(low / 2), 1), longest=int(1.5 * high) + 2)
        if spans.longest > layout.MAX_SPAN:
            raise InputError(
                f"The longest takes need {spans.longest:,} frames, and a board keeps at most "
                f"{layout.MAX_SPAN:,}. Cut them into one event each, or if they hold idle time "
                "name their class with --background."
            )
        needed = spans.longest + spans.wait + max(spans.longest // _HOPS, 1)
        return replace(spans, ring=max(needed, min(usual, layout.MAX_SPAN)))

    def _quiet(self) -> int:
        lowest = np.minimum.reduceat(self.rows[:, layout.FRAME_LEVEL], self.firsts)
        return int(np.quantile(lowest, 0.1))

    def _pause(self, spans: Spans) -> int:
        """Return more frames than nearly any event pauses for within itself."""
        inner, lengths = [], []
        for at in self.takes.are_events:
            levels = self._of(at)
            _, count, gate = active_part(levels, spans.wait)
            inner.append(np.diff(np.flatnonzero(np.array(levels) > gate)).max(initial=1))
            lengths.append(count)
        usual = np.median(lengths)
        return int(np.clip(np.quantile(inner, 0.98), 0.4 * usual, usual)) + 2

    def _of(self, take: int) -> list[int]:
        return self._levels[self.firsts[take] : self.firsts[take] + self.counts[take]]

    def noise(self, recipe: Framed) -> Floats:
        """Return each axis's standard deviation where the takes are quietest."""
        columns = self.rows[:, 2 : 1 + 2 * len(recipe.axes) : 2]
        quiet = np.quantile(np.minimum.reduceat(columns, self.firsts), 0.1, axis=0)
        points = np.array(recipe.scales)[:, 0]
        return np.ldexp(2 ** (quiet / 2**layout.LOG_BITS) - 1, -points) * math.sqrt(math.pi / 2)

    def dataset(self, recipe: Framed, one_each: bool = False) -> Dataset:
        """Return a row for each event, and for each piece of background as long as one."""
        takes, spans = self.takes, recipe.spans
        found, owners = self.events(spans).tolist(), takes.are_events.tolist()
        lengths = np.random.default_rng(0).permutation([count for _, count in found])
        idle = np.flatnonzero(takes.y == takes.background)
        # Pieces overlap, but are not many more than the events.
        apart = max(int(np.median(lengths)) // 4, self.counts[idle].sum() // (2 * len(found)), 1)
        for at in idle:
            room = self.counts[at] - spans.longest
            starts = [max(room, 0) // 2] if one_each or room <= 0 else range(0, room, apart)
            for start in starts:
                count = lengths[len(found) % len(lengths)] if room > 0 else self.counts[at]
                found.append(self._active(self.firsts[at] + start, count, spans))
                owners.append(at)
        X = recipe.averaged(self.rows, *np.array(found).T)
        data = dataset(X, takes.y[owners], takes.labels, recipe.features, np.array(owners))
        return replace(data, window=recipe.to_bytes(), units="whole takes")


def with_bursts(data: Dataset, recipe: Framed, stream: Joined) -> Dataset:
    """Add a row for each take as `after_pause` cuts it out of a stream.

    A tightly trimmed take lacks the frames that lie across its ends, and a board will see those.
    """
    assert data.groups is not None
    starts, ends = np.array(bursts(recipe, stream.samples), dtype=int).reshape(-1, 2).T
    middles = (starts + ends) // 2
    owners = np.searchsorted(stream.starts, middles, "right") - 1
    inside = (owners >= 0) & (middles < (stream.starts + stream.takes.sizes)[owners])
    kept = inside & (np.bincount(owners[inside], minlength=len(stream.starts))[owners] == 1)
    rows = FramedTakes(replace(stream.takes, samples=[stream.samples]), recipe).rows
    counts = (ends - starts - recipe.size) // recipe.step + 1
    X = np.vstack([data.X, recipe.averaged(rows, starts[kept] // recipe.step, counts[kept])])
    y = np.append(data.y, stream.takes.y[owners[kept]])
    groups = np.append(data.groups, stream.places[owners[kept]])
    return replace(data, X=X, y=y, groups=groups, rows=np.arange(len(y)))


def near_matches(recipe: Framed, stream: Joined) -> Floats:
    """Return takes x spans x features: what `best_match` would try around each take's end."""
    spans, cycle = recipe.spans, recipe.hop // recipe.step
    rows = FramedTakes(replace(stream.takes, samples=[stream.samples]), recipe).rows
    lasts = (stream.starts + stream.takes.sizes - recipe.size) // recipe.step
    shifts = np.arange(-spans.wait, spans.wait + 1, cycle)
    counts = spans.shortest + (np.arange(len(shifts)) % 3 * (spans.longest - spans.shortest) >> 1)
    firsts = (lasts[:, None] + shifts + 1 - counts).clip(0, len(rows) - counts)
    features = recipe.averaged(rows, firsts.ravel(), np.tile(counts, len(lasts)))
    return features.reshape(*firsts.shape, -1)


class EventRecipes:
    """Makes recipes from some takes, all with one trigger."""

    def __init__(self, takes: Takes, recipes: Recipes, first: Choice, trigger: int | None) -> None:
        self._takes, self._recipes = takes, recipes
        self._framed: dict[tuple[int, tuple[int, ...]], tuple[FramedTakes, Spans]] = {}
        self.trigger = trigger or layout.AFTER_PAUSE
        if not trigger and self._share_alone(first) < _ENOUGH_ALONE:
            self.trigger = layout.BEST_MATCH
            self._framed.clear()

    def recipe(self, choice: Choice) -> tuple[Framed, FramedTakes]:
        size = choice.frame_size(self._takes.usual_size, self._recipes.rate)
        recipe = self._recipes.framed(choice, size, size, size // 2, Spans(0, 1, 1, 0, 1))
        if (size, recipe.edges) not in self._framed:
            framed = FramedTakes(self._takes, recipe)
            self._framed[size, recipe.edges] = framed, framed.spans(self.trigger)
        framed, spans = self._framed[size, recipe.edges]
        cycle = max(spans.longest // _HOPS, 1) if self.trigger == layout.BEST_MATCH else 1
        length = size + math.ceil((spans.longest - 1) / cycle) * cycle * recipe.step
        if length > layout.MAX_FRAMED_LENGTH:
            raise InputError(f"An event has at most {layout.MAX_FRAMED_LENGTH:,} samples.")
        return replace(recipe, length=length, hop=cycle * recipe.step, spans=spans), framed

    def joined(self, takes: Takes, choice: Choice, seed: int) -> Joined:
        recipe, framed = self.recipe(choice)
        gap = max(self._takes.usual_size, 2 * (recipe.spans.wait + 2) * recipe.step)
        sound = (self._recipes.rate or 0) >= SOUND_RATE
        return joined(takes, gap, framed.noise(recipe), sound, seed)

    def _share_alone(self, choice: Choice) -> float:
        """Return the share of takes that come out of a stream as one burst of their own."""
        takes, recipe = self._takes, self.recipe(choice)[0]
        some = np.random.default_rng(0).permutation(takes.are_events)[:_TRIAL_TAKES]
        idle = np.flatnonzero(takes.y == takes.background)[:_TRIAL_TAKES]
        stream = self.joined(takes.subset(np.append(some, idle)), choice, 0)
        starts, ends = np.array(bursts(recipe, stream.samples)).reshape(-1, 2).T
        slack, events = 2 * recipe.size, stream.takes.are_events
        firsts = stream.starts[events, None]
        lasts = firsts + stream.takes.sizes[events, None]
        touching = (starts < lasts) & (ends > firsts)
        within = touching & (starts >= firsts - slack) & (ends <= lasts + slack)
        return float(np.mean((touching.sum(axis=1) == 1) & within.any(axis=1)))
