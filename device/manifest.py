"""Write the files that `mpremote mip install` needs: package.json, and a list of checksums.

The list goes onto the board, where it lets any later `intbayes deploy` tell that the sources are
unmodified and its own to replace.
"""

import hashlib
import json
from pathlib import Path

from intbayes import __version__
from intbayes_host.board.plan import MIP_RECEIPT

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "device" / "intbayes"


def manifests() -> dict[Path, str]:
    sources = sorted(PACKAGE.glob("*.py"))
    sums = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in sources]
    names = [path.name for path in sources] + [MIP_RECEIPT]
    urls = ",\n".join(f"    {json.dumps([f'intbayes/{n}', f'device/intbayes/{n}'])}" for n in names)
    manifest = f'{{\n  "version": "{__version__}",\n  "urls": [\n{urls}\n  ]\n}}\n'
    return {ROOT / "package.json": manifest, PACKAGE / MIP_RECEIPT: "".join(sums)}


if __name__ == "__main__":
    for path, text in manifests().items():
        path.write_text(text, newline="\n")
