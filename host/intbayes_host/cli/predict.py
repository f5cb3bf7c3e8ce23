"""Print a model's label for each row, as CSV.

The answers are a board's, bit for bit. A model with windows gives a row per window.

examples:
  intbayes predict model.ib new.csv --proba > labels.csv
  intbayes predict model.ib new.csv --port /dev/ttyUSB0
"""

import argparse
import csv
import re
import sys
from collections.abc import Iterable, Sequence

from . import options
from .output import printable

_FORMULA = re.compile(r"\s*[=+\-@]")
_CERTAIN = 32768


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("data", nargs="+", metavar="DATA", help="files, folders, or - for stdin")
    parser.add_argument("--proba", action="store_true", help="add each class's probability")
    options.add_port(parser, "run on this computer")
    options.add_reading(parser)


def run(args: argparse.Namespace) -> None:
    from ..model import load
    from .rows import read_rows

    model = load(args.model)
    X = read_rows(args, model)
    shares: Iterable[Sequence[int]]
    if args.port:
        from ..board import connect
        from ..deploying.predict import predict_on

        with connect(args.port) as board:
            labels, shares = predict_on(board, model, X, args.proba)
    else:
        labels = model.predict(X)
        shares = (row.tolist() for row in model.predict_proba(X)) if args.proba else ()

    cells = {label: _cell(label) for label in model.labels}
    writer = csv.writer(sys.stdout, lineterminator="\n")
    if not args.proba:
        writer.writerow(["label"])
        writer.writerows([cells[label]] for label in labels)
        return
    texts = [f"{share / _CERTAIN:.5f}" for share in range(_CERTAIN + 1)]
    writer.writerow(["label", *(printable(f"p_{label}") for label in model.labels)])
    for label, row in zip(labels, shares, strict=True):
        writer.writerow([cells[label], *(texts[share] for share in row)])


def _cell(label: object) -> str:
    """Return a label that a spreadsheet will show, rather than run as a formula."""
    formula = isinstance(label, str) and _FORMULA.match(label)
    return "'" * bool(formula) + printable(label)
