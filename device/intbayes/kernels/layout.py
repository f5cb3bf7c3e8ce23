"""The name of every word in every record. docs/format.md and docs/arithmetic.md explain them.

Only constants stand here. The build writes their values into the code that uses them, so a board
never loads this module.
"""

# The file: a header, sections, and the start of their SHA-256.
MAGIC = b"IBAY"
FORMAT_VERSION = 1
FILE_HEADER = "<4sHBBI"  # magic, version, kind, coarseness, threshold
FILE_HEADER_SIZE = 12
SECTION_HEADER = "<4sI"  # tag, size
SECTION_HEADER_SIZE = 8
DIGEST_SIZE = 8
KINDS = ("nb", "mixture", "lda", "qda")  # by number; the number after them means "see TAG_KIND"
MAX_COARSENESS = 7
MAX_THRESHOLD = 0xFFFFFFFF
SPARE_SUFFIX = ".saving"  # of the copy that `save` writes first
TAG_KIND = b"KIND"
TAG_LABELS = b"LABL"
TAG_FEATURES = b"FEAT"
TAG_TABLE = b"TABL"
TAG_OFFSETS = b"OFFS"
TAG_PROJECTION = b"PROJ"
TAG_WINDOW = b"WNDW"
TAG_STATISTICS = b"STAT"

MAX_FEATURES = 2000
MAX_LABELS = 1000

# Two numbers that share a word: `high << HALF | low`.
HALF = 16
LOW_HALF = 0xFFFF
MAX_WORD = 0x3FFFFFFF  # the largest small int on a board, and so the largest word and score

# The table: this header, a word for each lane, the ranked rows, and at most one watched row.
TABLE_WIDTH = 0  # the number of features
TABLE_ROWS = 1  # where the lanes end and the rows begin
TABLE_WATCHED = 2  # where the ranked rows end
TABLE_LANES_END = 3  # TABLE_ROWS plus the number of projected lanes
TABLE_SCORES_END = 4  # TABLE_LANES_END plus the number of ranked rows
TABLE_GUESS = 5  # a score that most winners beat
FIRST_LANE = 6  # a lane is known by the index of its word
RETIRED = -1  # in RAM, the width of a table that learning has outdated

# A lane's word is `POINT_BIAS - point << HALF | position`. Its value is in counts, plus BIAS.
POINT_BIAS = 128
LOWEST_POINT = -98  # at which infinity still clamps
HIGHEST_POINT = 126  # at which a denormal is still under one count
BIAS = 1 << 29
CLAMP = BIAS - 1
OFFSET_SHIFT = 26  # offsets are in units of 2**26 counts
LANES_LIMIT = 2048
MAX_LANES = LANES_LIMIT - FIRST_LANE

# A row.
ROW_CONSTANT = 0  # K, in Q10.20
ROW_SHAPE = 1  # label << HALF | the number of terms
ROW_TERMS = 2  # the first of them

# A term.
TERM_RULE = 0  # multiplier << HALF | lane << LANE_SHIFT | shift
TERM_MEAN = 1  # in counts, plus BIAS
TERM_SIZE = 2
LANE_SHIFT = 5
LANE_MASK = LANES_LIMIT - 1
SHIFT_MASK = 31
MULTIPLIER_BITS = 14  # a multiplier is from 2**13 to 2**14 - 1, or 0 in a term that adds nothing
NULL_RULE = FIRST_LANE << LANE_SHIFT | SHIFT_MASK

# The projection: this header, then an output for each lane that it fills.
PROJECTION_LANE = 0  # the first lane to fill
PROJECTION_COUNT = 1
PROJECTION_OUTPUTS = 2
OUTPUT_SOURCES = 0  # first source lane << HALF | their number
OUTPUT_START = 1  # the sum before any source is added
OUTPUT_WEIGHTS = 2  # one for each source, in Q0.29 plus BIAS

# Probabilities.
CERTAIN = 32768
MARGIN = 23 << 20  # in Q.20: a row further behind the best is under 1 in 2**16

# The statistics section: flags, a precision for each feature, the labels, then their cells.
LEARNED = 1  # a board has learned something
FIXED_PRIORS = 2  # priors do not follow the numbers of rows
OWN_THRESHOLD = 4  # the board sets the threshold of `classify`
LEAST_PRECISION = 10
MOST_PRECISION = 46  # float64's bits, and some
SAVED_LABEL = "<II"  # rows, prior
SAVED_LABEL_SIZE = 8
SAVED_CELL = "<IqhIh"  # count, then the mean and the variance, each a mantissa and an exponent
SAVED_CELL_SIZE = 20

# The window section: this header, then a scale for each axis.
RECIPE_HEADER = "<BBHH"  # version, axes, length, hop
RECIPE_HEADER_SIZE = 6
RECIPE_AXIS = "<bi"  # binary point, centre in counts
RECIPE_AXIS_SIZE = 5
MAX_AXES = 64
MIN_LENGTH = 4
MAX_LENGTH = 4096
# Each axis's features, by version of the recipe from 1. recipe1.py computes the first, and so on.
RECIPES = (("mean", "crossings", "deviation", "range", "roughness"),)
