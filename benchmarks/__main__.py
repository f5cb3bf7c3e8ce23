"""Count instructions on emulated cores, for the tables and charts of docs/performance.md."""

import argparse
import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from intbayes._file import KINDS
from intbayes_host.arrays import Ints
from intbayes_host.costs import coefficient_bytes

from . import interpreter, peers, pictures
from .c_compiler import Run
from .emulation import ARCHITECTURES, Missing
from .kernel_counts import CONTAINERS, run_kernel
from .tasks import Fitted, Task, load_tasks

Table = Mapping[str, Mapping[str, str | float]]  # by row, then by column
WAYS = {
    "bound": "intbayes, bound call",
    "array": "intbayes, predict on an array",
    "list": "intbayes, predict on a list",
    "viper": "intbayes in viper, bound call",
    "float": "MicroPython, float loop",
}
KERNEL, FASTEST_C, FOLDED_C = "intbayes, kernel alone", "float C, early exit", "float C, folded"
EMLEARN = "emlearn's C"
BYTES, KERNELS = "Bytes of coefficients, or of code", "Instructions of the machine code alone"


def show(title: str, table: Table, decimals: int = 0) -> None:
    """Print a table as Markdown."""
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    lines = [["", *columns], ["---"] + ["--:"] * len(columns)]
    for name, row in table.items():
        cells = (row.get(column, "") for column in columns)
        lines.append(
            [name, *(cell if isinstance(cell, str) else f"{cell:,.{decimals}f}" for cell in cells)]
        )
    print(f"\n{title}\n", *("| " + " | ".join(line) + " |" for line in lines), sep="\n", flush=True)


def _mean(run: Run | None) -> float:
    return float(run.instructions.mean()) if run else math.nan


def _with_worst(run: Run | None) -> str:
    return f"{_mean(run):,.0f} ({run.instructions.max():,})" if run else ""


def _with_agreement(run: Run, expected: Ints) -> str:
    return f"{_mean(run):,.0f} ({_agreement(run, expected)})"


def _agreement(run: Run, expected: Ints) -> str:
    return f"{np.mean(run.answers == expected):.0%}"


def against_c(
    tasks: dict[str, Task], models: dict[str, Fitted], command: str | None
) -> dict[str, dict[str, float]]:
    whole = interpreter.on_esp8266(command, models) if command else {}
    table, same = {}, {}
    for title, fitted in models.items():
        runs = {
            KERNEL: run_kernel(fitted),
            FASTEST_C: peers.float_c(fitted, early_exit=True),
            FOLDED_C: peers.float_c(fitted),
        }
        expected = fitted.float_answers()
        same[title] = {name: _agreement(run, expected) for name, run in runs.items() if run}
        theirs, expected = peers.emlearn_bayes(tasks[title])
        same[title][EMLEARN] = _agreement(theirs, expected)
        calls = whole.get(title, {})
        table[title] = {name: calls[way] for way, name in WAYS.items() if way in calls}
        table[title] |= {name: _mean(run) for name, run in (runs | {EMLEARN: theirs}).items()}
    show("Instructions per prediction on the ESP8266's core", _transposed(table))
    show("Answers that are the same as the float64 model's", _transposed(same))
    return table


def chart(table: dict[str, dict[str, float]], whole_calls: bool, path: Path) -> None:
    ours = [WAYS["bound"], WAYS["list"]] if whole_calls else [KERNEL]
    bars = [*ours, FASTEST_C, FOLDED_C, EMLEARN]
    panels = {title: {bar: row.get(bar, 0) for bar in bars} for title, row in table.items()}
    pictures.speed_chart(dict(list(panels.items())[:3]), path)


def _transposed(table: Table) -> Table:
    names = dict.fromkeys(name for row in table.values() for name in row)
    return {name: {key: row[name] for key, row in table.items() if name in row} for name in names}


