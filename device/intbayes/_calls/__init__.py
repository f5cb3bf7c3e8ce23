"""What a model needs for more than `predict`. Each part loads when it is first used."""
