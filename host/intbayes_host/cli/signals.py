"""The part of `train` that turns recordings into rows."""

import argparse
from typing import TYPE_CHECKING

from intbayes.kernels.layout import AFTER_PAUSE, BEST_MATCH

from .. import kinds
from ..errors import InputError
from . import options
from .output import note

if TYPE_CHECKING:
    from ..reading import Table
    from ..training import Settings, Training

_TRIGGERS = {"pause": AFTER_PAUSE, "match": BEST_MATCH}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("recordings")
    counted = options.whole_number(1)
    group.add_argument("--window", type=counted, metavar="N", help="classify windows of N samples")
    group.add_argument("--hop", type=counted, metavar="M", help="start a window every M samples")
    group.add_argument(
        "--events",
        action="store_true",
        help=f"learn gestures or words from takes; --model is then {kinds.AUTO} by default",
    )
    group.add_argument(
        "--background", metavar="LABEL", help="the class of idle time and other activity"
    )
    group.add_argument(
        "--trigger",
        choices=list(_TRIGGERS),
        help="find events between pauses, or where they match best (default: whichever suits)",
    )
    group.add_argument(
        "--features",
        metavar="RECIPE",
        help="such as statistics, bands=32 or mel=16,segments=5 (default: by cross-validation)",
    )
    parser.set_defaults(model=None)  # which depends on --events


def check_arguments(args: argparse.Namespace) -> None:
    from ..windows.choices import Choice

    if args.window and args.events:
        raise InputError("Give --window for a state that lasts, or --events, but not both.")
    for names, allowed, needed in (
        (["hop"], args.window, "--window"),
        (["rate", "features"], args.window or args.events, "--window or --events"),
        (["background", "trigger"], args.events, "--events"),
    ):
        for name in names:
            if getattr(args, name) is not None and not allowed:
                raise InputError(f"--{name} needs {needed}.")
    args.features = None if args.features is None else Choice.named(args.features)
    args.model = args.model or (kinds.AUTO if args.events else kinds.DEFAULT)


def trained(
    args: argparse.Namespace, table: "Table", test: "Table | None", settings: "Settings"
) -> "Training":
    """Train on the table's events or windows, or on its rows if neither was asked for."""
    from ..training import train
    from ..training.events import EventOptions, train_events
    from ..training.windows import train_windows
    from ..windows.advice import advice

    try:
        if args.events:
            trigger = _TRIGGERS.get(args.trigger)
            chosen = EventOptions(args.background, args.features, trigger, args.split)
            return train_events(table, test, settings, chosen)
        if args.window:
            shape = args.window, args.hop, args.features
            return train_windows(table, test, settings, *shape, args.split)
        table.notes.extend(advice(table))
    finally:
        for line in table.notes + (test.notes if test else []):
            note(line)
    return train(table, settings, test=test, test_share=args.split)
