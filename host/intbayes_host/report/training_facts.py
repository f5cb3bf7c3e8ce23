"""A training run as plain facts, from which the terminal text, JSON and the report are made."""

import math
from typing import TypedDict

import numpy as np

from ..costs import heap_bytes
from ..reading import Table
from ..training import Training
from ..training.selection import Candidate

_Z_95 = 1.96


class CandidateFacts(TypedDict):
    name: str
    bytes: int
    accuracy: float | None
    cost: int | None
    chosen: bool
    over_budget: bool
    obstacle: str


class TrainingFacts(TypedDict):
    rows: int
    label: str  # where the labels came from
    features: list[str]
    left_out: dict[str, str]  # the reason for each such column
    classes: dict[str, int]  # the rows of each
    windows: int | None
    model: str
    candidates: list[CandidateFacts]
    method: str
    test_rows: int
    test_units: int  # how many of them are independent
    accuracy: float
    accuracy_interval: list[float]
    baseline: float
    recall: dict[str, float]
    confusion: dict[str, list[int]]
    agreement: float
    false_alarms: float | None
    unknown: dict[str, float]
    flash_bytes: int
    ram_bytes: int


def training_facts(table: Table, training: Training) -> TrainingFacts:
    model, score = training.model, training.evaluation
    assert table.y is not None
    per_class = score.confusion.sum(axis=1)
    known = len(model.labels)
    names = [str(label) for label in score.true_labels]
    tested = np.flatnonzero(per_class)
    return {
        "rows": len(table.X),
        "label": table.label_source,
        "features": table.features,
        "left_out": table.left_out,
        "classes": dict(zip(names[:known], np.bincount(table.y).tolist(), strict=False)),
        "windows": len(training.data.rows) if training.data.window else None,
        "model": model.kind,
        "candidates": [_candidate(candidate) for candidate in training.candidates],
        "method": score.method,
        "test_rows": score.rows,
        "test_units": score.independent,
        "accuracy": score.accuracy,
        "accuracy_interval": _wilson_interval(score.accuracy, score.independent),
        "baseline": float(per_class[training.data.class_counts().argmax()] / score.rows),
        "recall": {
            names[at]: float(score.confusion[at, at] / per_class[at]) if at < known else 0.0
            for at in tested
        },
        "confusion": {names[at]: score.confusion[at].tolist() for at in tested},
        "agreement": score.agreement,
        "false_alarms": score.false_alarms,
        "unknown": {names[at]: float(score.flagged[at] / per_class[at]) for at in tested},
        "flash_bytes": len(model.data),
        "ram_bytes": heap_bytes(model),
    }


def _candidate(candidate: Candidate) -> CandidateFacts:
    return {
        "name": candidate.name,
        "bytes": candidate.bytes,
        "accuracy": candidate.accuracy,
        "cost": candidate.cost,
        "chosen": candidate.chosen,
        "over_budget": candidate.over_budget,
        "obstacle": candidate.obstacle,
    }


def _wilson_interval(share: float, count: int) -> list[float]:
    weight = _Z_95**2 / count
    spread = math.sqrt(weight * (share * (1 - share) + weight / 4))
    return [
        min(max((share + weight / 2 + side) / (1 + weight), 0), 1) for side in (-spread, spread)
    ]
