# Teach a TCS34725 colour sensor with a button. What it learns survives a reset.
#
# Hold something to the sensor, press the button, and move it about a little for three seconds.
# An unknown colour gets a new name, and a known one is learned better.
#
#   mpremote run examples/teach_colours.py
from struct import unpack
from time import sleep_ms  # type: ignore[attr-defined]

from machine import Pin, SoftI2C

import intbayes

PATH = "colours.ib"
SENSOR = 0x29

bus = SoftI2C(scl=Pin(5), sda=Pin(4))
button = Pin(0, Pin.IN, Pin.PULL_UP)  # FLASH or BOOT on most boards


def read_colour() -> tuple:
    sleep_ms(105)
    return unpack("<3H", bus.readfrom_mem(SENSOR, 0xB6, 6))  # red, green, blue


def main() -> None:
    bus.writeto_mem(SENSOR, 0x81, b"\xd6")  # 101 ms for each reading
    bus.writeto_mem(SENSOR, 0x80, b"\x03")  # on
    try:
        model = intbayes.load(PATH)
    except OSError:  # the first run
        model = intbayes.new(["red", "green", "blue"])
    shown = ""
    while True:
        rgb = read_colour()
        label = model.classify(rgb) if model.labels else None
        if not button.value():
            label = label or "colour %d" % (len(model.labels) + 1)
            for _ in range(30):
                model.learn(read_colour(), label)
            model.save(PATH)
            print("learned", label)
        elif label != shown:
            print("seeing", label or "nothing known")
        shown = label


main()
