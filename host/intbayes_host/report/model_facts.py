"""A model file as plain facts."""

from typing import TypedDict

from ..arrays import Label
from ..costs import heap_bytes, peak_heap_bytes
from ..modelfile import Model
from ..modelfile.table_section import LANE_BITS, Lanes
from ..modelfile.window_section import Window

# Heap that stock firmware leaves free at the least. An ESP32's heap grows on demand,
# so `deploy` asks the board itself.
_FREE_HEAP = {"ESP8266": 32_000, "ESP32": 100_000, "RP2040": 180_000}


class WindowFacts(TypedDict):
    length: int
    hop: int
    axes: list[str]
    scales: list[tuple[int, int]]


class FormatFacts(TypedDict):
    feature: str
    q: list[str]  # one for each of its lanes
    step: float
    offset: bool
    clamp: tuple[float, float]


class ModelFacts(TypedDict):
    model: str
    labels: list[Label]
    features: list[str]
    learned: bool
    window: WindowFacts | None
    rate: float | None  # of the samples, in hertz
    words: dict[str, list[str]]  # of each feature that was text, for 0, 1, 2...
    threshold: int
    flash_bytes: int
    ram_bytes: int
    fits: dict[str, bool]  # by chip
    formats: list[FormatFacts]


def model_facts(model: Model) -> ModelFacts:
    lanes, window = model.sections.table.lanes, model.sections.window
    return {
        "model": model.kind,
        "labels": model.labels,
        "features": model.features,
        "learned": model.learned,
        "window": _window(window) if window else None,
        "rate": model.sections.rate,
        "words": model.sections.columns.words if model.sections.columns else {},
        "threshold": model.threshold,
        "flash_bytes": len(model.data),
        "ram_bytes": heap_bytes(model),
        "fits": {board: peak_heap_bytes(model) <= heap for board, heap in _FREE_HEAP.items()},
        "formats": [_format(lanes, at, name) for at, name in enumerate(model.features)],
    }


def _window(window: Window) -> WindowFacts:
    return {
        "length": window.length,
        "hop": window.hop,
        "axes": window.axes,
        "scales": window.scales,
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
