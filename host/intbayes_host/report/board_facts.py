"""A board, and what was proved and timed on it, as plain facts."""

from typing import TypedDict

from ..board import Board
from ..deploying.bench import Benchmark, Timing
from ..deploying.streams import StreamTiming
from ..deploying.verify import Proof


class BoardFacts(TypedDict):
    port: str
    board: str
    simulated: bool
    micropython: str
    clock_hz: int | None
    kernel: str
    kernel_reason: str


class ProofFacts(BoardFacts):
    heap_bytes: int
    verified_samples: int
    verified_scores: bool


class TimingFacts(TypedDict):
    name: str
    median_us: float
    worst_us: float
    allocated_bytes: int
    agreement: float
    speedup: float | None  # against the float form, if the board had room for that


class PushFacts(TypedDict):
    median: float
    worst: float
    mean: float
    heap_kept: int
    heap_per_hop: int


class BenchFacts(ProofFacts):
    timed_rows: int
    timings: dict[str, TimingFacts]
    too_large: list[str]
    push: PushFacts | None


def board_facts(board: Board, kernel: str, kernel_reason: str) -> BoardFacts:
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


def proof_facts(board: Board, proof: Proof) -> ProofFacts:
    facts = board_facts(board, proof.kernel, proof.kernel_reason)
    return {
        **facts,
        "heap_bytes": proof.heap_bytes,
        "verified_samples": proof.samples,
        "verified_scores": proof.scores,
    }


def bench_facts(board: Board, benchmark: Benchmark) -> BenchFacts:
    reference = benchmark.timings.get("float")
    return {
        **proof_facts(board, benchmark.proof),
        "timed_rows": benchmark.rows,
        "timings": {key: _timing(timing, reference) for key, timing in benchmark.timings.items()},
        "too_large": benchmark.too_large,
        "push": _push(benchmark.stream) if benchmark.stream else None,
    }


def _timing(timing: Timing, reference: Timing | None) -> TimingFacts:
    return {
        "name": timing.name,
        "median_us": timing.median_us,
        "worst_us": timing.worst_us,
        "allocated_bytes": timing.allocated_bytes,
        "agreement": timing.agreement,
        "speedup": reference.median_us / timing.median_us if reference else None,
    }


def _push(timing: StreamTiming) -> PushFacts:
    return {
        "median": timing.median,
        "worst": timing.worst,
        "mean": timing.mean,
        "heap_kept": timing.heap_kept,
        "heap_per_hop": timing.heap_per_hop,
    }
