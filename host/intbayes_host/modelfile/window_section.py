"""The recipe by which raw samples become features: storing it, and following it."""

import struct
from dataclasses import astuple, dataclass

import numpy as np

from intbayes.kernels import layout

from ..arrays import Floats, Ints, as_on_board
from ..progress import progress
from . import frames
from .board_code import Scales, describer, ends_before

MAX_HOP = 2**16 - 1  # what version 1's header holds
_FRAMES_CODE = 3_000  # bytes of heap for version 2's kernels and records


@dataclass(frozen=True)
class Window:
    """Version 1: five statistics of each axis, from a ring of raw samples."""

    length: int  # in samples
    hop: int  # samples from the start of one window to the start of the next
    axes: list[str]  # the raw columns' names
    scales: Scales
    version: int = 1

    @property
    def features(self) -> list[str]:
        return [f"{axis} {name}" for axis in self.axes for name in layout.RECIPES[self.version - 1]]

    @property
    def heap_bytes(self) -> int:
        """What a stream needs for this recipe in particular."""
        return 4 * self.length * len(self.axes)

    @property
    def finds_events(self) -> bool:
        return False

    @classmethod
    def from_bytes(cls, data: bytes, features: list[str]) -> "Window":
        """Read the section of a model with those features, whose names hold the axes' names."""
        if data[0] == layout.FRAMED:
            return Framed.from_bytes(data, features)
        version, _, length, hop = struct.unpack_from(layout.RECIPE_HEADER, data)
        scales = list(struct.iter_unpack(layout.RECIPE_AXIS, data[layout.RECIPE_HEADER_SIZE :]))
        names = layout.RECIPES[version - 1]
        axes = [feature.removesuffix(f" {names[0]}") for feature in features[:: len(names)]]
        return cls(length, hop, axes, scales, version)

    def to_bytes(self) -> bytes:
        fields = self.version, len(self.axes), self.length, self.hop
        scales = (struct.pack(layout.RECIPE_AXIS, *scale) for scale in self.scales)
        return struct.pack(layout.RECIPE_HEADER, *fields) + b"".join(scales)

    def describe(self, samples: Floats, first_rows: Ints) -> Floats:
        """Return the features of the windows that begin at those rows, by the board's own code."""
        points = np.array([point for point, _ in self.scales])
        describe = describer(self.version, self.length, self.scales)
        features = np.empty((len(first_rows), len(self.features)))
        with progress("Windows", len(first_rows), "window") as bar:
            for row, first in zip(features, first_rows, strict=True):
                lanes = counts(samples[first : first + self.length], points) + layout.BIAS
                describe(lanes.ravel().tolist(), row)
                bar.update()
        return features


@dataclass(frozen=True)
class Spans:
    """Which runs of frames get described, and when. All lengths are in frames."""

    trigger: int
    shortest: int
    longest: int
    wait: int  # for the end of a pause, or for a better match
    ring: int
    quiet: int = 0  # the level that a stream expects between events, until it knows better
    background: int = -1  # the index of the label that is never given


