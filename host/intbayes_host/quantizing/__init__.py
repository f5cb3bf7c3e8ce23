"""From a float model to the board's integers."""
