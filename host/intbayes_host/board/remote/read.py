# Reading files in pieces that fit a small heap.
import binascii
import hashlib
import os


# None if nothing is there, and "" for a folder.
def hash_file(path: str) -> str | None:
    try:
        if os.stat(path)[0] & 0x4000:
            return ""
    except OSError:
        return None
    state = hashlib.sha256()
    with open(path, "rb") as file:
        while data := file.read(512):
            state.update(data)
    return short_hash(state)


def short_hash(state: "hashlib._Hash") -> str:
    return binascii.hexlify(state.digest()[:8]).decode()


def read_chunk(path: str, offset: int, size: int) -> bytes:
    with open(path, "rb") as file:
        file.seek(offset)
        return binascii.b2a_base64(file.read(size)).strip()
