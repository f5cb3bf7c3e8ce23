"""From a float model to the board's integers, and the board's arithmetic on NumPy arrays."""
