"""Every call into the board package's private code, which no other host module may import.

The host runs the board's own arithmetic and file code, so that the two cannot disagree.
"""

import io
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module

import intbayes
from intbayes import _file, _open
from intbayes._calls import logs as _logs
from intbayes._calls import names as _names
from intbayes._calls import origin as _origin
from intbayes._calls import quantize as _quantize
from intbayes._calls import steps as _steps
from intbayes._calls import stream as _stream
from intbayes._calls import used as _used
from intbayes._calls import write as _write
from intbayes._calls.frames import Signal as Signal
from intbayes._calls.framing import Framing as Framing
from intbayes._calls.framing import ends_before as ends_before
from intbayes._calls.framing import far as far
from intbayes._calls.framing import fft_area as fft_area
from intbayes._calls.logs import log2 as log2
from intbayes._calls.quantize import Builder as Builder
from intbayes._calls.quantize import TooManyLanes as TooManyLanes
from intbayes._calls.quantize import coarseness_for as coarseness_for
from intbayes._calls.quantize import deviation as deviation
from intbayes._calls.quantize import usable as usable
from intbayes._calls.take import active_part as active_part
from intbayes._calls.text import as_json as as_json
from intbayes.kernels.layout import HEADROOM as HEADROOM
from intbayes.kernels.layout import TABLE_WIDTH, TAG_NAMES
from intbayes.kernels.recipe2 import advance as advance
from intbayes.kernels.recipe2_events import after_pause as after_pause
from intbayes.kernels.recipe2_events import best_match as best_match
from intbayes.kernels.rows import row_starts

from ..arrays import Floats, Ints, Label

HALVINGS = _steps.halvings()

Column = tuple[list[int], list[int], int]  # each row's mean and variance, and their scale
Scales = list[tuple[int, int]]  # for each axis: its binary point, and its centre in counts
Describer = Callable[[list[int], Floats], None]  # fills in features, from interleaved lanes


@dataclass(frozen=True)
class Quantized:
    """A model in the board's integers."""

    table: "array[int]"
    offsets: list[int] | None  # one for each lane, if any lane has one
    coarseness: int
    projection: "array[int] | None" = None


def is_whole(data: bytes) -> bool:
    """Say whether these are the bytes of a model file, with the right digest."""
    try:
        return bool(_file.verify(io.BytesIO(data)))
    except ValueError:
        return False


def read_sections(data: bytes) -> dict[bytes, bytes]:
    """Return the contents of each section, by tag."""
    _, places, _ = _file.sections(io.BytesIO(data))
    return {tag: data[start : start + size] for tag, (start, size) in places.items()}


def write(
    kind: str,
    labels: list[Label],
    features: list[str],
    threshold: int,
    quantized: Quantized,
    window: bytes | None,
    others: dict[bytes, bytes],
) -> bytes:
    """Return a model file, with those of the `others` sections that are not empty."""
    model = _open.empty_model()
    model._features = b"" if TAG_NAMES in others else as_json(features)
    model._width = len(features)
    model.kind, model.labels, model.threshold, model._recipe = kind, labels, threshold, window
    model._table, model._offsets = quantized.table, quantized.offsets
    model._coarseness, model._projection = quantized.coarseness, quantized.projection
    header, sections = _write.own_sections(model)
    sections += [(tag, len(data), [data]) for tag, data in others.items() if data]
    file = io.BytesIO()
    _write.write(file.write, header, sections)
    return file.getvalue()


def check_statistics(model: intbayes.Model, section: bytes, width: int) -> None:
    """Raise ValueError unless a board could learn on from this section."""
    _origin.check_statistics(model, section, width)


def check_inputs(model: intbayes.Model) -> None:
    """Raise ValueError unless a board could take readings by name, and fill in missing ones."""
    names = model.features
    _file.require(isinstance(names, list) and len(names) == model._width)
    found = _names.names_of(model)
    _file.require(all(found.place(str(names[at])) == at for at in found.used))


def check_window(model: intbayes.Model) -> None:
    """Raise ValueError unless a board could follow the model's window recipe."""
    _stream.recipe(model)


def quantize(columns: Iterable[Column], labels: list[int], weights: list[int]) -> Quantized:
    """Return a model without a projection, whose rows have those labels and weights."""
    return Quantized(*_quantize.quantize(columns, labels, weights))


def set_constants(table: "array[int]", logs: list[int], coarseness: int) -> None:
    """Store each ranked row's constant, given in octaves in Q.14."""
    _logs.set_constants(table, row_starts(table), logs, coarseness)


def spread_out(table: "array[int]", width: int, used: Ints) -> None:
    """Make a table for the readings at `used` take whole rows of `width`."""
    table[TABLE_WIDTH] = width
    _used.spread(table, array("H", used.tolist()))


def describer(version: int, length: int, scales: Scales) -> Describer:
    """Return what computes a window's features by that version of the recipe."""
    describe = import_module(f"intbayes.kernels.recipe{version}").describe
    header = _stream.state_header(length, length, scales)

    def run(lanes: list[int], features: Floats) -> None:
        state = header + lanes
        for axis in range(len(scales)):
            describe(state, axis, features)

    return run
