# ruff: noqa: F821
# mypy: disable-error-code="name-defined"
# The board's half of plan.py and installer.py. `hash_file` comes from read.py.
import binascii
import os
import sys

staged_file = None


def is_folder(path: str) -> bool:
    try:
        return bool(os.stat(path)[0] & 0x4000)
    except OSError:
        return False


def remove_tree(path: str) -> None:
    if is_folder(path):
        for name in os.listdir(path):
            remove_tree(path + "/" + name)
        os.rmdir(path)
    else:
        os.remove(path)


def make_parents(path: str) -> None:
    parent = path[: max(path.rfind("/"), 0)]
    if parent and not is_folder(parent):
        make_parents(parent)
        os.mkdir(parent)


# Finish the package switch of a cut run, if it had begun, and remove what that run left.
def tidy_up(package: str, work: str, stand_in_hash: str) -> None:
    global staged_file
    if staged_file:
        file, staged_file = staged_file, None
        file.close()
    if hash_file(package + ".py") == stand_in_hash:
        if not is_folder(package):
            os.rename(work + "/new", package)
        os.remove(package + ".py")
    if is_folder(work):
        # After a power cut in a rename, littlefs can leave a name out of a listing until
        # something tries to write.
        try:
            os.mkdir(work)
        except OSError:
            pass
        remove_tree(work)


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


# A file of the user's is only looked for, as importing it could do anything.
def can_import(name: str) -> bool:
    for folder in sys.path:
        for ending in "", ".py", ".mpy":
            if hash_file((folder and folder + "/") + name + ending) is not None:
                return True
    try:
        return bool(__import__(name))
    except ImportError:
        return False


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


# The file stays open between chunks: reopening one makes littlefs copy its last block.
def stage_chunk(path: str, text: bytes, packed: bool, last: bool) -> None:
    global staged_file
    if not staged_file:
        make_parents(path)
        staged_file = open(path, "wb")
    data = binascii.a2b_base64(text)
    if packed:
        from io import BytesIO

        from deflate import RAW, DeflateIO

        try:
            data = DeflateIO(BytesIO(data), RAW, 10).read()
        except (OSError, EOFError):
            pass  # damaged on the way, which the file's hash will show
    staged_file.write(data)
    if last:
        staged_file.close()
        staged_file = None


def stage_copy(source: str, path: str) -> None:
    make_parents(path)
    with open(source, "rb") as old, open(path, "wb") as new:
        while data := old.read(512):
            new.write(data)


def move_files(moves: list) -> None:
    for source, path in moves:
        make_parents(path)
        os.rename(source, path)
