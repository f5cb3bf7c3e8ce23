# Like live.py, but the MPU-6050 keeps the pace and holds the samples while the board is busy.
from sensor import ADDRESS, i2c

import intbayes

FIFO_SIZE = 1024  # bytes


def restart() -> None:
    i2c.writeto_mem(ADDRESS, 0x6A, b"\x04")  # USER_CTRL: stop the FIFO, and empty it
    i2c.writeto_mem(ADDRESS, 0x6A, b"\x40")  # USER_CTRL: start it
    stream.reset()


stream = intbayes.load("model.ib").stream()
i2c.writeto_mem(ADDRESS, 0x19, b"\x09")  # SMPLRT_DIV: 1 kHz / (1 + 9), given sensor.py's filter
i2c.writeto_mem(ADDRESS, 0x23, b"\x08")  # FIFO_EN: the accelerometer's three axes
restart()
block = bytearray(6 * 20)
while True:
    waiting = int.from_bytes(i2c.readfrom_mem(ADDRESS, 0x72, 2), "big")  # FIFO_COUNT
    if waiting >= FIFO_SIZE:  # it overflowed, so its axes are out of step
        restart()
    elif waiting >= len(block):
        i2c.readfrom_mem_into(ADDRESS, 0x74, block)  # FIFO_R_W
        stream.push_block(block, "big", print)
