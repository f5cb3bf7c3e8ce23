"""The part of `train` that turns recordings into rows."""

import argparse
from typing import TYPE_CHECKING

from ..errors import InputError
from . import options
from .output import note

if TYPE_CHECKING:
    from ..reading import Table
    from ..training import Settings, Training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("recordings")
    counted = options.whole_number(1)
    group.add_argument("--window", type=counted, metavar="N", help="classify windows of N samples")
    group.add_argument("--hop", type=counted, metavar="M", help="start a window every M samples")


def check_arguments(args: argparse.Namespace) -> None:
    if (args.hop or args.rate) and not args.window:
        raise InputError(f"{'--hop' if args.hop else '--rate'} needs --window.")


def trained(
    args: argparse.Namespace, table: "Table", test: "Table | None", settings: "Settings"
) -> "Training":
    """Train on the table's windows, or on its rows if none were asked for."""
    from ..training import train
    from ..windows import windowed

    rows, others = windowed(table, args.window, args.hop, test) if args.window else (table, test)
    for line in table.notes + (test.notes if test else []):
        note(line)
    return train(rows, settings, test=others, test_share=args.split)
