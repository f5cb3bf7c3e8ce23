"""Models whose features describe a window of raw samples."""

from .on_board import StreamTiming, check_samples, time_stream, verify_stream
from .recipe import Window, recipe_of
from .rows import window_rows, windowed

__all__ = [
    "StreamTiming",
    "Window",
    "check_samples",
    "recipe_of",
    "time_stream",
    "verify_stream",
    "window_rows",
    "windowed",
]
