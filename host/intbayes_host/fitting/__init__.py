"""From labelled rows to a float model."""
