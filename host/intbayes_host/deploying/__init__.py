"""What the commands do on a board: deploy, verify, time and run a model."""
