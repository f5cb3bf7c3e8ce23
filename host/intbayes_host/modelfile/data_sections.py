"""What a model remembers of its training files. Both sections are optional, and JSON."""

import json
import math
from dataclasses import asdict, dataclass

from intbayes.kernels.layout import TAG_COLUMNS, TAG_RATE

from ..errors import InputError


@dataclass(frozen=True)
class Columns:
    """Where things stood in the training file, counted from 0, to read its like with no header."""

    count: int
    features: list[int]
    label: list[int]  # several if it was one-hot, and none if it came from the paths
    clocks: list[int]
    words: dict[str, list[str]]  # for each feature that was text, the words for 0, 1, 2...
    sparse: bool = False  # a file may lack some of the features

    def to_bytes(self) -> bytes:
        fields = {name: value for name, value in asdict(self).items() if value is not False}
        return json.dumps(fields, separators=(",", ":")).encode()

    @staticmethod
    def from_bytes(data: bytes, width: int) -> "Columns":
        try:
            found = Columns(**json.loads(data))
            places = found.features + found.label + found.clocks
            words = [word for listed in found.words.values() for word in listed]
            sound = all(type(at) is int and 0 <= at < found.count for at in places)
            if sound and len(found.features) == width and all(type(w) is str for w in words):
                return found
        except (ValueError, TypeError, AttributeError, RecursionError):
            pass
        raise InputError("The model's list of columns is damaged. Train it again.")


def rate_from_bytes(data: bytes) -> float:
    """Return the sample rate in hertz."""
    try:
        if 0 < float(data) < math.inf:
            return float(data)
    except ValueError:
        pass
    raise InputError("The model's sample rate is damaged. Train it again.")


def data_sections(columns: Columns | None, rate: float | None) -> dict[bytes, bytes]:
    return {
        TAG_COLUMNS: columns.to_bytes() if columns else b"",
        TAG_RATE: f"{rate:g}".encode() if rate else b"",
    }
