"""The name of every word in every record. docs/format.md and docs/arithmetic.md explain them.

Only constants stand here. The build writes their values into the code that uses them, so a board
never loads this module.
"""

# The file: a header, sections, and the start of their SHA-256.
MAGIC = b"IBAY"
FORMAT_VERSION = 1  # of a file that needs nothing newer
NEWEST_VERSION = 2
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
TAG_RATE = b"RATE"
TAG_COLUMNS = b"COLS"
TAG_STATISTICS = b"STAT"
TAG_MEANS = b"MEAN"
TAG_ROOM = b"ROOM"
# From version 2, a model that leaves readings out or fills them in has these for TAG_FEATURES.
NAMES_VERSION = 2
TAG_NAMES = b"NAME"
TAG_USED = b"USED"
TAG_FILLS = b"FILL"
LOADED_TAGS = (
    TAG_KIND, TAG_LABELS, TAG_FEATURES, TAG_TABLE, TAG_OFFSETS, TAG_PROJECTION, TAG_WINDOW, TAG_RATE
)  # fmt: skip

NAME_STRIDE = 157  # in a table of packed names: numbered names have neighbouring hashes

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
HEADROOM = 8  # a lane reaches 2**8 deviations past the mean of every term that reads it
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

# The means section, from which LDA learns: this header, then the rows behind each ranked row.
MEANS_HEADER = "<II"  # flags, and in Q.16 what the threshold is multiplied by at the first `learn`
MEANS_HEADER_SIZE = 8
RATIO_BITS = 16
# The room section is a word for the size of a table in words, that table, and its projection.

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

# The work area of one call: this header, the lanes' values, then two words for each ranked row.
WORK_READER = 0  # bytecode keeps its tools for taking floats apart here
WORK_GAPS = 1  # the lanes without a value; after `leave_out`, the features
WORK_LEVEL = 2  # the scores are divided by 4**level
WORK_BOUND = 3  # the winner's score plus the margin
WORK_LABEL = 4  # the winner's
WORK_SQUARES = 5  # the winner's score less its constant
RANK_SCORE = 0  # exact for rows within the margin of the best
RANK_CONSTANT = 1  # stands in for ROW_CONSTANT when readings are missing
RANK_SIZE = 2
WATCH_RANK = WORK_LEVEL  # the watched row borrows two words that are stored only after it
MISSING = -1  # in place of a lane's value
MISFIT = -2  # the same, for a reading that does not fit its cell

# A contest: the rows for the scoring step to rank.
CONTEST_FIRST = 0  # they are table[first:end]
CONTEST_END = 1
CONTEST_RANKS = 2  # where their words begin in the work area
CONTEST_MARGIN = 3  # rows within this of the best are scored to the end
CONTEST_GUESS = 4  # the first pass's bound: below 2**29, or else MAX_WORD

# One label's statistics: a table's header and lanes, with a cell for each feature in place of rows.
CELLS_LIMIT = 2  # the count at which a cell takes no more
CELL_COUNT = 0
CELL_SUM = 1  # of u, the lane's count plus CELL_BIAS: two pieces, lowest first
CELL_SQUARES = 3  # the sum of u * u: three pieces
CELL_SIZE = 6
CELL_BIAS = 1 << 27
PIECE_BITS = 28
PIECE_MASK = (1 << PIECE_BITS) - 1
MAX_COUNT = 1 << 26  # with u * u averaging below 2**59, every piece stays a small int
LARGEST_EXPONENT = 127  # readings to learn are below 2**127
FRACTION = 32  # a cell's moments have this many bits below a count
FINEST = HIGHEST_POINT + FRACTION

# A stream's state: this header, each axis's centre, then a ring of interleaved lane values.
STATE_AXES = 0
STATE_LENGTH = 1  # of a window, in samples
STATE_HOP = 2
STATE_RING = 3  # where the ring begins
STATE_END = 4
STATE_OLDEST = 5  # where the next sample goes
STATE_DUE = 6  # samples still to come before the next window is complete
STATE_CENTRES = 7  # in counts, plus BIAS

