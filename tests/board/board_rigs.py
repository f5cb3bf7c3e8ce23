"""Cables and filesystems that misbehave on demand."""

import os
import re
import select
import subprocess
import sys
import threading
import tty
from contextlib import contextmanager

import serial


def mpremote(port, *arguments):
    command = [sys.executable, "-m", "mpremote", "connect", port, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=30)


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


class Cable:
    """Counts the traffic on every serial port. It can damage it, or break at a given write."""

    def __init__(self, monkeypatch):
        self.bytes = self.writes = self.round_trips = 0
        self.break_at, self._in_script = None, False
        self.damage = lambda data: data
        read, write = serial.Serial.read, serial.Serial.write

        def counted_read(port, size=1):
            self._check()
            data = read(port, size)
            self.bytes += len(data)
            return data

        def counted_write(port, data):
            self._check()
            # Flow control splits a script differently each time, so its pieces count as one.
            was_in_script, self._in_script = self._in_script, not re.search(b"[\1-\5]", data)
            self.writes += not (was_in_script and self._in_script)
            self.bytes += len(data)
            self.round_trips += data == b"\4"
            return write(port, self.damage(data))

        monkeypatch.setattr(serial.Serial, "read", counted_read)
        monkeypatch.setattr(serial.Serial, "write", counted_write)

    def _check(self):
        if self.break_at is not None and self.writes >= self.break_at:
            raise serial.SerialException("device disconnected")


@contextmanager
def other_device(chatter=b""):
    """Give the port of a device that is not MicroPython and says `chatter` without end."""
    device, port = os.openpty()
    tty.setraw(port)
    os.set_blocking(device, False)
    unplugged = threading.Event()

    def talk():
        while not unplugged.wait(0.001):
            if select.select([], [device], [], 0)[1]:
                os.write(device, chatter)

    thread = threading.Thread(target=talk)
    thread.start()
    try:
        yield os.ttyname(port)
    finally:
        unplugged.set()
        thread.join()
        os.close(device)
        os.close(port)


def format_flash(flash, filesystem, blocks, block_size=4096):
    """Make the board boot from a real filesystem, kept in one file of its flash folder.

    Setting `disk.writes_left` on the board cuts its power after that many more writes.
    """
    (flash / "image").write_bytes(b"\xff" * blocks * block_size)
    (flash / "boot.py").write_text(f"""
import os, vfs
class Disk:
    file, writes_left = open("image", "r+b"), -1
    def readblocks(self, block, data, offset=0):
        self.file.seek(block * {block_size} + offset)
        self.file.readinto(data)
    def writeblocks(self, block, data, offset=0):
        if self.writes_left == 0:
            return -5
        self.writes_left -= 1
        self.file.seek(block * {block_size} + offset)
        self.file.write(data)
    def ioctl(self, request, block):
        if request == 6:
            return self.writeblocks(block, b"\\xff" * {block_size}) or 0
        return {{4: {blocks}, 5: {block_size}}}.get(request, 0)
disk = Disk()
vfs.umount("/")
try:
    vfs.mount(vfs.{filesystem}(disk), "/")
except OSError:
    vfs.{filesystem}.mkfs(disk)
    vfs.mount(vfs.{filesystem}(disk), "/")
os.chdir("/")
""")
