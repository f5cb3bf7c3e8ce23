"""What a model costs on a board, worked out from its table."""

from .model import Model


def coefficient_bytes(model: Model) -> int:
    """Return the RAM that the table and the projection take, which a budget limits."""
    board = model.on_board
    return 4 * (len(board._table) + len(board._projection or ()))


def worst_instructions(model: Model) -> int:
    board = model.on_board
    return 1000 + 10 * len(board._table) + 18 * len(board._projection or ())
