# mypy: disable-error-code="attr-defined"
# Leaves `model` loaded for the commands that follow.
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


# Gives the label's index once the readings are complete.
def fill(start: int, data: bytes) -> "int | None":
    values = array("f", data)
    end = start + len(values)
    readings[start:end] = values
    return model.labels.index(model.predict(readings)) if end == len(readings) else None


# Unlike the rest, this needs more heap than a program that only predicts.
def fingerprint_if_room() -> "tuple | None":
    try:
        from intbayes.check import fingerprint

        return fingerprint(model)
    except MemoryError:
        return None
