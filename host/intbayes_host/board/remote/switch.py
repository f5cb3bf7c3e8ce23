# ruff: noqa: F821
# mypy: disable-error-code="name-defined"
# The last steps of installer.py, which follow a soft reset. `hash_file` comes from read.py.
import os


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
    if file := globals().pop("archive", None):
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


def move_files(moves: list) -> None:
    for source, path in moves:
        make_parents(path)
        os.rename(source, path)
