"""The most instructions that the scoring kernel can take. docs/performance.md has the formula."""

# For the call, each lane, each row of a pass and each term of a pass, as mpy-cross 1.29 emits them.
COSTS = {
    "xtensa": (40, 33, 18, 20),
    "xtensawin": (200, 135, 100, 71),
    "rv32imc": (200, 140, 100, 70),
    "armv6m": (200, 150, 110, 77),
}


def most_passes(features: int) -> int:
    """A difference is below 2**30 counts, and each pass after the second drops two of its bits."""
    return 11 if features <= 60 else 12 if features <= 1000 else 13


def most_instructions(architecture: str, lanes: int, rows: int, terms: int, passes: int) -> int:
    """`terms` is the sum over all rows."""
    call, lane, row, term = COSTS[architecture]
    return call + lane * lanes + passes * (row * (rows + 1) + term * terms)
