"""Train Gaussian classifiers for the intbayes board package."""
