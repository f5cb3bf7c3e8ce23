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

# An MPU-6050 that gives zeros until it is woken, and an I2S microphone that keeps its own pace.
# Each ends the program when its samples run out.
_MACHINE = """
import time
def Pin(number):
    return number
class I2C:
    def __init__(self, bus, scl, sda, freq):
        self.samples, self.registers = open("/replay.bin", "rb"), {0x6B: 0x40}
    def writeto_mem(self, address, register, data):
        assert address == 0x68
        self.registers[register] = data[0]
    def readfrom_mem(self, address, register, size):
        if register == 0x72:  # the FIFO holds three axes at 100 Hz, or the test fails
            wanted = {0x19: 9, 0x1A: 3, 0x23: 0x08, 0x6A: 0x40}
            assert all(self.registers.get(at) == value for at, value in wanted.items())
            return (120).to_bytes(2, "big")
        assert (address, register, size) in ((0x68, 0x3B, 6), (0x68, 0x3B, 14))
        data = self.read(6)
        return data + bytes(2) + self.read(6) if size == 14 else data
    def readfrom_mem_into(self, address, register, buffer):
        assert (address, register) == (0x68, 0x74)
        buffer[:] = self.read(len(buffer))
    def read(self, size):
        data = self.samples.read(size)
        if len(data) < size:
            raise SystemExit
        return bytes(size) if self.registers[0x6B] & 0x40 else data
class I2S:
    RX, MONO = "rx", "mono"
    def __init__(self, bus, *, sck, ws, sd, mode, bits, format, rate, ibuf):
        assert (mode, format) == ("rx", "mono") and bits in (16, 32)
        self.samples, self.pace = open("/replay.bin", "rb"), rate * bits // 8
    def readinto(self, buffer):
        if self.samples.readinto(buffer) < len(buffer):
            raise SystemExit
        time.sleep_us(len(buffer) * 1_000_000 // self.pace)
        return len(buffer)
"""


def fit_stand_ins(flash):
    (flash / "time.py").write_text(_TIME)
    (flash / "machine.py").write_text(_MACHINE)


def replay(flash, samples, form=">i2"):
    (flash / "replay.bin").write_bytes(samples.astype(form).tobytes())
