"""The section of a model file from which a board goes on learning."""

import struct
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from intbayes.kernels import layout

from ..arrays import Ints


def _record(code: str, *names: str) -> np.dtype[np.void]:
    """Return a `struct` format as a NumPy type with named fields."""
    order, *types = list(code)
    return np.dtype([(name, order + each) for name, each in zip(names, types, strict=True)])


LABEL = _record(layout.SAVED_LABEL, "rows", "prior")
CELL = _record(layout.SAVED_CELL, "count", "mean", "mean_exponent", "variance", "variance_exponent")


@dataclass(frozen=True)
class Statistics:
    flags: int
    precisions: Ints  # for each feature, the bits of a reading that are more than rounding
    labels: NDArray[np.void]  # a LABEL for each
    cells: NDArray[np.void]  # labels x features of CELL

    @property
    def learned(self) -> bool:
        return bool(self.flags & layout.LEARNED)

    @classmethod
    def from_bytes(cls, data: bytes, width: int, count: int) -> "Statistics":
        """Read the section of a model with `width` features and `count` labels."""
        head = struct.Struct(f"B{width}B")
        flags, *precisions = head.unpack_from(data)
        labels = np.frombuffer(data, LABEL, count, head.size)
        cells = np.frombuffer(data, CELL, count * width, head.size + labels.nbytes)
        return cls(flags, np.array(precisions), labels, cells.reshape(count, width))

    def to_bytes(self) -> bytes:
        head = bytes([self.flags, *self.precisions.tolist()])
        return head + self.labels.tobytes() + self.cells.tobytes()
