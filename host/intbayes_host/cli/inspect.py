"""Show a model's labels, features, Q formats and size, and which boards it fits."""

import argparse
from typing import TYPE_CHECKING

from . import options
from .output import columns, show, some

if TYPE_CHECKING:
    from ..report.model_facts import FormatFacts, ModelFacts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from ..modelfile import load
    from ..report.model_facts import model_facts

    facts = model_facts(load(args.model))
    show(args, facts, [*columns(_summary(facts), left=2), "", *_features(facts["formats"])])


def _summary(facts: "ModelFacts") -> list[tuple[str, str]]:
    fits = [f"{board} {'yes' if fit else 'no'}" for board, fit in facts["fits"].items()]
    rows = [
        ("Model", facts["model"] + (", with what a board has learned" if facts["learned"] else "")),
        ("Labels", f"{len(facts['labels'])}: {some(facts['labels'], len(facts['labels']))}"),
        ("Unknown", f"`classify` gives None past a distance of {facts['threshold']:,}"),
        ("Size", f"{facts['flash_bytes']:,} bytes of flash; about {facts['ram_bytes']:,} of RAM"),
        ("Fits", ", ".join(fits)),
    ]
    if window := facts["window"]:
        shape = f"{window['length']} samples of {some(window['axes'])}, every {window['hop']}"
        rate = f"{facts['rate']:g} Hz" if facts["rate"] else "not known; train --rate records it"
        rows[1:1] = [("Window", shape), ("Rate", rate)]
    for name, words in facts["words"].items():
        rows.append(("Coded", f"{name}: " + ", ".join(f"{w} = {n}" for n, w in enumerate(words))))
    if any(entry["offset"] for entry in facts["formats"]):
        rows.append(("Speed", "a feature with an offset is read in bytecode, which is slower"))
    return rows


def _features(formats: list["FormatFacts"]) -> list[str]:
    rows = [
        [
            entry["feature"],
            ", ".join(entry["q"]) + (" on an offset" if entry["offset"] else ""),
            f"{entry['step']:.2g}",
            f"{entry['clamp'][0]:.9g}",
            f"{entry['clamp'][1]:.9g}",
        ]
        for entry in formats
    ]
    return columns([["feature", "format", "step", "clamps below", "and above"], *rows], left=2)
