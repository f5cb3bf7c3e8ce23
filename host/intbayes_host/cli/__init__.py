"""The `intbayes` command.

Each command is a module with a docstring (its help), `add_arguments(parser)` and `run(args)`.
They import the library inside `run`, so that `--help` answers at once.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from intbayes import __version__

from ..errors import InputError
from .output import note

COMMANDS = (
    "demo",
    "train",
    "predict",
    "inspect",
    "deploy",
    "bench",
    "record",
    "pull",
    "check",
    "sim",
)

_EXAMPLES = """examples:
  intbayes demo                              the whole journey, on a simulated board
  intbayes train readings.csv -o model.ib    fit a model and score it
  intbayes deploy model.ib                   put it on the board, and verify it there
  intbayes bench model.ib                    time it there

`intbayes COMMAND --help` has more."""


def _parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="intbayes",
        description="Train a classifier from sensor readings, and run it under MicroPython.",
        epilog=_EXAMPLES,
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"intbayes {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f".{name}", __name__)
        summary, _, rest = (module.__doc__ or "").partition("\n\n")
        command = commands.add_parser(
            name, help=summary, description=summary, epilog=rest, formatter_class=layout
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # labels need not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    args = parser.parse_args(argv)
    if "run" not in args:
        parser.print_help()
        return 0
    try:
        args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`; keep Python from flushing again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        return _fail("This computer ran out of memory. Use fewer rows or features.")
    return 0


def _fail(message: str) -> int:
    note(message, "error")
    return 1
