# Prints each word once. docs/words.md leads here.
import microphone

import intbayes

model = intbayes.load("model.ib")
stream = model.stream()
block = bytearray(2048)
while True:
    microphone.read(block)
    stream.push_block(block, "little", print, microphone.BITS)
