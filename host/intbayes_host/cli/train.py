"""Fit a model to labelled readings, and score it.

examples:
  intbayes train readings.csv -o model.ib
  intbayes train red.csv green.csv blue.csv           one file per class
  intbayes train readings.csv --model auto --report report.html
  intbayes train scans/ --absent -105 --model auto --board esp8266
  intbayes train recordings/ --window 128             motion or vibration
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from intbayes.kernels.layout import MAGIC

from .. import kinds
from ..errors import InputError
from ..files import write_atomically
from . import options, signals
from .output import command, show

if TYPE_CHECKING:
    from ..modelfile import Model
    from ..reading import Table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="DATA", help="files, folders, or - for stdin")
    parser.add_argument(
        "-o", "--output", default="model.ib", metavar="MODEL", help="(default: %(default)s)"
    )
    parser.add_argument("--report", metavar="FILE", help="also write a page of charts, as HTML")
    options.add_json(parser)

    reading = parser.add_argument_group("reading, all worked out from the files by default")
    options.add_reading(reading)
    reading.add_argument("--label-from", choices=["file", "folder"], help="label rows by a name")
    reading.add_argument(
        "--match-case", action="store_true", help="keep labels such as AM7 and Am7 apart"
    )
    for flag, meaning in (
        ("--ignore", "leave out columns, as in a,b or 'gyro*'"),
        ("--keep", "use columns that would be left out"),
    ):
        reading.add_argument(flag, action="append", default=[], metavar="COLUMN", help=meaning)
    reading.add_argument(
        "--absent",
        type=options.number,
        metavar="VALUE",
        help="what an empty cell or an absent name counts as, on the board too (default: missing)",
    )

    model = parser.add_argument_group("the model")
    model.add_argument(
        "--model",
        default=kinds.DEFAULT,
        choices=kinds.CHOICES,
        help=f"its kind; {kinds.AUTO} tries them all "
        f"(default: {kinds.DEFAULT}, {kinds.TITLES[kinds.DEFAULT]})",
    )
    model.add_argument(
        "--budget",
        type=options.whole_number(1),
        metavar="BYTES",
        help="the most RAM that its coefficients may take; columns are left out to meet it",
    )
    model.add_argument(
        "--board",
        type=options.board,
        metavar="CHIP",
        help=f"set the budget from a chip's heap: {', '.join(options.BOARDS)}",
    )
    model.add_argument(
        "--priors",
        type=options.priors,
        default="learned",
        help="learned (the default), uniform, 0.7,0.2,0.1 in label order, or idle=9,alarm=1",
    )
    model.add_argument(
        "--false-alarms",
        type=options.share,
        default=0.01,
        metavar="SHARE",
        help="how often `classify` may call a normal reading unknown (default: 1%%)",
    )
    signals.add_arguments(parser)

    scoring = parser.add_argument_group("scoring")
    rows = scoring.add_mutually_exclusive_group()
    rows.add_argument(
        "--split",
        type=options.share,
        default=0.3,
        metavar="SHARE",
        help="the share of rows held out (default: 0.3)",
    )
    rows.add_argument("--test", action="append", metavar="DATA", help="score on these rows instead")
    scoring.add_argument("--seed", type=options.whole_number(0), default=0, help="(default: 0)")


def run(args: argparse.Namespace) -> None:
    from ..report.signal_facts import signal_facts
    from ..report.training_facts import training_facts
    from ..training import Settings
    from ..training.hint import better_kind
    from .signal_text import signal_lines
    from .training_text import training_lines

    signals.check_arguments(args)
    if args.absent is not None and (args.window or args.events):
        raise InputError("--absent is for tables: a window cannot span a missing sample.")
    _check_outputs(args)
    table, test = _read(args)
    budget = _budget(args, table)
    settings = Settings(args.model, args.priors, args.false_alarms, args.seed, budget, args.absent)
    training = signals.trained(args, table, test, settings)
    while args.board and (smaller := _smaller_budget(args, training.model)):
        settings = replace(settings, budget=smaller)
        training = signals.trained(args, replace(table, notes=[]), test, settings)
    hint = better_kind(training.data, settings) if settings.model == kinds.DEFAULT else None
    facts = training_facts(table, training, settings.budget, hint)
    if args.report:
        from ..report.page import report_page

        write_atomically(args.report, report_page(training, facts).encode())
    training.model.save(args.output)
    saved = f"Saved {args.output}" + (f" and {args.report}" if args.report else "")
    more = signal_facts(training)
    lines = training_lines(facts, "takes" if args.events else "windows") + signal_lines(more)
    lines += ["", f"{saved}. Next: {command('deploy', args.output)}"]
    show(args, {**facts, **more, "output": args.output}, lines)


def _budget(args: argparse.Namespace, table: "Table") -> int | None:
    from ..costs import CHIPS, budget_for

    if not args.board:
        return args.budget
    room = budget_for(CHIPS[args.board], table.features, table.labels, args.absent)
    return min(_some(room, CHIPS[args.board].name), args.budget or room)


def _smaller_budget(args: argparse.Namespace, model: "Model") -> int | None:
    """Return one if the model's stream, whose size only training tells, leaves it too little."""
    from ..costs import CHIPS, coefficient_bytes, peak_heap_bytes

    chip = CHIPS[args.board]
    over = peak_heap_bytes(model, chip) - chip.free
    if over <= 0 or not model.sections.window:
        return None
    return _some((coefficient_bytes(model) - over * 5 // 6) // 100 * 100, chip.name)


def _some(room: int, chip: str) -> int:
    if room <= 0:
        raise InputError(
            f"An {chip} has no heap left for a model beside these labels and readings. "
            "Use fewer classes, columns or samples to a window, or a larger chip."
        )
    return room


def _read(args: argparse.Namespace) -> tuple["Table", "Table | None"]:
    from ..reading import read_readings, read_table

    same = {name: getattr(args, name) for name in ("label_from", "decimal", "match_case", "rate")}
    table = read_table(
        args.data, args.label, args.ignore, keep=args.keep, absent=args.absent, **same
    )
    test = None
    if args.test:
        test = read_readings(
            args.test,
            table.features,
            need_labels=True,
            classes=table.labels,
            columns=table.columns,
            label=args.label,
            **same,
        )
    return table, test


def _check_outputs(args: argparse.Namespace) -> None:
    """Stop before the work if a slip of the hand would overwrite something that matters."""
    from ..modelfile import load

    output, report = Path(args.output), args.report and Path(args.report)
    for path in filter(None, (output, report)):
        if not path.resolve().parent.is_dir() or path.is_dir():
            raise InputError(f"{path}: name a file in a folder that exists.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Name another.")
    if _start_of(output) not in (b"", MAGIC):
        raise InputError(f"{output} exists and is not a model. Remove it, or name another with -o.")
    try:
        learned = load(output).learned
    except (InputError, OSError):
        learned = False
    if learned:
        raise InputError(
            f"{output} holds what a board learned. Remove it, or name another with -o."
        )
    if report and report.resolve() == output.resolve():
        raise InputError("--report and -o name the same file.")
    if report and _start_of(report) and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{report} exists and is not a web page. Name another with --report.")


def _start_of(path: Path) -> bytes:
    if not path.exists():
        return b""
    with path.open("rb") as file:
        return file.read(len(MAGIC))