def on_each_core(tasks: dict[str, Task], models: dict[str, Fitted]) -> None:
    table = {
        core: {title: _with_worst(run_kernel(fitted, core)) for title, fitted in models.items()}
        for core in ARCHITECTURES
    }
    show("The kernel alone, on an array of floats: mean (worst)", table)
    in_bytes = {title: task.in_bytes().fit() for title, task in tasks.items()}
    table = {
        f"{core}, {container}": {
            title: _with_worst(run_kernel(fitted, core, container))
            for title, fitted in in_bytes.items()
        }
        for core in ARCHITECTURES
        for container in CONTAINERS
    }
    show("The kernel alone, on the same 8-bit readings in each container: mean (worst)", table)


def forms(title: str, fitted: Fitted) -> None:
    expected = fitted.float_answers()
    table = {
        form: {
            name: _with_agreement(peers.form_in_c(fitted, form, fixed), expected)
            for name, fixed in (("float", False), ("Q16.16", True))
            if not (fixed and form == "direct")
        }
        for form in peers.FORMS
    }
    show(f"The five forms in C, {title}: instructions (answers as in float64)", table)


def kinds(tasks: list[Task], command: str | None) -> None:
    models = {f"{task.title} {kind}": task.fit(kind) for task in tasks for kind in KINDS}
    whole = interpreter.on_esp8266(command, models) if command else {}
    tables: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for task in tasks:
        for kind in KINDS:
            name = f"{task.title} {kind}"
            for title, value in _figures(models[name], whole.get(name, {}).get("bound")).items():
                tables[title][task.title][kind] = value
        forest = peers.emlearn_forest(task)
        tables[KERNELS][task.title]["emlearn's forest"] = _mean(forest)
        tables[BYTES][task.title]["emlearn's forest"] = forest.size
    for title, table in tables.items():
        columns = _transposed(table).items()
        table["median"] = {
            name: np.nanmedian(np.array([*column.values()])) for name, column in columns
        }
        show(title, table, decimals=1 if "/" in title else 0)


def _figures(fitted: Fitted, bound_call: float | None) -> dict[str, float]:
    kernels, folded = _mean(run_kernel(fitted)), _mean(peers.float_c(fitted))
    fastest = min(folded, *map(_mean, peers.shortcuts_in_c(fitted)))
    figures = {
        BYTES: coefficient_bytes(fitted.model),
        KERNELS: kernels,
        "Folded float C / the kernels alone": folded / kernels,
        "Fastest float C / the kernels alone": fastest / kernels,
    }
    if bound_call:
        figures["Instructions of a bound call"] = bound_call
        figures["Folded float C / a bound call"] = folded / bound_call
        figures["Fastest float C / a bound call"] = fastest / bound_call
    return figures


def on_unix(title: str, fitted: Fitted) -> None:
    times = interpreter.on_unix({title: fitted})[title]
    table: Table = {
        name: {"ns": 1000 * times[way], "times as fast": f"{times['float'] / times[way]:.1f}"}
        for way, name in WAYS.items()
        if way in times
    }
    show(f"Unix MicroPython on this computer, {title}", table)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="of CSV tables: a header, label last")
    parser.add_argument(
        "--micropython",
        metavar="COMMAND",
        help="also time whole calls: COMMAND SCRIPT must run a script on an ESP8266, emulated or "
        "real, that sees the current folder",
    )
    parser.add_argument("--pictures", type=Path, default=Path(__file__).parents[1] / "docs")
    args = parser.parse_args()
    if args.folder and not any(args.folder.glob("*.csv")):
        parser.error(f"{args.folder} has no .csv files")
    sized, every = load_tasks(args.folder)
    tasks = {task.title: task for task in sized}
    models = {title: task.fit() for title, task in tasks.items()}
    headline = sized[1].title
    try:
        counts = against_c(tasks, models, args.micropython)
        chart(counts, bool(args.micropython), args.pictures / "speed.svg")
        on_each_core(tasks, models)
        forms(headline, models[headline])
        errors = pictures.log_density_plot(args.pictures / "log-density.svg")
        show("Largest error in log-density", {n: {"nats": f"{e:.1g}"} for n, e in errors.items()})
        on_unix(headline, models[headline])
        kinds(every, args.micropython)
    except Missing as missing:
        parser.exit(1, f"{missing}.\n")


main()
