"""Raw samples as rows of features, one for each window."""

from .cutting import window_rows, windowed

__all__ = ["window_rows", "windowed"]
