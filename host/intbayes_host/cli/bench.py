"""Time a model on a board, beside the same model in floats.

It installs the package, and leaves the deployed model alone.

examples:
  intbayes bench model.ib                  on the model's check samples
  intbayes bench model.ib readings.csv     on up to 40 of your rows
"""

import argparse

from . import options
from .output import columns, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("data", nargs="*", metavar="DATA", help="rows to time it on")
    options.add_port(parser)
    parser.add_argument(
        "--compare", action="store_true", help="also time each form of the algebra as bytecode"
    )
    options.add_reading(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from ..board import connect
    from ..deploying.bench import bench
    from ..modelfile import load
    from ..report.board_facts import bench_facts
    from .board_text import proof_rows, timing_lines
    from .model_input import read_rows

    model = load(args.model)
    X = read_rows(args, model) if args.data else None
    with connect(args.port) as board:
        facts = bench_facts(board, bench(board, model, X, args.compare))
    show(args, facts, [*columns(proof_rows(facts), left=2), "", *timing_lines(facts)])
