# mypy: disable-error-code="attr-defined"
# Runs under unix MicroPython as the simulated board's processor; processor.py is the other end.
import os
import sys

import vfs


class Flash:
    """A folder as a filesystem. Up to 1.28, VfsPosix's own `rename` confuses its two paths."""

    def __init__(self, folder: str) -> None:
        self._folder, self._files = folder, vfs.VfsPosix(folder)

    def __getattr__(self, name: str) -> object:
        return getattr(self._files, name)

    def rename(self, *paths: str) -> None:
        vfs.VfsPosix().rename(*(self._folder + at if at[:1] == "/" else at for at in paths))


def mount_flash(folder: str) -> None:
    flash = Flash(folder)
    vfs.umount("/")
    vfs.mount(flash, "/")
    os.chdir("/")
    sys.path[:] = ["", ".frozen", "/lib"]


def serve(flash: str, lifeline: str, *descriptors: str) -> None:
    # Opening a terminal makes it this process's own, so the host's death hangs up on us.
    terminal = open(lifeline, "rb")
    script, orders = open(int(descriptors[0]), "rb"), open(int(descriptors[1]), "rb")
    status = open(int(descriptors[2]), "wb")
    mount_flash(flash)
    scope = {"__name__": "__main__"}
    while True:
        try:
            status.write(b"\0")  # Idle.
            if not orders.read(1):
                break
            status.write(b"\1")  # Running.
            script.seek(0)
            exec(script.read(), scope)
        except SystemExit:
            pass
        except BaseException as error:
            sys.print_exception(error, status)
    terminal.close()


if __name__ == "__main__":
    serve(*sys.argv[1:])
