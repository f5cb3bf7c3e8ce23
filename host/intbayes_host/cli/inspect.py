"""Show a model's labels, features, Q formats and size, and which boards it fits."""

import argparse
from typing import TYPE_CHECKING

from ..kinds import all_kinds
from . import options
from .output import columns, show, some

if TYPE_CHECKING:
    from ..report.model_facts import FormatFacts, ModelFacts

_MOST_SHOWN = 40  # labels or features


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from ..modelfile import load
    from ..report.model_facts import model_facts

    facts = model_facts(load(args.model))
    summary = columns(_summary(facts), left=2)
    show(args, facts, [*summary, "", *_chips(facts), "", *_features(facts["formats"])])


def _summary(facts: "ModelFacts") -> list[tuple[str, str]]:
    fits = [f"{board} {'yes' if fit else 'no'}" for board, fit in facts["fits"].items()]
    rows = [
        ("Model", facts["model"] + (", with what a board has learned" if facts["learned"] else "")),
        ("Labels", f"{len(facts['labels'])}: {some(facts['labels'], _MOST_SHOWN)}"),
        ("Unknown", f"`classify` gives None past a distance of {facts['threshold']:,}"),
        ("Size", f"{facts['flash_bytes']:,} bytes of flash; about {facts['ram_bytes']:,} of RAM"),
        ("Fits", ", ".join(fits)),
        ("Learns", _learning(facts)),
    ]
    if window := facts["window"]:
        shape = f"{window['length']} samples of {some(window['axes'])}, every {window['hop']}"
        rate = f"{facts['rate']:g} Hz" if facts["rate"] else "not known; train --rate records it"
        events = "Events", f"one label for each, from {some(window['axes'])}"
        rows[1:1] = [events if window["events"] else ("Window", shape), ("Rate", rate)]
    if len(facts["kept"]) < len(facts["features"]):
        rows.append(("Kept", f"{len(facts['kept']):,} of {len(facts['features']):,} columns"))
    if facts["absent"] is not None:
        rows.append(
            ("Absent", f"a missing reading or an absent name counts as {facts['absent']:g}")
        )
    if fills := [f"{name} = {value:g}" for name, value in facts["fills"].items()]:
        rows.append(("Absent", some(fills, 6)))
    for name, words in facts["words"].items():
        rows.append(("Coded", f"{name}: " + ", ".join(f"{w} = {n}" for n, w in enumerate(words))))
    return rows


def _learning(facts: "ModelFacts") -> str:
    if facts["learns"]:
        chips = facts["chips"].items()
        room = {name: (chip["learning"] or 0) <= chip["free"] for name, chip in chips}
        return ", ".join(f"{name} {'yes' if fits else 'no'}" for name, fits in room.items())
    able = [kind.name for kind in all_kinds() if kind.learns or kind.learns_means]
    if facts["model"] in able:
        return "no, as its file lacks what learning needs; train it again"
    return f"no; a model of kind {' or '.join(able)} does"


def _chips(facts: "ModelFacts") -> list[str]:
    titles = ["heap, estimated", "free", "kept", "to load", "by name", "to learn"]
    rows = [
        [name, *("-" if size is None else f"{size:,}" for size in chip.values())]
        for name, chip in facts["chips"].items()
    ]
    return columns([titles, *rows])


def _features(formats: list["FormatFacts"]) -> list[str]:
    rows = [
        [
            entry["feature"],
            ", ".join(entry["q"]) + (" on an offset" if entry["offset"] else ""),
            f"{entry['step']:.2g}",
            f"{entry['clamp'][0]:.9g}",
            f"{entry['clamp'][1]:.9g}",
        ]
        for entry in formats[:_MOST_SHOWN]
    ]
    lines = columns([["feature", "format", "step", "clamps below", "and above"], *rows], left=2)
    more = len(formats) - len(rows)
    return lines + [f"and {more:,} more, which --json lists"] * bool(more)
