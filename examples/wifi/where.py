"""Prints the room that the board is in, after every scan."""

from scanner import scan

import intbayes

model = intbayes.load("model.ib")
while True:
    print(model.classify(scan()) or "somewhere else")
