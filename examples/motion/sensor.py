# An MPU-6050 accelerometer on an ESP32: SCL to GPIO 22, SDA to GPIO 21.
import struct
import time

from machine import I2C, Pin

AXES = ["x", "y", "z"]

ADDRESS = 0x68  # 0x69 if AD0 is high
i2c = I2C(0, scl=Pin(22), sda=Pin(21), freq=400_000)
i2c.writeto_mem(ADDRESS, 0x6B, b"\x01")  # PWR_MGMT_1: wake up
i2c.writeto_mem(ADDRESS, 0x1A, b"\x03")  # CONFIG: filter out what is above 44 Hz
i2c.writeto_mem(ADDRESS, 0x1C, b"\x08")  # ACCEL_CONFIG: +-4 g
time.sleep_ms(100)


def read() -> tuple:
    return struct.unpack(">3h", i2c.readfrom_mem(ADDRESS, 0x3B, 6))  # from ACCEL_XOUT_H on
