"""What the commands do on a board: deploy, verify, time and run a model."""

from pathlib import Path

REMOTE = Path(__file__).with_name("remote")  # scripts that run on the board
