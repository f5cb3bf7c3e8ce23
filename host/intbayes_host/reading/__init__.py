"""The one reader of data files, for training, predicting and benchmarking."""

from .table import Table, read_readings, read_table

__all__ = ["Table", "read_readings", "read_table"]
