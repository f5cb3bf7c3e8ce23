"""Which readings of a row a model uses, and what it takes a missing one for."""

import json
from dataclasses import dataclass

import numpy as np

from intbayes.kernels.layout import TAG_FILLS, TAG_NAMES, TAG_USED

from ..arrays import Floats, Ints, as_on_board
from .board_code import as_json


@dataclass(frozen=True)
class Inputs:
    width: int  # of a whole row
    used: Ints  # positions in it, rising
    fills: Floats  # for each of those; NaN where a missing reading stays missing

    @property
    def absent(self) -> float | None:
        """What every missing reading counts as, if that is one value."""
        return float(self.fills[0]) if (self.fills == self.fills[0]).all() else None

    def read(self, X: Floats) -> Floats:
        """Return the used readings of whole rows, filled in."""
        X = X[:, self.used]
        return np.where(np.isnan(X), self.fills, X)

    def to_sections(self, features: list[str]) -> dict[bytes, bytes]:
        row = np.full(self.width, np.nan)
        row[self.used] = as_on_board(self.fills)
        fills = row if self.absent is None else row[self.used[:1]]
        return {
            TAG_NAMES: as_json(features),
            TAG_USED: b"".join(as_json(features[at]) + b"\n" for at in self.used),
            TAG_FILLS: b"" if np.isnan(row).all() else as_json(list(map(_plain, fills.tolist()))),
        }

    @classmethod
    def from_section(cls, width: int, used: Ints, data: bytes | None) -> "Inputs":
        """`data` is the section of fills, which the board's code has checked."""
        row = np.resize(np.array(json.loads(data or "[null]"), float), width)
        return cls(width, used, row[used])


def _plain(value: float) -> float | None:
    """Return an int where possible, which every board reads exactly."""
    if np.isnan(value):
        return None
    return int(value) if value % 1 == 0 and abs(value) < 2**30 else value
