"""Print the tables of docs/performance.md, and draw its pictures."""

import argparse
import shlex
from pathlib import Path

from tools.emulation import ARCHITECTURES
from tools.programs import Missing

from . import against_c, pictures, whole_calls
from .boards import Board, Timings
from .markdown import show
from .tasks import load_tasks

PARTS = "calls", "streams", "c", "cores", "forms", "kinds"
_CHARTED = {"bound": "intbayes, bound call", "list": "intbayes, predict on a list"}


def chart(counts: dict[str, dict[str, float]], whole: Timings, path: Path) -> None:
    panels = {
        title: {name: whole[title, way].cost for way, name in _CHARTED.items() if whole} | bars
        for title, bars in list(counts.items())[:3]
    }
    pictures.speed_chart(panels, path)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="of CSV tables: a header, label last")
    parser.add_argument(
        "--board",
        nargs=2,
        action="append",
        default=[],
        metavar=("ARCH", "COMMAND"),
        help="also time whole calls: COMMAND SCRIPT must put the current folder's files on a "
        f"board, reset it and run the script. ARCH is one of {', '.join(ARCHITECTURES)}",
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--pictures", type=Path, metavar="FOLDER", help="draw the pictures there")
    return parser


def main() -> None:
    parser = _parser()
    args = parser.parse_args()
    if args.folder and not any(args.folder.glob("*.csv")):
        parser.error(f"{args.folder} has no .csv files")
    boards = {name: Board(name, shlex.split(command)) for name, command in args.board}
    if unknown := boards.keys() - ARCHITECTURES.keys():
        parser.error(f"ARCH must be one of {', '.join(ARCHITECTURES)}, not {min(unknown)}")
    sized, every = load_tasks(args.folder)
    models = {task.title: task.fit() for task in sized}
    headline, whole = sized[1], {}
    try:
        if "calls" in args.only:
            whole = {name: whole_calls.calls(each, sized, models) for name, each in boards.items()}
        if "streams" in args.only and boards:
            whole_calls.streams(list(boards.values()))
        if "c" in args.only:
            counts = against_c.naive_bayes(sized, models)
            if args.pictures:
                chart(counts, whole.get("xtensa", {}), args.pictures / "speed.svg")
        if "cores" in args.only:
            against_c.on_each_core(models, headline)
        if "forms" in args.only:
            against_c.forms(headline.title, models[headline.title])
            if args.pictures:
                errors = pictures.log_density_plot(args.pictures / "log-density.svg")
                show("Error in log-density", {n: {"nats": f"{e:.1g}"} for n, e in errors.items()})
        if "kinds" in args.only:
            against_c.kinds(every, boards.get("xtensa"))
    except Missing as missing:
        parser.exit(1, f"{missing}.\n")


main()
