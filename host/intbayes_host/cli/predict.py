"""Print a model's label for each row, as CSV.

The answers are a board's, bit for bit. A row without any reading is left blank.
A model with windows gives a row per window, and one with events a row per event,
with its start and end in samples. Any other model of one class is an anomaly
detector, so it answers `unknown` where `classify` gives None, and adds the distance.

examples:
  intbayes predict model.ib new.csv --proba > labels.csv
  intbayes predict model.ib new.csv --port /dev/ttyUSB0
"""

import argparse
import csv
import io
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import repeat

from intbayes.kernels.layout import CERTAIN

from . import options
from .output import note, printable

_FORMULA = re.compile(r"\s*[=+\-@]")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("data", nargs="+", metavar="DATA", help="files, folders, or - for stdin")
    parser.add_argument("--proba", action="store_true", help="add each class's probability")
    parser.add_argument(
        "--distance",
        action="store_true",
        help="add whether the row looks like no class, and its distance from the nearest",
    )
    options.add_port(parser, "run on this computer")
    options.add_reading(parser)


def run(args: argparse.Namespace) -> None:
    import numpy as np

    from ..modelfile import load, scoring
    from .model_input import read_placed

    model = load(args.model)
    X, places = read_placed(args, model)
    events = bool(model.sections.window and model.sections.window.finds_events)
    empty = np.isnan(np.fmax.reduce(X, axis=1))
    X[empty] = 0  # answered like the others, to keep the rows in step, and then left blank
    detector = len(model.labels) == 1 and not events
    proba = args.proba and len(model.labels) > 1  # the only class is always certain
    shares: Iterable[Sequence[int]]
    if args.port and len(X):
        from ..board import connect
        from ..deploying.predict import predict_on

        with connect(args.port) as board:
            indices, distances, shares = predict_on(board, model, X, proba)
    else:
        indices, distances = scoring.verdicts(model.sections, X, np.arange(len(X)))
        shares = (row.tolist() for row in model.predict_proba(X)) if proba else repeat(())
    unknown = (distances > model.threshold) & ~empty
    verdicts: Iterable[Sequence[int]] = repeat(())
    header = ["label", *["start", "end"] * events]
    header += [printable(f"p_{label}") for label in model.labels if proba]
    if detector or args.distance:
        header += ["unknown", "distance"]
        verdicts = zip(map(int, unknown.tolist()), map(int, distances.tolist()), strict=True)
    elif unknown.any():
        note(f"{unknown.sum():,} of {len(X):,} rows look like no class; --distance shows which")
    if detector:
        indices = unknown.astype(int)

    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a file must hold any label, whatever the locale
    cells = [*map(_cell, model.labels), "unknown"]
    texts = [f"{share / CERTAIN:.5f}" for share in range(CERTAIN + 1)] if proba else []
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(header)
    if len(header) == 1 and not empty.any():  # the usual case, without a Python step for each row
        writer.writerows(zip(map(cells.__getitem__, indices.tolist())))
        return
    answers = zip(
        empty.tolist(), indices.tolist(), places or repeat(()), shares, verdicts, strict=False
    )
    writer.writerows(
        [""] * len(header)
        if blank
        else [cells[index], *place, *map(texts.__getitem__, row), *verdict]
        for blank, index, place, row, verdict in answers
    )


def _cell(label: object) -> str:
    """Return a label that a spreadsheet will show, rather than run as a formula."""
    formula = isinstance(label, str) and _FORMULA.match(label)
    return "'" * bool(formula) + printable(label)
