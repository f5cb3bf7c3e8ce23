# Describes one take of a cycle of float32 samples. It is apart from stream.py because an ESP8266
# has little heap beside a stream of events. streams.py is the other end.
import struct

import intbayes


def stream_take(path: str, data: bytes, count: int) -> list:
    model = intbayes.load(path)
    stream = model.stream()
    form, size = "<%df" % stream.axes, 4 * stream.axes  # an ESP8266 has no room for them all
    for at in range(count):
        stream.push(struct.unpack_from(form, data, at * size % len(data)))
    return list(stream.take())
