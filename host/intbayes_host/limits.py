"""The largest input that the tool accepts."""

MAX_FEATURES = 2_000
MAX_CLASSES = 1_000
MAX_FILE_BYTES = 2 * 2**30
