# mypy: disable-error-code="attr-defined"
# Leaves `model` loaded for the commands that follow.
import binascii
import gc
from array import array

if False:
    from intbayes import Model

    model: Model
    readings: "array[float]"


def load_and_measure(path: str, width: int) -> tuple:
    global model, readings
    gc.collect()
    before = gc.mem_alloc()
    import intbayes

    model = intbayes.load(path)
    gc.collect()
    used = gc.mem_alloc() - before
    readings = array("f", range(width))
    return model.kernel, model.kernel_reason, used


def fill(start: int, text: bytes) -> None:
    values = array("f", binascii.a2b_base64(text))
    readings[start : start + len(values)] = values


def label_index() -> int:
    return model.labels.index(model.predict(readings))


# Unlike the rest, this needs more heap than a program that only predicts.
def fingerprint_if_room() -> "tuple | None":
    try:
        from intbayes.check import fingerprint

        return fingerprint(model)
    except MemoryError:
        return None
