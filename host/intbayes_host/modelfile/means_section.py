"""The sections from which a board goes on teaching an LDA model."""

import struct
from dataclasses import dataclass

import numpy as np

from intbayes.kernels import layout

from ..arrays import Ints
from .board_code import Quantized
from .table_section import WORD


@dataclass(frozen=True)
class Means:
    flags: int
    ratio: float  # of the threshold after the first `learn` to the one before
    counts: Ints  # of the rows behind each ranked row

    @property
    def learned(self) -> bool:
        return bool(self.flags & layout.LEARNED)

    @classmethod
    def from_bytes(cls, data: bytes, rows: int) -> "Means":
        if len(data) != layout.MEANS_HEADER_SIZE + WORD.itemsize * rows:
            raise ValueError("cannot load the model: its parts do not fit together")
        flags, ratio = struct.unpack_from(layout.MEANS_HEADER, data)
        counts = np.frombuffer(data, WORD, offset=layout.MEANS_HEADER_SIZE)
        return cls(flags, ratio / 2**layout.RATIO_BITS, counts)

    def to_bytes(self) -> bytes:
        ratio = min(round(self.ratio * 2**layout.RATIO_BITS), layout.MAX_WORD)
        counts = self.counts.clip(1, layout.MAX_COUNT).astype(WORD)
        return struct.pack(layout.MEANS_HEADER, self.flags, ratio) + counts.tobytes()


def room_section(roomy: Quantized) -> bytes:
    assert roomy.projection
    return struct.pack("<i", len(roomy.table)) + roomy.table.tobytes() + roomy.projection.tobytes()