# Version 2 of the window section: this header, the bands' edges in bins, then the axes' scales.
FRAMED = 2
# version, axes, length, hop; frame size, step; segments, statistics, bands, trigger;
# then in frames the shortest and longest span, the wait and the ring; quiet level, background
FRAMED_HEADER = "<BBIIHHBBBBHHHHHh"
FRAMED_HEADER_SIZE = 30
FRAMED_TRIGGER = 17  # where that byte is
MAX_FRAMED_LENGTH = 1 << 19
MIN_FRAME = 2  # samples: a power of two
MAX_FRAME = 1024
MIN_BANDS_FRAME = 16
MAX_SPAN = 1024  # frames
MAX_RING = 2048
MAX_SEGMENTS = 32
MAX_BANDS = 128
SAMPLE_LIMIT = (1 << 19) - 1  # counts from the centre
LOG_BITS = 8  # levels and bands are log2 in Q.8
TURN_BITS = 10  # cosines are in Q1.10
FFT_ROOM = 3 << 18  # for the sum of a frame's magnitudes, which bounds every value in its FFT
POWER_BITS = 10  # of a band's largest value, when it is squared
EACH_WINDOW = 0  # the triggers
AFTER_PAUSE = 1
BEST_MATCH = 2
ABOVE_QUIET = 1 << LOG_BITS  # 6 dB: a frame that is so far above the quiet level is active,
BELOW_PEAK = 5 << LOG_BITS  # unless it is 30 dB below the event's loudest
FAR_BITS = 22  # no event has a sum of z squared of 2**22 in Q.10
LABEL_BITS = 10
FARTHEST = MAX_WORD >> LABEL_BITS  # the largest distance that shares a word with a label

# A frame's row: this header, each axis's statistics, then each axis's bands.
FRAME_LEVEL = 0  # log2 of 1 + the sum of the axes' deviations
FRAME_STATISTICS = 1
STATISTIC_MEAN = 0
STATISTIC_DEVIATION = 1
STATISTICS_SIZE = 2

# A framed stream's state. First come the words that a restart sets, then what it sets them to.
RUN_DUE = 0  # samples until the next frame is complete
RUN_PHASE = 1  # frames after that one until a hop is
RUN_SEEN = 2  # frames in the ring
RUN_QUIET = 3  # the level between events
RUN_AGE = 4  # frames since the event began, or since its best match; 0 without one
RUN_BEST = 5  # its peak level, or that match's distance
RUN_COUNT = 6  # the frames of that match
RUN_REST = 7  # frames of pause so far, or frames that belong to no event yet
RUN_TURN = 8  # which length to try next
RUN_SIZE = 9
FRAMES_AXES = 18
FRAMES_SIZE = 19  # samples in a frame
FRAMES_BITS = 20  # log2 of that
FRAMES_AT = 21  # where the next sample goes
FRAMES_WIDTH = 22  # of a row
FRAMES_NEWEST = 23  # where that row begins
FRAMES_END = 24  # of the ring of rows
FRAMES_FIRST_COLUMN = 25  # that is a feature
FRAMES_SEGMENTS = 26
FRAMES_BANDS = 27
FRAMES_STEP = 28  # samples between frames
FRAMES_SHORT_STEP = 29  # the first of each hop, which makes up the difference
FRAMES_CYCLE = 30  # frames in a hop
FRAMES_SHORTEST = 31
FRAMES_LONGEST = 32
FRAMES_WAIT = 33
FRAMES_RING = 34
FRAMES_BACKGROUND = 35  # a label's index, or -1
FRAMES_PER_AXIS = 36  # where these begin:
AXIS_CENTRE = 0  # in counts
AXIS_POINT = 1
AXIS_SPREAD = 2  # the newest frame's sum of distances from its mean
AXIS_MEAN = 3
AXIS_SIZE = 4
