"""The tables that compare the machine code with C."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from intbayes.kernels.layout import KINDS
from intbayes_host.arrays import Ints
from intbayes_host.costs import coefficient_bytes
from tools.emulation import ARCHITECTURES

from . import peers
from .boards import Board
from .c_compiler import WITH_FPU, Run
from .kernel_counts import CONTAINERS, run_kernel
from .markdown import show, transposed
from .tasks import Fitted, Task

KERNEL, INTEGER_C = "intbayes, machine code alone", "the same integers in C"
FASTEST_C, FOLDED_C, EMLEARN = "float C, early exit", "float C, folded", "emlearn's C"
_BYTES, _ALONE = "Bytes of coefficients, or of code", "Instructions of the machine code alone"


def _with_worst(run: Run) -> str:
    return f"{run.mean:,.0f} ({run.instructions.max():,})"


def _agreement(run: Run, expected: Ints) -> str:
    return f"{np.mean(run.answers == expected):.0%}"


def naive_bayes(tasks: Sequence[Task], models: dict[str, Fitted]) -> dict[str, dict[str, float]]:
    table, same, with_fpu = {}, {}, {}
    for task in tasks:
        title, fitted = task.title, models[task.title]
        runs = {
            KERNEL: run_kernel(fitted),
            INTEGER_C: peers.integer_c(fitted),
            FASTEST_C: peers.float_c(fitted, early_exit=True),
            FOLDED_C: peers.float_c(fitted),
        }
        same[title] = {name: _agreement(run, fitted.float_answers()) for name, run in runs.items()}
        runs[EMLEARN], expected = peers.emlearn_bayes(task)
        same[title][EMLEARN] = _agreement(runs[EMLEARN], expected)
        table[title] = {name: run.mean for name, run in runs.items()}
        with_fpu[title] = {
            KERNEL: run_kernel(fitted, WITH_FPU).mean,
            FASTEST_C: peers.float_c(fitted, early_exit=True, core=WITH_FPU).mean,
            FOLDED_C: peers.float_c(fitted, core=WITH_FPU).mean,
        }
    show("Against C on the ESP8266's core", transposed(table))
    show("Answers that are the same as the float64 model's", transposed(same))
    show("Against C with an FPU, on a Cortex-M4F", transposed(with_fpu))
    return table


def on_each_core(models: dict[str, Fitted], task: Task) -> None:
    table = {
        chips: {title: _with_worst(run_kernel(fitted, core)) for title, fitted in models.items()}
        for core, chips in ARCHITECTURES.items()
    }
    show("The machine code alone, on an array of floats: mean (worst)", table)
    fitted = task.in_bytes().fit()
    means = {
        chips: {container: run_kernel(fitted, core, container).mean for container in CONTAINERS}
        for core, chips in ARCHITECTURES.items()
    }
    show(f"The machine code alone, on {task.title} scaled to 0..255, in each container", means)


def forms(title: str, fitted: Fitted) -> None:
    table: dict[str, dict[str, str]] = defaultdict(dict)
    for form in peers.FORMS:
        for name in ("float",) if form == "direct" else ("float", "Q16.16"):
            run = peers.form_in_c(fitted, form, name != "float")
            table[form][name] = f"{run.mean:,.0f} ({_agreement(run, fitted.float_answers())})"
    show(f"The five forms in C, {title}: instructions (answers as in float64)", table)


def kinds(tasks: Sequence[Task], esp8266: Board | None) -> None:
    tables: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for task in tasks:
        for kind in KINDS:
            for title, value in _figures(task.fit(kind), esp8266).items():
                tables[title][kind][task.title] = value
        forest = peers.emlearn_forest(task)
        tables[_ALONE]["forest"][task.title] = forest.mean
        tables[_BYTES]["forest"][task.title] = forest.size
    summary: dict[str, dict[str, str]] = defaultdict(dict)
    for title, table in tables.items():
        show(title, transposed(table), decimals=1 if "/" in title else 0)
        for kind in filter(table.__contains__, [*KINDS, "forest"]):
            values = np.array([*table[kind].values()])
            ratio = f"{np.median(values):.1f} ({sum(values >= 3)} of {len(values)})"
            summary[title][kind] = ratio if "/" in title else f"{np.median(values):,.0f}"
    show("Sizes and counts: medians", {title: summary.pop(title) for title in (_BYTES, _ALONE)})
    show("Medians over the tables (and on how many the ratio is 3 or more)", summary)


def _figures(fitted: Fitted, esp8266: Board | None) -> dict[str, float]:
    alone, folded = run_kernel(fitted).mean, peers.float_c(fitted).mean
    fastest = min(folded, *(run.mean for run in peers.shortcuts_in_c(fitted)))
    figures = {
        _BYTES: coefficient_bytes(fitted.model),
        _ALONE: alone,
        "Folded C / the machine code alone": folded / alone,
        "Fastest C / the machine code alone": fastest / alone,
    }
    if esp8266 and (bound := esp8266.time({"": fitted}, ["bound"]).get(("", "bound"))):
        figures["Fastest C / a bound call"] = fastest / bound.cost
    return figures
