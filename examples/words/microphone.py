# An INMP441 on an ESP32: SCK to GPIO 32, WS to GPIO 25, SD to GPIO 33, and L/R to ground.
import time

from machine import I2S, Pin

RATE = 16_000
BITS = 16  # the highest of its 24; its own noise is about one such count

i2s = I2S(
    0,
    sck=Pin(32),
    ws=Pin(25),
    sd=Pin(33),
    mode=I2S.RX,
    bits=BITS,
    format=I2S.MONO,  # the left channel
    rate=RATE,
    ibuf=16_384,  # an ESP32 keeps 8 bytes for each sample, so this is 128 ms
)
time.sleep_ms(300)  # it starts after 2**18 cycles of SCK, which runs at 64 * RATE


def read(buffer: bytearray) -> int:
    return i2s.readinto(buffer)
