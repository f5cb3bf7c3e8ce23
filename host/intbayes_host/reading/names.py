"""What the usual names of columns mean."""

import re
import unicodedata
from functools import lru_cache

_LABEL = re.compile(
    r"((true|target|class) )?(labels?|class(es)?|target|category|species|variety|gesture|activity"
    r"|diagnosis|outcome|klasse|classe|clase|etiqueta|kelas)( (name|id|label|code|index|no|num))?"
)
_MAYBE_LABEL = re.compile(r"y|type|kind|state|status|output|result|group|condition|occupancy")
_SENSOR = re.compile(
    r"(acc(el\w*)?|gyro?(scope)?|mag(net\w*)?|rotation|orientation|gravity|euler|quat\w*)( \w+)?"
)


def key(name: str) -> str:
    """Return the form in which two spellings of one name are equal."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@lru_cache(2**12)
def words(name: str) -> str:
    """Turn `timeStamp_ms` or `Time stamp (ms)` into `time stamp ms`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", spaced.casefold()))


def is_label_name(name: str) -> bool:
    return bool(_LABEL.fullmatch(words(name)))


def is_sensor_name(name: str) -> bool:
    return bool(_SENSOR.fullmatch(words(name)))


def may_be_label_name(name: str, header: list[str]) -> bool:
    """Whether the name is one that labels often have, but readings can have too."""
    is_axis = words(name) == "y" and any(words(other) in ("x", "z") for other in header)
    return bool(_MAYBE_LABEL.fullmatch(words(name))) and not is_axis
