"""Scripts that `Board.define` sends to a board. The host never imports them."""
