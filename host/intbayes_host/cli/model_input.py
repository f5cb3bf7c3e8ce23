"""Reading the rows that a saved model is to be run on."""

import argparse

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..modelfile import Model
from ..reading import Table, read_readings
from ..windows import window_rows
from ..windows.finding import events_in
from .output import note


def read_rows(args: argparse.Namespace, model: Model) -> Floats:
    """Return a row for each reading, or for each window or event if the model has those."""
    X = read_placed(args, model)[0]
    if not len(X):
        raise InputError("The model finds no event in that data. Give other recordings, or none.")
    return X


def read_placed(args: argparse.Namespace, model: Model) -> tuple[Floats, list[tuple[int, int]]]:
    """Also return the first sample of each event, and the one after its last."""
    window, table, places = model.sections.window, _table(args, model), []
    if window and window.finds_events:
        events = events_in(model, table)
        X = np.array([event.features for event in events]).reshape(-1, len(model.features))
        places = [(event.start, event.end) for event in events]
    else:
        X = window_rows(model, table)[0] if window else table.X
    for line in table.notes:
        note(line)
    return X, places


def _table(args: argparse.Namespace, model: Model) -> Table:
    window = model.sections.window
    names = window.axes if window else model.features
    return read_readings(
        args.data,
        names,
        classes=model.labels,
        columns=model.sections.columns,
        blank_rows=not window,
        label=args.label,
        decimal=args.decimal,
        rate=args.rate,
    )
