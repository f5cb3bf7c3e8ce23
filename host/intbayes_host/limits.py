"""The largest input that the tool accepts."""

from intbayes.kernels import layout

MAX_FEATURES = layout.MAX_FEATURES
MAX_COLUMNS = MAX_FEATURES + 100  # room for the label and for columns that are left out
MAX_CLASSES = layout.MAX_LABELS
MAX_FILE_BYTES = 2 * 2**30
MAX_TERMS = 2**18  # classes times features: a table of 2 MiB
MAX_READING = 1e38  # a board's floats end at 3.4e38
MAX_LINE_CHARACTERS = 2**20
MAX_JSON_CHARACTERS = 2**27  # of one document, which is parsed whole
MAX_NESTING = 8
