# All six axes of an MPU-6050 on an ESP32: SCL to GPIO 22, SDA to GPIO 21.
import struct
import time

from machine import I2C, Pin

AXES = ["ax", "ay", "az", "gx", "gy", "gz"]

ADDRESS = 0x68  # 0x69 if AD0 is high
i2c = I2C(0, scl=Pin(22), sda=Pin(21), freq=400_000)
i2c.writeto_mem(ADDRESS, 0x6B, b"\x01")  # PWR_MGMT_1: wake up, with the gyroscope's clock
i2c.writeto_mem(ADDRESS, 0x1A, b"\x03")  # CONFIG: filter out what is above 44 Hz
i2c.writeto_mem(ADDRESS, 0x1B, b"\x10")  # GYRO_CONFIG: +-1,000 degrees a second
i2c.writeto_mem(ADDRESS, 0x1C, b"\x10")  # ACCEL_CONFIG: +-8 g
time.sleep_ms(100)


def read() -> tuple:
    values = struct.unpack(">7h", i2c.readfrom_mem(ADDRESS, 0x3B, 14))  # from ACCEL_XOUT_H on
    return values[:3] + values[4:]  # the temperature lies between them
