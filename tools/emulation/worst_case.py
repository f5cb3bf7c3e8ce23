"""The most instructions that the machine code of `predict` can take. docs/performance.md has the formula."""

# For the call, each lane, each row of a pass and each term of a pass: the slowest path
# through each in the shipped code.
COSTS = {
    "xtensa": (150, 46, 28, 19),
    "xtensawin": (120, 48, 29, 19),
    "rv32imc": (180, 40, 30, 21),
    "armv6m": (230, 61, 58, 26),
}


def most_passes(features: int) -> int:
    """A difference is below 2**30 counts, and each pass after the second drops two of its bits."""
    return 11 if features <= 60 else 12 if features <= 1000 else 13


def most_instructions(architecture: str, lanes: int, rows: int, terms: int, passes: int) -> int:
    """`terms` is the sum over all rows."""
    call, lane, row, term = COSTS[architecture]
    return call + lane * lanes + passes * (row * (rows + 1) + term * terms)
