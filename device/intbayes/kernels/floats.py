"""What this Python's floats are."""

import sys

DOUBLES = int(float(0x1000001)) & 1
# An ESP8266 float lacks its two lowest bits, and what fills them depends on the firmware.
STORED_BITS = 0xFFFF - 3 * (sys.platform == "esp8266")
