# Prints what the board is doing, each time a window completes. docs/motion.md leads here.
import time

import sensor

import intbayes

RATE = 100  # Hz, as recorded

model = intbayes.load("model.ib")
stream = model.stream()
due = time.ticks_us()
while True:
    label = stream.push(sensor.read())
    if label is not None:
        familiar = model.classify(stream.features) is not None
        print(label if familiar else f"{label}?")
    due = time.ticks_add(due, 1_000_000 // RATE)
    time.sleep_us(max(0, time.ticks_diff(due, time.ticks_us())))
