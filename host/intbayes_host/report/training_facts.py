"""A training run as plain facts, from which the terminal text, JSON and the report are made."""

import math
from typing import TypedDict

import numpy as np

from ..costs import coefficient_bytes, heap_bytes
from ..reading import Table
from ..training import Training
from ..training.hint import Hint
from ..training.selection import Candidate

_Z_95 = 1.96
_LISTED = 4  # columns that are left out for one reason


class CandidateFacts(TypedDict):
    name: str
    columns: int | None  # how many it keeps, if not all
    bytes: int
    accuracy: float | None
    cost: int | None
    chosen: bool
    over_budget: bool
    obstacle: str


class HintFacts(TypedDict):
    kind: str
    model: str  # for --model
    accuracy: float
    default_accuracy: float


class TrainingFacts(TypedDict):
    rows: int
    label: str  # where the labels came from
    features: list[str]
    kept: list[str]  # those that the model uses
    budget: int | None
    absent: float | None
    hint: HintFacts | None  # of a kind that did clearly better on a cheap check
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
    coefficient_bytes: int
    inputs: int  # the features, or those that its windows give


def training_facts(
    table: Table, training: Training, budget: int | None = None, hint: Hint | None = None
) -> TrainingFacts:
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
        "kept": model.used,
        "budget": budget,
        "absent": training.data.absent,
        "hint": _hint(hint) if hint else None,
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
        "coefficient_bytes": coefficient_bytes(model),
        "inputs": len(model.features),
    }


def left_out_lines(left_out: dict[str, str]) -> list[str]:
    """Return a line for each column, or for each reason that many share."""
    by_reason: dict[str, list[str]] = {}
    for name, why in left_out.items():
        by_reason.setdefault(why, []).append(name)
    lines = []
    for why, names in by_reason.items():
        if len(names) > _LISTED:
            names = [f"{', '.join(names[:_LISTED])}, and {len(names) - _LISTED:,} more"]
        lines += [f"{name}: {why}" for name in names]
    more = len(lines) - 3 * _LISTED
    return lines if more <= 1 else [*lines[:-more], f"and {more:,} more, which --json lists"]


def _hint(hint: Hint) -> HintFacts:
    return {
        "kind": hint.kind,
        "model": hint.choice,
        "accuracy": hint.accuracy,
        "default_accuracy": hint.default_accuracy,
    }


def _candidate(candidate: Candidate) -> CandidateFacts:
    return {
        "name": candidate.name,
        "columns": candidate.form.columns or None,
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
