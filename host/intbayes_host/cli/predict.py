"""Print a model's label for each row, as CSV.

The answers are a board's, bit for bit. A row without any reading is left blank.
A model with windows gives a row per window.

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
from .output import printable

_FORMULA = re.compile(r"\s*[=+\-@]")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("data", nargs="+", metavar="DATA", help="files, folders, or - for stdin")
    parser.add_argument("--proba", action="store_true", help="add each class's probability")
    options.add_port(parser, "run on this computer")
    options.add_reading(parser)


def run(args: argparse.Namespace) -> None:
    import numpy as np

    from ..modelfile import load
    from .model_input import read_rows

    model = load(args.model)
    X = read_rows(args, model)
    empty = np.isnan(np.fmax.reduce(X, axis=1))
    X[empty] = 0  # answered like the others, to keep the rows in step, and then left blank
    shares: Iterable[Sequence[int]]
    if args.port:
        from ..board import connect
        from ..deploying.predict import predict_on

        with connect(args.port) as board:
            labels, shares = predict_on(board, model, X, args.proba)
    else:
        labels = model.predict(X)
        shares = (row.tolist() for row in model.predict_proba(X)) if args.proba else repeat(())

    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a file must hold any label, whatever the locale
    header = ["label", *(printable(f"p_{label}") for label in model.labels if args.proba)]
    cells = {label: _cell(label) for label in model.labels}
    texts = [f"{share / CERTAIN:.5f}" for share in range(CERTAIN + 1) if args.proba]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(
        [""] * len(header) if blank else [cells[label], *map(texts.__getitem__, row)]
        for blank, label, row in zip(empty.tolist(), labels, shares, strict=False)
    )


def _cell(label: object) -> str:
    """Return a label that a spreadsheet will show, rather than run as a formula."""
    formula = isinstance(label, str) and _FORMULA.match(label)
    return "'" * bool(formula) + printable(label)
