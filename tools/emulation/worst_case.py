"""The most instructions that the machine code of `predict` can take: see docs/performance.md."""

# For the call, each lane, each row of a pass and each term of a pass: the slowest path
# through each in the shipped code.
COSTS = {
    "xtensa": (150, 46, 34, 21),
    "xtensawin": (120, 48, 35, 21),
    "rv32imc": (180, 42, 36, 23),
    "armv6m": (230, 61, 64, 29),
}


def most_passes(features: int) -> int:
    """A difference is below 2**30 counts, and each pass after the second drops two of its bits."""
    return 11 if features <= 60 else 12 if features <= 1000 else 13


def most_instructions(architecture: str, lanes: int, rows: int, terms: int, passes: int) -> int:
    """`terms` is the sum over all rows."""
    call, lane, row, term = COSTS[architecture]
    return call + lane * lanes + passes * (row * (rows + 1) + term * terms)
