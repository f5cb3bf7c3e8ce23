"""The projection: further lanes, each a weighted sum of the readings' lanes."""

from array import array
from dataclasses import dataclass

import numpy as np

from intbayes.kernels import layout

from ..arrays import Ints
from .table_section import WORD, halves, joined


@dataclass(frozen=True)
class Output:
    source: int  # the first lane that it reads
    start: int  # the sum before any source is added
    weights: Ints  # for that lane and those after it, in Q0.29

    @property
    def sources(self) -> slice:
        return slice(self.source, self.source + len(self.weights))

    @property
    def size(self) -> int:
        """In words."""
        return layout.OUTPUT_WEIGHTS + len(self.weights)

    @classmethod
    def at(cls, words: Ints, place: int) -> "Output":
        source, count = halves(int(words[place + layout.OUTPUT_SOURCES]))
        weights = words[place + layout.OUTPUT_WEIGHTS :][:count] - layout.BIAS
        return cls(source, int(words[place + layout.OUTPUT_START]), weights)

    def to_words(self) -> list[int]:
        header = [0] * layout.OUTPUT_WEIGHTS
        header[layout.OUTPUT_SOURCES] = joined(self.source, len(self.weights))
        header[layout.OUTPUT_START] = self.start
        return header + (self.weights + layout.BIAS).tolist()


@dataclass(frozen=True)
class ProjectionSection:
    first_lane: int  # which the first output fills
    outputs: list[Output]

    @property
    def size(self) -> int:
        """In words."""
        return layout.PROJECTION_OUTPUTS + sum(output.size for output in self.outputs)

    @classmethod
    def from_bytes(cls, data: bytes) -> "ProjectionSection":
        words = np.frombuffer(data, dtype=WORD)
        outputs, place = [], layout.PROJECTION_OUTPUTS
        for _ in range(words[layout.PROJECTION_COUNT]):
            outputs.append(Output.at(words, place))
            place += outputs[-1].size
        return cls(int(words[layout.PROJECTION_LANE]), outputs)

    def to_words(self) -> "array[int]":
        words = array("i", [0] * layout.PROJECTION_OUTPUTS)
        words[layout.PROJECTION_LANE] = self.first_lane
        words[layout.PROJECTION_COUNT] = len(self.outputs)
        for output in self.outputs:
            words.extend(output.to_words())
        return words
