"""The tables of whole calls from MicroPython."""

from collections.abc import Sequence

from tools.emulation import ARCHITECTURES

from .boards import FLOAT_LOOP_TERMS, Board, Timing, Timings
from .markdown import show
from .tasks import Fitted, Task, motion_model

CALLS = {
    "bound": "Bound call",
    "array": "`predict`, array",
    "list": "`predict`, list",
    "tuple": "`predict`, tuple",
    "held": "`predict` held in a variable, list",
    "classify": "`classify`",
    "predict_proba": "`predict_proba`",
    "scores": "`scores`",
    "gap": "`predict`, one reading missing",
    "gaps": "`predict`, half missing",
    "offset": "`predict`, one offset",
    "offsets": "`predict`, all offsets",
    "learn": "`learn`",
    "rebuild": "First answer after `learn`",
    "start": "`import` and `load`",
    "float": "Float MicroPython",
}
# Each group follows a reset, as an ESP8266 has no room for all the machine code at once.
_GROUPS = (
    ["bound", "array", "list", "tuple", "held", "classify"],
    ["predict_proba"],
    ["scores"],
    ["gap", "gaps"],
)
_PUSHES = {
    "floats": "`push`, floats",
    "ints": "`push`, ints",
    "block": "`push_block`, a hop of bytes",
    "float": "Float MicroPython",
}


def cell(timing: Timing | None) -> str:
    """A dagger marks a call of which some part ran as bytecode."""
    if not timing:
        return "no room"
    figure = round(timing.cost, -3 if timing.cost >= 100_000 else 0)
    return f"{figure:,.0f}" + " †" * timing.in_bytecode


def calls(board: Board, tasks: Sequence[Task], models: dict[str, Fitted]) -> Timings:
    found: Timings = {}
    small = {t: each for t, each in models.items() if each.gaussians.means.size <= FLOAT_LOOP_TERMS}
    groups = _GROUPS if board.architecture == "xtensa" else [sum(_GROUPS, [])]
    for task in tasks:  # one at a time, so that each has the whole heap
        title = task.title
        for ways in [*groups, ["learn", "rebuild"], ["start"]] + [["float"]] * (title in small):
            found |= board.time({title: models[title]}, ways)
        for way, count in ("offset", 1), ("offsets", task.features):
            for timing in board.time({title: task.far_from_zero(count)}, ["list"]).values():
                found[title, way] = timing
    table = {
        name: {t: cell(found.get((t, way))) for t in (small if way == "float" else models)}
        for way, name in CALLS.items()
    }
    learning = {CALLS[way]: table.pop(CALLS[way]) for way in ("learn", "rebuild")}
    show(f"Whole calls: {ARCHITECTURES[board.architecture]}", table)
    show(f"Learning: {ARCHITECTURES[board.architecture]}", learning)
    return found


def streams(boards: Sequence[Board]) -> None:
    model = motion_model()
    table: dict[str, dict[str, str]] = {}
    for board in boards:
        found: Timings = {}
        for way in _PUSHES:
            found |= board.time_stream(model, way)
        column = {name: cell(found.get(("mean", way))) for way, name in _PUSHES.items()}
        ratio = found["mean", "float"].cost / found["mean", "floats"].cost
        column["Float MicroPython / `push`"] = f"{ratio:.1f}"
        column["The longest `push`"] = cell(found["longest", "floats"])
        for name, text in column.items():
            table.setdefault(name, {})[ARCHITECTURES[board.architecture]] = text
    show("A stream of three axes, a window of 128 and a hop of 64: for each sample", table)