@dataclass(frozen=True, kw_only=True)
class Framed(Window):
    """Version 2: the statistics and bands of short frames, averaged over segments."""

    version: int = layout.FRAMED
    size: int  # samples in a frame
    step: int  # and from one to the next
    segments: int
    statistics: bool
    edges: tuple[int, ...]  # of the bands, in bins; just one without any
    spans: Spans

    @property
    def bands(self) -> int:
        return len(self.edges) - 1

    @property
    def finds_events(self) -> bool:
        return self.spans.trigger != layout.EACH_WINDOW

    @property
    def columns(self) -> list[tuple[int, str]]:
        """The axis and the name of what each segment has."""
        statistics = ["mean", "deviation"] * self.statistics
        bands = [f"band {number + 1}" for number in range(self.bands)]
        axes = range(len(self.axes))
        return [(axis, name) for names in (statistics, bands) for axis in axes for name in names]

    @property
    def features(self) -> list[str]:
        parts = [f" {number + 1}/{self.segments}" for number in range(self.segments)]
        parts = parts if self.segments > 1 else [""]
        return [f"{self.axes[axis]} {name}{part}" for axis, name in self.columns for part in parts]

    @property
    def heap_bytes(self) -> int:
        row = layout.FRAME_STATISTICS + len(self.axes) * (layout.STATISTICS_SIZE + self.bands)
        area = 5 * self.size // 2 if self.bands else 0
        words = row * self.spans.ring + self.size * len(self.axes) + area + 3 * len(self.features)
        return _FRAMES_CODE + 4 * words

    @classmethod
    def from_bytes(cls, data: bytes, features: list[str]) -> "Framed":
        fields = struct.unpack_from(layout.FRAMED_HEADER, data)
        _, count, length, hop, size, step, segments, statistics, bands, *spans = fields
        edges = struct.unpack_from(f"<{bands + 1}H", data, layout.FRAMED_HEADER_SIZE)
        scales = struct.iter_unpack(layout.RECIPE_AXIS, data[-count * layout.RECIPE_AXIS_SIZE :])
        apart = segments * (layout.STATISTICS_SIZE if statistics else bands)
        ending = (" mean" if statistics else " band 1") + f" 1/{segments}" * (segments > 1)
        axes = [feature.removesuffix(ending) for feature in features[::apart][:count]]
        return cls(
            length,
            hop,
            axes,
            list(scales),
            size=size,
            step=step,
            segments=segments,
            statistics=bool(statistics),
            edges=edges,
            spans=Spans(*spans),
        )

    def to_bytes(self) -> bytes:
        fields = self.version, len(self.axes), self.length, self.hop, self.size, self.step
        more = self.segments, self.statistics, self.bands, *astuple(self.spans)
        edges = struct.pack(f"<{len(self.edges)}H", *self.edges)
        scales = b"".join(struct.pack(layout.RECIPE_AXIS, *scale) for scale in self.scales)
        return struct.pack(layout.FRAMED_HEADER, *fields, *more) + edges + scales

    def centred(self, samples: Floats) -> Ints:
        """Return samples as a board holds them. A missing one becomes some number."""
        points, centres = np.array(self.scales).T
        result = np.empty(samples.shape, dtype=np.int32)
        for start in range(0, len(samples), 2**16):
            part = slice(start, start + 2**16)
            found = counts(np.nan_to_num(samples[part]), points) - centres
            result[part] = found.clip(-layout.SAMPLE_LIMIT, layout.SAMPLE_LIMIT)
        return result

    def frame_ends(self, count: int) -> Ints:
        """Return where `count` frames end, counted from the end of the last, which ends a hop."""
        return -np.array([ends_before(back, self.hop, self.step) for back in range(count)])[::-1]

    def rows(self, centred: Ints, ends: Ints) -> Ints:
        """Return the rows of the frames that end just before those samples."""
        return frames.frame_rows(centred, ends, self.size, self.edges)

    def averaged(self, rows: Ints, firsts: Ints, lengths: Ints) -> Floats:
        """Return the features of those runs of rows."""
        used = rows[:, -len(self.columns) :]
        return frames.segment_means(used, firsts, lengths, self.segments).astype(float)

    def describe(self, samples: Floats, first_rows: Ints) -> Floats:
        count, centred = self.spans.longest, self.centred(samples)
        features = np.empty((len(first_rows), len(self.features)))
        offsets, many = self.length + self.frame_ends(count), max(2**15 // count, 1)
        for start in range(0, len(first_rows), many):
            firsts = first_rows[start : start + many]
            ends, places = np.unique((firsts[:, None] + offsets).ravel(), return_inverse=True)
            rows, starts = self.rows(centred, ends)[places], np.arange(len(firsts)) * count
            features[start : start + many] = self.averaged(
                rows, starts, np.full_like(starts, count)
            )
        return features


def counts(samples: Floats, points: Ints) -> Ints:
    """Return samples as a board holds them, given each axis's binary point."""
    with np.errstate(over="ignore"):
        scaled = np.ldexp(as_on_board(samples), points)
    return scaled.clip(-layout.CLAMP, layout.CLAMP).astype(np.int64)
