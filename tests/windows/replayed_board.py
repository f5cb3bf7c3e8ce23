"""Stand-ins for a simulated board's `time` and `machine`, so that it replays a sensor at once."""

# A clock that moves only when the program sleeps. It starts just before it wraps.
_TIME = """
now = 2**30 - 50_000
def sleep_us(us):
    global now
    now += us
def sleep_ms(ms):
    sleep_us(1000 * ms)
def ticks_us():
    return now % 2**30
def ticks_add(ticks, delta):
    return (ticks + delta) % 2**30
def ticks_diff(a, b):
    return (a - b + 2**29) % 2**30 - 2**29
"""

# An MPU-6050 that gives zeros until it is woken, and ends the program when its samples run out.
_MACHINE = """
def Pin(number):
    return number
class I2C:
    def __init__(self, bus, scl, sda, freq):
        self.samples, self.awake = open("/replay.bin", "rb"), False
    def writeto_mem(self, address, register, data):
        if (address, register) == (0x68, 0x6B):
            self.awake = not data[0] & 0x40
    def readfrom_mem(self, address, register, size):
        assert (address, register, size) == (0x68, 0x3B, 6)
        data = self.samples.read(6)
        if not data:
            raise SystemExit
        return data if self.awake else bytes(6)
"""


def fit_stand_ins(flash):
    (flash / "time.py").write_text(_TIME)
    (flash / "machine.py").write_text(_MACHINE)


def replay(flash, samples):
    (flash / "replay.bin").write_bytes(samples.astype(">i2").tobytes())
