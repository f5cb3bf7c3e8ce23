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
    from ..report.board_facts import bench_facts, board_facts
    from ..selftest import selftest
    from ..training import train
    from .board_text import board_rows, proof_rows, timing_lines

    with connect(args.port) as board:
        result = selftest(board)
        facts = board_facts(board, result.kernel, result.kernel_reason)
        failed = sum(bool(fault) for faults in result.faults.values() for fault in faults.values())
        timed = None
        if not failed:
            table = demo_tables()["Breast cancer"]
            timed = bench_facts(board, bench(board, train(table).model, table.X))
    checks = [
        (name, kernel, f"FAILED: {fault}" if fault else "ok")
        for name, faults in result.faults.items()
        for kernel, fault in faults.items()
    ]
    about = proof_rows(timed) if timed else board_rows(facts)
    lines = [*columns([("intbayes", __version__), *about], 2), "", *columns(checks, 3)]
    if timed:
        lines += ["", "30 features, 2 classes:", *timing_lines(timed)]
    show(args, {**(timed or facts), "version": __version__, "faults": result.faults}, lines)
    if failed:
        raise InputError(f"{failed} of {len(checks)} checks failed. Please report the text above.")
