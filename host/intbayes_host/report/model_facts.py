"""A model file as plain facts."""

from typing import TypedDict

from ..arrays import Label
from ..costs import CHIPS, Chip, heap_bytes, learning_heap_bytes, named_heap_bytes, peak_heap_bytes
from ..modelfile import Model
from ..modelfile.table_section import LANE_BITS, Lanes
from ..modelfile.window_section import Window


class WindowFacts(TypedDict):
    length: int
    hop: int
    axes: list[str]
    scales: list[tuple[int, int]]
    events: bool


class FormatFacts(TypedDict):
    feature: str
    q: list[str]  # one for each of its lanes
    step: float
    offset: bool
    clamp: tuple[float, float]


class ChipFacts(TypedDict):
    """Estimates, in bytes of heap."""

    free: int
    kept: int
    peak: int
    by_name: int | None  # the peak with readings in a dict
    learning: int | None  # the peak to learn a label and save


class ModelFacts(TypedDict):
    model: str
    labels: list[Label]
    features: list[str]
    kept: list[str]  # those that it uses
    absent: float | None  # what every missing reading counts as
    fills: dict[str, float]  # the same for each feature, where that differs
    learned: bool
    learns: bool
    window: WindowFacts | None
    rate: float | None  # of the samples, in hertz
    words: dict[str, list[str]]  # of each feature that was text, for 0, 1, 2...
    threshold: int
    flash_bytes: int
    ram_bytes: int
    fits: dict[str, bool]  # by chip
    chips: dict[str, ChipFacts]
    formats: list[FormatFacts]


def model_facts(model: Model) -> ModelFacts:
    lanes, window = model.sections.table.lanes, model.sections.window
    inputs = model.sections.inputs
    fills = zip(model.used, inputs.fills.tolist(), strict=True) if inputs.absent is None else ()
    chips = {chip.name: _chip(model, chip) for chip in CHIPS.values()}
    return {
        "model": model.kind,
        "labels": model.labels,
        "features": model.features,
        "kept": model.used,
        "absent": inputs.absent,
        "fills": {name: value for name, value in fills if value == value},
        "learns": model.counts is not None,
        "learned": model.learned,
        "window": _window(window) if window else None,
        "rate": model.sections.rate,
        "words": model.sections.columns.words if model.sections.columns else {},
        "threshold": model.threshold,
        "flash_bytes": len(model.data),
        "ram_bytes": heap_bytes(model),
        "fits": {name: chip["peak"] <= chip["free"] for name, chip in chips.items()},
        "chips": chips,
        "formats": [_format(lanes, at, model.features[at]) for at in inputs.used.tolist()],
    }


def _chip(model: Model, chip: Chip) -> ChipFacts:
    return {
        "free": chip.free,
        "kept": heap_bytes(model, chip),
        "peak": peak_heap_bytes(model, chip),
        "by_name": None if model.sections.window else named_heap_bytes(model, chip),
        "learning": learning_heap_bytes(model, chip),
    }


def _window(window: Window) -> WindowFacts:
    return {
        "length": window.length,
        "hop": window.hop,
        "axes": window.axes,
        "scales": window.scales,
        "events": window.finds_events,
    }


def _format(lanes: Lanes, position: int, name: str) -> FormatFacts:
    mine = lanes.positions == position
    points = lanes.points[mine].tolist()
    return {
        "feature": name,
        "q": [f"Q{LANE_BITS - point}.{point}" for point in points],
        "step": 2.0 ** -max(points),
        "offset": bool(lanes.centres[mine].any()),
        "clamp": lanes.limits(position),
    }
