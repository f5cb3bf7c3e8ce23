"""Scripts that `Board.define` sends to a board."""
