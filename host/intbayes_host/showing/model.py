"""A model file as plain facts."""

from dataclasses import asdict
from typing import Any

from ..costs import heap_bytes, peak_heap_bytes
from ..model import Model
from ..windows import recipe_of
from .coefficients import Lanes, lanes_of

# Heap that stock firmware leaves free at the least. An ESP32's heap grows on demand,
# so `deploy` asks the board itself.
_FREE_HEAP = {"ESP8266": 32_000, "ESP32": 100_000, "RP2040": 180_000}
_LANE_BITS = 29


def model_facts(model: Model) -> dict[str, Any]:
    lanes, window = lanes_of(model), recipe_of(model)
    return {
        "model": model.kind,
        "labels": model.labels,
        "features": model.features,
        "learned": model.learned,
        "window": window and asdict(window),
        "threshold": model.threshold,
        "flash_bytes": len(model.data),
        "ram_bytes": heap_bytes(model),
        "fits": {board: peak_heap_bytes(model) <= heap for board, heap in _FREE_HEAP.items()},
        "formats": [_format(lanes, at, name) for at, name in enumerate(model.features)],
    }


def _format(lanes: Lanes, position: int, name: str) -> dict[str, Any]:
    mine = lanes.positions == position
    points = lanes.points[mine].tolist()
    return {
        "feature": name,
        "q": [f"Q{_LANE_BITS - point}.{point}" for point in points],
        "step": 2.0 ** -max(points),
        "offset": bool(lanes.centres[mine].any()),
        "clamp": lanes.limits(position),
    }
