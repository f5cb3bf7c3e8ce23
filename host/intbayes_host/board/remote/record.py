# mypy: disable-error-code="attr-defined"
# Samples the user's sensor at a steady rate. recording.py is the other end.
import time

if False:
    from typing import Sequence

sensor: dict = {"__name__": "sensor"}  # the globals of the user's file


def sensor_readings() -> "Sequence[float | None]":
    values = sensor["read"]()
    if isinstance(values, (int, float, bool)):
        return (values,)
    if isinstance(values, (dict, str, bytes, bytearray)) or values is None:
        raise TypeError("read() must return numbers in a list, not a " + type(values).__name__)
    for value in values:
        if value is not None and not isinstance(value, (int, float, bool)):
            raise TypeError("read() gave a %s among its numbers" % type(value).__name__)
    return values


# Returns the number of readings in a sample, and their names if the file gives any.
def load_sensor(source: bytes) -> tuple:
    exec(source, sensor)
    if "read" not in sensor:
        raise NameError("the file must define a function read()")
    return len(sensor_readings()), [str(name) for name in sensor.get("AXES", ())]


# Prints each sample after its slot's number. Slots that are long overdue are skipped.
def record_sensor(mark: str, axes: int, period_us: int, slots: int, most_late: int) -> None:
    slot = 0
    due = time.ticks_us()
    while True:
        early = time.ticks_diff(due, time.ticks_us())
        if early > 0:
            time.sleep_us(early)
        elif -early > most_late * period_us:
            slot += -early // period_us
            due = time.ticks_add(due, -early // period_us * period_us)
        if slot >= slots:
            return
        values = sensor_readings()
        if len(values) != axes:
            raise ValueError("read() gave %d readings, but %d before" % (len(values), axes))
        print(mark, slot, *values)
        slot += 1
        due = time.ticks_add(due, period_us)
