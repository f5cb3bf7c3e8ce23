# mypy: disable-error-code="attr-defined"
# Records from a sensor whose read() fills a buffer at its own pace. blocks.py is the other end.
import binascii
import gc
import time

sensor: dict = {"__name__": "sensor"}  # the globals of the user's file


# Returns the bits of a reading, their byte order, and the axes' names if the file gives any.
def load_block_sensor(source: bytes) -> tuple:
    exec(source, sensor)
    if "read" not in sensor:
        raise NameError("the file must define a function read(buffer)")
    names = [str(name) for name in sensor.get("AXES", ())]
    return str(sensor.get("BITS", 16)), str(sensor.get("BYTEORDER", "little")), names


def fill_block(block: bytearray) -> None:
    count = sensor["read"](block)
    done = len(block) if count is None else count
    while done < len(block):
        if not count:
            raise OSError("read(buffer) gave no bytes")
        count = sensor["read"](memoryview(block)[done:])
        done += count


def send_block(mark: str, number: int, block: bytearray) -> None:
    print(mark, number, sum(block), binascii.b2a_base64(block).decode().strip())


# Prints each block, at once or after the last, and then how many microseconds they took. If they
# do not fit the heap, it prints only how many would.
def record_blocks(mark: str, size: int, count: int, block_us: int, at_once: bool) -> None:
    gc.collect()
    blocks = [bytearray(size)]
    try:
        reserve = bytearray(8 * size)  # for sending
        while len(blocks) < count and not at_once:
            blocks.append(bytearray(size))
        del reserve
    except MemoryError:
        fitting = len(blocks)
        blocks.clear()
        gc.collect()
        print(mark, "room", fitting)
        return
    for _ in range(64):  # what the sensor kept from before comes without a wait
        start = time.ticks_us()
        fill_block(blocks[0])
        if time.ticks_diff(time.ticks_us(), start) > block_us // 2:
            break
    elapsed, last = 0, time.ticks_us()
    for number in range(count):
        fill_block(blocks[0 if at_once else number])
        now = time.ticks_us()
        elapsed, last = elapsed + time.ticks_diff(now, last), now
        if at_once:
            send_block(mark, number, blocks[0])
    for number in range(0 if at_once else count):
        send_block(mark, number, blocks[number])
    print(mark, "time", elapsed)
