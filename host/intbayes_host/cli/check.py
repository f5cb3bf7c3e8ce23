"""Check every kernel and feature on a board, and print a report to paste.

It installs the package, and leaves the deployed model alone.
"""

import argparse

from intbayes import __version__

from ..errors import InputError
from . import options
from .output import columns, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_port(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from ..board import connect
    from ..demo import demo_tables
    from ..deploying.bench import bench
    from ..selftest import selftest
    from ..training import train
    from .board_text import bench_facts, board_facts, board_rows, timing_lines

    with connect(args.port) as board:
        result = selftest(board)
        facts = board_facts(board, result.kernel, result.kernel_reason)
        failed = sum(bool(fault) for faults in result.faults.values() for fault in faults.values())
        if not failed:
            table = demo_tables()["Breast cancer"]
            facts |= bench_facts(board, bench(board, train(table).model, table.X))
    checks = [
        (name, kernel, f"FAILED: {fault}" if fault else "ok")
        for name, faults in result.faults.items()
        for kernel, fault in faults.items()
    ]
    lines = [*columns([("intbayes", __version__), *board_rows(facts)], 2), "", *columns(checks, 3)]
    if not failed:
        lines += ["", "30 features, 2 classes:", *timing_lines(facts)]
    show(args, facts | {"version": __version__, "faults": result.faults}, lines)
    if failed:
        raise InputError(f"{failed} of {len(checks)} checks failed. Please report the text above.")
