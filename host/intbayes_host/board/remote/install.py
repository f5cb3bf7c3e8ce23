# ruff: noqa: F821
# mypy: disable-error-code="name-defined"
# The board's half of plan.py and staging.py. It builds on read.py and switch.py.
import hashlib
import os
import sys

if False:
    from typing import BinaryIO


def is_frozen(name: str) -> bool:
    path = sys.path[:]
    sys.path[:] = [".frozen"]
    sys.modules.pop(name, None)
    try:
        return bool(__import__(name))
    except ImportError:
        return False
    finally:
        sys.path[:] = path
        sys.modules.pop(name, None)


def hash_files(paths: list) -> list:
    return [hash_file(path) for path in paths]


def hash_folder(path: str) -> dict:
    found = {}
    for name in os.listdir(path) if is_folder(path) else []:
        inside = hash_folder(path + "/" + name)
        for below in inside:
            found[name + "/" + below] = inside[below]
        if not inside:
            found[name] = hash_file(path + "/" + name)
    return found


def hash_drafts(work: str) -> str:
    state = hashlib.sha256()
    for _, value in sorted(hash_folder(work).items()):
        state.update(value.encode())
    return short_hash(state)


# The file stays open between chunks: reopening one makes littlefs copy its last block.
def begin_archive(path: str) -> None:
    global archive
    make_parents(path)
    archive = open(path, "wb")


# Prints a line for each file, as a sign of life.
def unpack(path: str, work: str, window_bits: int) -> None:
    with open(path, "rb") as file:
        source = __import__("deflate").DeflateIO(file, 1, window_bits) if window_bits else file
        while line := source.readline():
            size, name = line.decode()[:-1].split(" ", 1)
            write_file(source, int(size), work + name)
            print()
    os.remove(path)


def write_file(source: "BinaryIO", size: int, path: str) -> None:
    make_parents(path)
    with open(path, "wb") as file:
        for left in range(size, 0, -512):
            file.write(source.read(min(left, 512)))


def stage_copy(source: str, path: str) -> None:
    with open(source, "rb") as file:
        write_file(file, os.stat(source)[6], path)
