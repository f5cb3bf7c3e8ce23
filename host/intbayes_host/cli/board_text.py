"""A board, and what was proved and timed on it, as facts and as text."""

from dataclasses import asdict
from typing import Any

from ..board import Board
from ..deploying.bench import Benchmark
from ..deploying.verify import Proof
from .output import columns


def board_facts(board: Board, kernel: str, kernel_reason: str) -> dict[str, Any]:
    facts = board.facts
    return {
        "port": board.port,
        "board": facts.machine,
        "simulated": facts.simulated,
        "micropython": ".".join(map(str, facts.version)),
        "clock_hz": facts.clock_hz,
        "kernel": kernel,
        "kernel_reason": kernel_reason,
    }


def proof_facts(board: Board, proof: Proof) -> dict[str, Any]:
    facts = board_facts(board, proof.kernel, proof.kernel_reason)
    return facts | {"heap_bytes": proof.heap_bytes, "verified_samples": proof.samples}


def _board_name(facts: dict[str, Any]) -> str:
    name = "simulated, on this computer" if facts["simulated"] else facts["board"]
    clock = f" at {facts['clock_hz'] / 1e6:g} MHz" if facts["clock_hz"] else ""
    return f"{name}{clock}, MicroPython {facts['micropython']}"


def board_rows(facts: dict[str, Any]) -> list[tuple[str, str]]:
    rows = [
        ("Board", _board_name(facts)),
        ("Kernel", f"{facts['kernel']} ({facts['kernel_reason']})"),
    ]
    if "verified_samples" not in facts:
        return rows
    return [
        *rows,
        ("Verified", f"{facts['verified_samples']} check samples score bit for bit as on the host"),
        ("Heap", f"{facts['heap_bytes']:,} bytes for the package and the model"),
    ]


def bench_facts(board: Board, benchmark: Benchmark) -> dict[str, Any]:
    timings = {key: asdict(timing) for key, timing in benchmark.timings.items()}
    for timing in timings.values():
        reference = timings.get("float")
        timing["speedup"] = reference and reference["median_us"] / timing["median_us"]
    return proof_facts(board, benchmark.proof) | {
        "timed_rows": benchmark.rows,
        "timings": timings,
        "too_large": benchmark.too_large,
        "push": benchmark.stream and asdict(benchmark.stream),
    }


def timing_lines(facts: dict[str, Any]) -> list[str]:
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
