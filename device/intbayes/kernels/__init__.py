"""What the calls compute, in the subset of Python that tools/compiler turns into machine code."""
