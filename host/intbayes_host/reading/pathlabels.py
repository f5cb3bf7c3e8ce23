"""Class names from the names of files and folders."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from ..errors import InputError
from .names import is_label_name, is_sensor_name, key
from .notes import listing
from .sources import STDIN, without_suffix

_FILLER = (
    r"take|trial|run|rep|rec|recording|sample|samples|session|part|batch|day|subject|user|copy"
    r"|data|dataset|datalog|log|raw|file|capture|readings|export|output|final|new|v"
    r"|train|training|test|testing|val|valid|validation"
)
_GENERIC = re.compile(rf"(({_FILLER})[\W\d_]*)+|\d{{4}}[\d\W_T]*|", re.IGNORECASE)
_DATE = re.compile(r"[ _-]*(?<!\d)(19|20)\d\d[-_]?\d\d[-_]?\d\d([T _-]?\d\d([-_:.]?\d\d){1,2})?")
_LEADING = re.compile(rf"^(({_FILLER})\d*[ _-]+)+(?=[^\W\d])", re.IGNORECASE)
_SUFFIX = re.compile(rf"(?<=.)([ _-]+({_FILLER})([ _-]?\d+)?| ?\(\d+\))+$", re.IGNORECASE)
_TAKE = re.compile(r"(?<=.)[ _-]+\d+$")
_TAKES = re.compile(rf"(?<=.)([ _-]+(\d+|({_FILLER})\d*))+$", re.IGNORECASE)
_GLUED_TAKE = re.compile(r"(?<=[^\W\d_])\d+$")
_DOTTED = re.compile(r"(.*[^\W\d_])[ _-]?(\d+)\.(\d+)")
_SERIAL = re.compile(r"0\d+|\d{4,}")
_NUMBERED = re.compile(r"^\d+[ _-]+(?=[^\W\d])")

FROM_FILES, FROM_FOLDERS = "the file names", "the folder names"


def count(names: list[str]) -> int:
    return len({name if len(name) == 1 else key(name) for name in set(names)})


def path_labels(paths: list[str], source: str | None) -> tuple[list[str], str]:
    """Return a class for each file and where it came from. `source` is "file", "folder" or None."""
    return _path_labels(tuple(paths), source, os.getcwd())


@lru_cache(1)
def _path_labels(paths: tuple[str, ...], source: str | None, cwd: str) -> tuple[list[str], str]:
    stems, folders = _file_classes(paths, insist=source == "file"), _folder_classes(paths, cwd)
    if count(stems) == 1 and (paths[0].endswith("Raw Data.csv") or is_sensor_name(stems[0])):
        takes = _file_classes([f"{name}.csv" for name in folders], insist=False)
        folders = (
            takes if count(takes) > 1 else folders
        )  # an app's export is a folder for each take
    if source:
        return (stems, FROM_FILES) if source == "file" else (folders, FROM_FOLDERS)
    named_files = not all(map(_GENERIC.fullmatch, stems))
    if count(folders) > 1 and not all(map(_GENERIC.fullmatch, folders)):
        pairs = set(zip(folders, stems, strict=True))
        crossed = count(stems) > 1 and len(pairs) == count(folders) * count(stems)
        if crossed and named_files and not all(stem.isdecimal() for stem in stems):
            raise InputError(
                f"The classes could be the folders ({listing(sorted(set(folders)))}) or the files "
                f"({listing(sorted(set(stems)))}). Give --label-from folder or --label-from file."
            )
        return folders, FROM_FOLDERS
    numbered = all(map(str.isdecimal, stems)) and any(map(_SERIAL.fullmatch, stems))
    if not numbered and (named_files or len(paths) == 1):
        return stems, FROM_FILES
    return [folders[0]] * len(paths), FROM_FOLDERS


def _folder_classes(paths: Sequence[str], cwd: str) -> list[str]:
    """Take the innermost level of folders that tells the files apart and is not like `day2`."""
    folders = [os.path.dirname(path) for path in paths]
    parents = {
        folder: [_undated(name) for name in Path(os.path.normpath(Path(cwd, folder))).parts]
        for folder in set(folders)
    }
    shared = set.intersection(*(set(enumerate(parts)) for parts in parents.values()))
    classes = {}
    for folder, parts in parents.items():
        own = [name for at, name in enumerate(parts) if (at, name) not in shared]
        classes[folder] = ([name for name in own if not _GENERIC.fullmatch(name)] or parts)[-1]
    return [classes[folder] for folder in folders]


def _undated(name: str) -> str:
    return _DATE.sub("", name).strip(" _-") or name


def _undotted(names: list[str]) -> list[str]:
    """Take `Ankle1.1` and `Ankle1.2` for two takes, but `pH4.0` and `pH7.5` for two classes."""
    parts = [match.groups() for match in map(_DOTTED.fullmatch, names) if match]
    takes: dict[tuple[str, str], set[int]] = {}
    for word, number, take in parts:
        takes.setdefault((word, number), set()).add(int(take))
    counted = all(min(found) <= 2 and max(found) <= len(found) + 2 for found in takes.values())
    if len(parts) < len(names) or len(takes) == len(names) or not counted:
        return names
    words, numbers = map(set, zip(*takes, strict=True))
    crossed = len(words) > 1 and len(takes) == len(words) * len(numbers)  # a number for each person
    return [f"{word}{'' if crossed else number}_{take}" for word, number, take in parts]


def _file_classes(paths: Sequence[str], insist: bool) -> list[str]:
    """Strip take numbers from the names, but not the numbers that tell classes apart."""
    whole = _undotted(_without_shared_ending([_stem(path) for path in paths]))
    one_take = [_TAKE.sub("", name) for name in whole]
    bare = [_TAKES.sub("", name) for name in whole]
    for pattern in (_GLUED_TAKE, _NUMBERED):
        shorter = [pattern.sub("", name) for name in bare]
        # Only digits that merge names are takes (co2 stays), and a name has only one take number.
        if count(shorter) < count(bare) and (bare == whole or count(bare) == len(bare)):
            bare = shorter
    if count(bare) > 1:
        return _without_shared_ending(bare)
    if 1 < count(one_take) < len(paths) and not _GENERIC.fullmatch(bare[0]):
        return one_take
    return whole if len(paths) > 1 and (insist or is_label_name(bare[0])) else bare


def _stem(path: str) -> str:
    """Cut `walk.1657.csv` at its first dot, but keep the dot in `0.5kg.csv`."""
    if path == STDIN:
        return "normal"
    stem = re.split(r"(?<!\d)\.|\.(?!\d{1,2}(?!\d))", os.path.basename(without_suffix(path)))[0]
    stem = _undated(stem)
    return _SUFFIX.sub("", _LEADING.sub("", stem)) or os.path.basename(path)


def _without_shared_ending(names: list[str]) -> list[str]:
    """Turn `walk_accel` and `sit_accel` into `walk` and `sit`."""
    ending = os.path.commonprefix([name[::-1] for name in names])[::-1]
    shared = re.search(r"[ _-].*", ending)
    if not shared or count(names) == 1:
        return names
    return [name.removesuffix(shared[0]) or name for name in names]
