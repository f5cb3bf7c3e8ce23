"""Install the package and a model on a board, then verify them there.

examples:
  intbayes deploy model.ib
  intbayes deploy model.ib --port COM3 --main my_program.py
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from . import options
from .output import columns, command, note, show

if TYPE_CHECKING:
    from ..modelfile import Model

_SHOWN = 8  # readings that a snippet lists one by one


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    options.add_port(parser)
    options.add_name(parser)
    parser.add_argument("--main", metavar="FILE", help="also install this program as main.py")
    parser.add_argument(
        "--force", action="store_true", help="replace your own files if they are in the way"
    )
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from ..board import connect
    from ..deploying.deploy import deploy
    from ..modelfile import load
    from ..report.board_facts import proof_facts
    from .board_text import proof_rows

    model = load(args.model)
    program = Path(args.main).read_bytes() if args.main else None
    with connect(args.port) as board:
        done = deploy(board, model, args.name, program, args.force)
    for name in done.lacking:
        note(f"{args.main} imports {name}, which is not on the board. Copy it there with mpremote.")
    proof = proof_facts(board, done.proof)
    facts = {
        **proof,
        "path": done.path,
        "sent": done.sent,
        "unchanged": done.unchanged,
        "kept": done.kept,
        "lacking": done.lacking,
    }
    sent = f"{len(done.sent)} file{'s' * (len(done.sent) != 1)} ({done.sent_bytes:,} bytes)"
    rows = [*proof_rows(proof), ("Sent", f"{sent}; {done.unchanged} unchanged")]
    if done.kept:
        rows.append(("Kept", f"the board's own {args.name} is now {done.kept}"))
    port = ["--port", args.port] if args.port else []
    lines = [
        *columns(rows, left=2),
        "",
        "On the board:",
        *(f"  {line}" for line in _snippet(model, args.name)),
        f"Next: {command('bench', args.model, *port)}",
    ]
    show(args, facts, lines)


def _snippet(model: "Model", name: str) -> list[str]:
    """Return a program that runs as it stands."""
    window = model.sections.window
    count = len(window.axes if window else model.features)
    zeros = f"[0] * {count}" if count > _SHOWN else str([0] * count)
    lines = ["import intbayes", f"model = intbayes.load({name!r})"]
    if not window:
        return [*lines, f"print(model.predict({zeros}))  # your readings, as in model.features"]
    return [
        *lines,
        "stream = model.stream()",
        f"print(stream.push({zeros}))  # call it for each sample: None until there is a label",
    ]
