"""The float model, and the statistics from which the kinds fit it."""
