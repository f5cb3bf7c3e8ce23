"""A typed view of each section of one model file."""

import json
import struct
from functools import cached_property

import numpy as np

import intbayes
from intbayes.kernels import layout

from ..errors import InputError
from . import board_code
from .data_sections import Columns, rate_from_bytes
from .inputs_section import Inputs
from .means_section import Means
from .projection_section import ProjectionSection
from .statistics_section import Statistics
from .table_section import Table
from .window_section import Window


class Sections:
    """`on_board` is the same file as the board's loader read it, so its indices are sound."""

    def __init__(self, data: bytes, on_board: intbayes.Model) -> None:
        self._on_board = on_board
        self._contents = board_code.read_sections(data)
        self.kind: str = on_board.kind
        self.width = len(on_board.features)
        self.label_count = len(on_board.labels)
        self.coarseness: int
        *_, self.coarseness, _threshold = struct.unpack_from(layout.FILE_HEADER, data)

    def size(self, tag: bytes) -> int:
        """Return a section's size in bytes, or 0 if the file has none."""
        return len(self._contents.get(tag, b""))

    @cached_property
    def table(self) -> Table:
        offsets = self._contents.get(layout.TAG_OFFSETS)
        return Table(self._contents[layout.TAG_TABLE], json.loads(offsets) if offsets else None)

    @cached_property
    def inputs(self) -> Inputs:
        if layout.TAG_NAMES in self._contents:
            board_code.check_inputs(self._on_board)
        used = np.unique(self.table.lanes.positions)
        return Inputs.from_section(self.width, used, self._contents.get(layout.TAG_FILLS))

    @cached_property
    def columns(self) -> Columns | None:
        data = self._contents.get(layout.TAG_COLUMNS)
        width = len(self.window.axes) if self.window else self.width
        return Columns.from_bytes(data, width) if data else None

    @cached_property
    def rate(self) -> float | None:
        data = self._contents.get(layout.TAG_RATE)
        return rate_from_bytes(data) if data else None

    @cached_property
    def projection(self) -> ProjectionSection | None:
        data = self._contents.get(layout.TAG_PROJECTION)
        return ProjectionSection.from_bytes(data) if data else None

    @cached_property
    def window(self) -> Window | None:
        data = self._contents.get(layout.TAG_WINDOW)
        if not data:
            return None
        try:
            board_code.check_window(self._on_board)
        except ValueError as error:
            raise InputError(f"Cannot use the model: {error}.") from error
        return Window.from_bytes(data, self._on_board.features)

    @cached_property
    def means(self) -> Means | None:
        data = self._contents.get(layout.TAG_MEANS)
        return None if data is None else Means.from_bytes(data, len(self.table.rows))

    @cached_property
    def statistics(self) -> Statistics | None:
        data = self._contents.get(layout.TAG_STATISTICS)
        if data is None:
            return None
        width = len(self.inputs.used)
        board_code.check_statistics(self._on_board, data, width)
        return Statistics.from_bytes(data, width, self.label_count)
