"""From labelled rows to a model file: choosing a form, calibrating it and scoring it."""

from .run import TEST_SHARE, Training, build, train
from .settings import Settings

__all__ = ["TEST_SHARE", "Settings", "Training", "build", "train"]
