"""A board, and what was proved and timed on it, as text for the terminal."""

from ..report.board_facts import BenchFacts, BoardFacts, ProofFacts
from .output import columns


def _board_name(facts: BoardFacts) -> str:
    name = "simulated, on this computer" if facts["simulated"] else facts["board"]
    clock = f" at {facts['clock_hz'] / 1e6:g} MHz" if facts["clock_hz"] else ""
    return f"{name}{clock}, MicroPython {facts['micropython']}"


def board_rows(facts: BoardFacts) -> list[tuple[str, str]]:
    return [
        ("Board", _board_name(facts)),
        ("Kernel", f"{facts['kernel']} ({facts['kernel_reason']})"),
    ]


def proof_rows(facts: ProofFacts) -> list[tuple[str, str]]:
    how = (
        "score bit for bit as on the host" if facts["verified_scores"] else "get the host's labels"
    )
    return [
        *board_rows(facts),
        ("Verified", f"{facts['verified_samples']} check samples {how}"),
        ("Heap", f"{facts['heap_bytes']:,} bytes for the package and the model"),
    ]


def timing_lines(facts: BenchFacts) -> list[str]:
    header = ["median us", "worst us", "against float", "heap a call", "host's label"]
    rows = [
        [
            timing["name"],
            f"{timing['median_us']:,.2f}",
            f"{timing['worst_us']:,.2f}",
            f"{timing['speedup']:.1f}x" if timing["speedup"] else "-",
            f"{timing['allocated_bytes']:,}",
            f"{timing['agreement']:.0%}",
        ]
        for timing in facts["timings"].values()
    ]
    lines = columns([[f"On {facts['timed_rows']} rows", *header], *rows])
    if push := facts["push"]:
        lines.append(
            f"push: {push['median']:,.2f} us a sample, {push['worst']:,.2f} at worst when it ends "
            f"a window, {push['mean']:,.2f} on average; {push['heap_kept']:,} more bytes of heap"
        )
    return lines + [f"{name}: too large for this board" for name in facts["too_large"]]
