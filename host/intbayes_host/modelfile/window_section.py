"""The recipe by which raw samples become features: storing it, and following it."""

import struct
from dataclasses import dataclass

import numpy as np

from intbayes.kernels import layout

from ..arrays import Floats, Ints, as_on_board
from ..progress import progress
from .board_code import Scales, describer

NEWEST_RECIPE = len(layout.RECIPES)
MAX_HOP = 2**16 - 1  # what the header's field holds


@dataclass(frozen=True)
class Window:
    length: int  # in samples
    hop: int  # samples from the start of one window to the start of the next
    axes: list[str]  # the raw columns' names
    scales: Scales
    version: int = NEWEST_RECIPE

    @property
    def features(self) -> list[str]:
        return [f"{axis} {name}" for axis in self.axes for name in layout.RECIPES[self.version - 1]]

    @classmethod
    def from_bytes(cls, data: bytes, features: list[str]) -> "Window":
        """Read the section of a model with those features, whose names hold the axes' names."""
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


def counts(samples: Floats, points: Ints) -> Ints:
    """Return samples as a board holds them, given each axis's binary point."""
    with np.errstate(over="ignore"):
        scaled = np.ldexp(as_on_board(samples), points)
    return scaled.clip(-layout.CLAMP, layout.CLAMP).astype(np.int64)
