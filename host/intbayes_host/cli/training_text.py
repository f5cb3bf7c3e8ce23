"""A training run as text for the terminal."""

from ..report.training_facts import CandidateFacts, TrainingFacts, left_out_lines
from .output import columns, some

_WIDEST_MATRIX = 30  # classes
_NAME_WIDTH = 14
_POOR_AGREEMENT = 0.99


def training_lines(facts: TrainingFacts, windows: str = "windows") -> list[str]:
    # Takes are counted by class, further down.
    lines = columns(_reading(facts if windows == "windows" else {**facts, "windows": None}), left=2)
    if facts["candidates"]:
        lines += ["", *_candidates(facts["candidates"])]
    unit = windows if facts["windows"] else "rows"
    lines += ["", f"Scored on {facts['test_rows']:,} {unit}: {facts['method']}."]
    return [*lines, *columns(_scores(facts), left=2), "", *_confusion(facts), *_hint(facts)]


def _hint(facts: TrainingFacts) -> list[str]:
    if not (hint := facts["hint"]):
        return []
    return [
        "",
        f"On a quick check, {hint['kind']} got {hint['accuracy']:.1%} where {facts['model']} got "
        f"{hint['default_accuracy']:.1%}. Try --model {hint['model']}",
    ]


def _reading(facts: TrainingFacts) -> list[tuple[str, str]]:
    classes = [f"{name} ({count:,})" for name, count in facts["classes"].items()]
    windows = f", which gave {facts['windows']:,} windows" if facts["windows"] else ""
    rows = [
        ("Rows", f"{facts['rows']:,}{windows}"),
        ("Label", facts["label"]),
        ("Classes", f"{len(classes)}: {some(classes)}"),
        ("Features", f"{len(facts['features'])}: {some(facts['features'])}"),
        *(("Left out", line) for line in left_out_lines(facts["left_out"])),
    ]
    if facts["absent"] is not None:
        rows.append(("Absent", f"an empty cell or an absent name counts as {facts['absent']:g}"))
    if len(kept := facts["kept"]) < facts["inputs"]:
        size = f"{facts['coefficient_bytes']:,} of {facts['budget'] or 0:,} bytes"
        rows.append(
            ("Kept", f"{len(kept):,} of {facts['inputs']:,} columns, in {size}: {some(kept, 4)}")
        )
    elif facts["budget"]:
        rows.append(
            (
                "Kept",
                f"every column, in {facts['coefficient_bytes']:,} of {facts['budget']:,} bytes",
            )
        )
    return rows


def _candidates(candidates: list[CandidateFacts]) -> list[str]:
    narrowed = any(entry["columns"] for entry in candidates)
    rows = [
        [
            entry["name"],
            "-" if entry["accuracy"] is None else f"{entry['accuracy']:.1%}",
            *([entry["columns"] or "all"] if narrowed else []),
            f"{entry['bytes']:,}",
            f"{entry['cost']:,}" if entry["cost"] else "-",
        ]
        for entry in candidates
    ]
    titles = ["cross-validated", *["columns"] * narrowed, "bytes", "ESP8266 instructions"]
    lines = columns([["candidate", *titles], *rows])
    for at, entry in enumerate(candidates, 1):
        remark = "over the budget" if entry["over_budget"] else entry["obstacle"]
        lines[at] += "  <- chosen" if entry["chosen"] else remark and f"  {remark}"
    return lines


def _scores(facts: TrainingFacts) -> list[tuple[str, str]]:
    low, high = facts["accuracy_interval"]
    units = facts["test_units"]
    counted = f", as they count as {units:,} independent" if units < facts["test_rows"] else ""
    accuracy = (
        f"{facts['accuracy']:.1%} (95% interval {low:.1%} to {high:.1%}{counted}); "
        f"always guessing the commonest class gets {facts['baseline']:.1%}"
    )
    if len(facts["classes"]) == 1:
        accuracy = "does not apply: one class makes an anomaly detector, for use with `classify`"
    agreement = f"{facts['agreement']:.2%} of answers are the same in integers as in floats"
    if facts["agreement"] < _POOR_AGREEMENT:
        agreement += "; some column may vary by less than a board's floats can show"
    rows = [("Accuracy", accuracy), ("Agreement", agreement)]
    if facts["false_alarms"] is not None:
        rows.append(("Unknown", f"`classify` gives None for {facts['false_alarms']:.1%} of them"))
    size = f"{facts['flash_bytes']:,} bytes of flash; about {facts['ram_bytes']:,} of RAM"
    return [*rows, ("Size", f"{size} with the package ({facts['model']} model)")]


def _confusion(facts: TrainingFacts) -> list[str]:
    names = list(facts["classes"])
    shown = len(names) <= _WIDEST_MATRIX
    short = [name[:_NAME_WIDTH] for name in names] if shown else []
    if len(set(short)) < len(short):
        short = names
    header = ["true \\ predicted" if shown else "class", *short, "recall", "unknown"]
    rows = [
        [
            name,
            *(count or "." for count in (counts if shown else [])),
            f"{facts['recall'][name]:.1%}" if name in names else "-",
            f"{facts['unknown'][name]:.1%}",
        ]
        for name, counts in facts["confusion"].items()
    ]
    if shown:
        return columns([header, *rows])
    worst = sorted(rows, key=lambda row: facts["recall"][str(row[0])])[:_WIDEST_MATRIX]
    which = f"These {len(worst)} of {len(rows):,} classes did worst. " * (len(worst) < len(rows))
    return [*columns([header, *worst]), f"{which}--json has the confusion matrix."]
