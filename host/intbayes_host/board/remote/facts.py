# mypy: disable-error-code="attr-defined"
# This must also run on firmware that is too old to serve, so that the host can say so.


def report_facts() -> dict:
    import gc
    import os
    import sys

    try:
        import machine

        clock = machine.freq()
    except (ImportError, AttributeError):
        clock = None
    try:
        home = os.getcwd()
        volume = os.statvfs(home)
        flash = volume[1] * volume[4]
    except (OSError, AttributeError):
        home, flash = "/", 0
    try:
        inflates = bool(__import__("deflate").DeflateIO)
    except (ImportError, AttributeError):
        inflates = False
    python = sys.implementation
    gc.collect()
    return {
        "inflates": inflates,
        "name": python.name,
        "version": tuple(python.version)[:3],
        "machine": getattr(python, "_machine", ""),
        "mpy": getattr(python, "_mpy", 0),
        "platform": sys.platform,
        "path": sys.path,
        "home": home,
        "clock": clock[0] if isinstance(clock, tuple) else clock,  # stm32 also gives its buses'.
        "heap": gc.mem_free(),
        "flash": flash,
    }
