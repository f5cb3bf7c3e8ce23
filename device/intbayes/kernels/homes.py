"""Which file has a kernel's machine code."""


def native_file(target: str, home: str, name: str) -> str:
    """`home` is the kernel's module. What only some models need loads, and installs, apart."""
    if target == "xtensa":  # an ESP8266 has room for few kernels, so each has a file of its own
        return name
    if home in ("recipe1", "window"):
        return target + "_window"
    return target + "_" + home if home == "project" or home.startswith("recipe") else target
