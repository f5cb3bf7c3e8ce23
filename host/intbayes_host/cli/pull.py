"""Fetch the model from a board, with whatever it has learned there.

example:
  intbayes pull -o learned.ib && intbayes inspect learned.ib
"""

import argparse
from pathlib import Path, PurePosixPath

from ..errors import InputError
from . import options
from .output import command, show, some


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="MODEL", help="where to save it (default: a name not yet taken)"
    )
    options.add_port(parser)
    options.add_name(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from ..board import connect
    from ..deploying.deploy import pull

    with connect(args.port) as board:
        model = pull(board, args.name)
    path = _free_path(args, model.data)
    model.save(path)
    facts = {"output": str(path), "labels": model.labels, "learned": model.learned}
    lines = [
        f"Saved {path}, with the classes {some(model.labels)}.",
        f"Next: {command('inspect', str(path))}",
    ]
    show(args, facts, lines)


def _free_path(args: argparse.Namespace, data: bytes) -> Path:
    """Return a path that holds nothing, or this very model."""
    wanted = path = Path(args.output or PurePosixPath(args.name).name)
    number = 0
    while path.exists() and not (path.is_file() and path.read_bytes() == data):
        if args.output:
            raise InputError(f"{path} exists and differs from the board's. Name another with -o.")
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return path
