"""The step for lanes whose readings lie too far from zero to fit without an offset."""

from .objects import read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Plan, Words


def apply_offsets(plan: "Plan", work: "Words", offsets: "Words", x: object) -> None:
    """Convert the readings again, as `run` has clamped those."""
    read(plan, work, x, offsets)
