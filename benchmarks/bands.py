"""Instructions for one frame's 16 mel bands, beside float C and emlearn's FFT.

python -m benchmarks.bands
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable

import emlearn
import numpy as np

from intbayes._calls.framing import Framing, fft_area
from intbayes.kernels.layout import FRAMES_END
from intbayes_host.arrays import Floats
from intbayes_host.modelfile.window_section import Framed, Spans
from intbayes_host.windows.choices import Choice
from intbayes_host.windows.scales import Recipes
from tools.emulation import ARCHITECTURES, Core, shipped

from .c_compiler import SOURCES, run_c
from .markdown import show

_CHOICE = Choice(bands=16, mel=True)


def in_integers(recipe: Framed, frame: Floats, architecture: str) -> tuple[int, int]:
    """Return the instructions for the frame's statistics and bands, and its loudest band."""
    state = Framing(recipe.to_bytes(), recipe.bands).state
    samples = array("i", recipe.centred(frame)[:, 0].tolist())
    frames, area = array("i", [0] * state[FRAMES_END]), fft_area(recipe.size, recipe.edges)
    calls = {"measure": [samples], "summarize": [frames], "spectrum": [samples, frames, area]}
    total = 0
    with Core(architecture, shipped(architecture), counting=True) as core:
        for name, arguments in calls.items():
            core.call(name, state, *arguments)
            total += core.instructions
    return total, int(np.argmax(frames[-recipe.bands :]))


def header(recipe: Framed) -> str:
    size = recipe.size
    turns = 2 * np.pi * np.arange(size) / size
    tables: dict[str, Iterable[float]] = {
        "int EDGES": recipe.edges,
        "int ORDER": [place // 2 for place in fft_area(size, [0])[2 * size : -1]],
        "float HANN": (1 - np.cos(turns)) / 2,
        "float COSINES": np.cos(turns),
        "float SINES": np.sin(turns),
    }
    lines = [f"static {name}[] = {{{', '.join(map(str, t))}}};" for name, t in tables.items()]
    return "\n".join([f"#define SIZE {size}", f"#define BANDS {recipe.bands}", *lines])


def main() -> None:
    table: dict[str, dict[str, float]] = defaultdict(dict)
    source = (SOURCES / "bands.c").read_text()
    for size, rate in (256, 8000), (512, 16_000):
        tone = 3000 * np.sin(np.arange(size)[:, None])
        frame = np.rint(tone + np.random.default_rng(0).normal(0, 500, tone.shape))
        spans, title = Spans(0, 1, 1, 0, 1), f"{size} samples"
        recipe = Recipes(frame, ["x"], rate).framed(_CHOICE, size, size, size, spans)
        floats = run_c(source, frame.T, header(recipe))
        for architecture, chips in ARCHITECTURES.items():
            table[f"intbayes, {chips}"][title], loudest = in_integers(recipe, frame, architecture)
            assert loudest == floats.answers[0]
        table["Float C, ESP8266"][title] = floats.mean
        theirs = run_c(source, frame.T, header(recipe), "-DEMLEARN", f"-I{emlearn.includedir}")
        table["emlearn's FFT alone, ESP8266"][title] = theirs.mean
    show("Instructions for one frame", table)


if __name__ == "__main__":
    main()
