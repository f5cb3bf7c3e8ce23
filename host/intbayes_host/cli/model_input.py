"""Reading the rows that a saved model is to be run on."""

import argparse

from ..arrays import Floats
from ..modelfile import Model
from ..reading import read_readings
from ..windows import window_rows
from .output import note


def read_rows(args: argparse.Namespace, model: Model) -> Floats:
    """Return a row for each reading, or for each window if the model has windows."""
    window = model.sections.window
    names = window.axes if window else model.features
    table = read_readings(
        args.data,
        names,
        classes=model.labels,
        columns=model.sections.columns,
        blank_rows=not window,
        label=args.label,
        decimal=args.decimal,
        rate=args.rate,
    )
    X = window_rows(model, table)[0] if window else table.X
    for line in table.notes:
        note(line)
    return X
