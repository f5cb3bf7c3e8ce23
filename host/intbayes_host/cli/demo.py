"""Train, deploy, verify and time three models on bundled data.

A model that you have deployed is left alone.
"""

import argparse

from . import options
from .output import columns, command, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_port(parser, "sim")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from ..board import connect
    from ..demo import demo_tables
    from ..deploying.bench import bench
    from ..progress import progress
    from ..report.board_facts import bench_facts
    from ..report.training_facts import training_facts
    from ..training import train
    from .board_text import proof_rows, timing_lines

    results: dict[str, dict[str, object]] = {}
    lines = []
    tables = demo_tables()
    with connect(args.port or "sim") as board, progress("Demo", len(tables), "models") as bar:
        for name, table in tables.items():
            training = train(table)
            facts = training_facts(table, training)
            timed = bench_facts(board, bench(board, training.model, table.X))
            results[name] = {**facts, **timed}
            low, high = facts["accuracy_interval"]
            trained = (
                f"{facts['accuracy']:.1%} right on {facts['test_rows']:,} held-out rows "
                f"(95% interval {low:.1%} to {high:.1%}); "
                f"{facts['agreement']:.1%} the same as in floats"
            )
            lines += [
                f"== {name}: {len(table.features)} features, {len(table.labels)} classes",
                *columns([("Trained", trained), *proof_rows(timed)], left=2),
                *timing_lines(timed),
                "",
            ]
            bar.update()
    show(args, results, [*lines, f"Next, with your own readings: {command('train', 'data.csv')}"])
