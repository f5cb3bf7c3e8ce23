"""What training on recordings adds to the text for the terminal."""

from ..report.signal_facts import EventFacts, SignalFacts
from .output import columns, some

_TRIGGERS = {
    "pause": "an event is what lies between two pauses",
    "match": "an event is where the latest samples match a class best",
}


def signal_lines(facts: SignalFacts) -> list[str]:
    if not facts:
        return []
    lines = [""]
    if trials := facts["recipes"]:
        rows = [[t["recipe"], t["features"], f"{t['accuracy']:.1%}"] for t in trials]
        lines += columns([["recipe", "features", "cross-validated"], *rows])
        for at, trial in enumerate(trials, 2):
            lines[at] += (
                "  over the budget" * trial["over_budget"] + "  <- chosen" * trial["chosen"]
            )
        lines.append("")
    summary = [("Recipe", f"--features {facts['recipe']} ({facts['recipe_features']:,} features)")]
    if "events" in facts:
        summary.append(("Takes", some([f"{name} ({n:,})" for name, n in facts["takes"].items()])))
        summary += _events(facts["events"])
    return lines + columns(summary, left=2)


def _events(facts: EventFacts) -> list[tuple[str, str]]:
    counts = (
        f"{facts['found']:,} of {facts['takes']:,} found, {facts['wrong']:,} wrong, "
        f"{facts['missed']:,} missed, {facts['false']:,} false, with the scored takes joined"
    )
    rows = [("Trigger", f"{facts['trigger']}: {_TRIGGERS[facts['trigger']]}"), ("Events", counts)]
    if facts["delay_samples"] is not None:
        seconds = facts["delay_seconds"]
        delay = f"{seconds:.2f} s" if seconds else f"{facts['delay_samples']:,.0f} samples"
        rows.append(("Delay", f"{delay} from the end of an event to its label (median)"))
    return rows
