"""Talking to a board: connecting, running code, and installing files safely."""

from .errors import BoardError
from .facts import Facts
from .installer import Drafts, install, scratch_files
from .link import Board, connect
from .package import package_files
from .plan import Plan, has_frozen_package, plan_install

__all__ = [
    "Board",
    "BoardError",
    "Drafts",
    "Facts",
    "Plan",
    "connect",
    "has_frozen_package",
    "install",
    "package_files",
    "plan_install",
    "scratch_files",
]
