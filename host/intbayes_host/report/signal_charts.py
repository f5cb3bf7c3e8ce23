"""Each class's mean spectrum or mean trace, drawn from the raw samples."""

from html import escape

import numpy as np

from ..arrays import Floats
from ..modelfile.window_section import Framed
from ..training import Training
from ..training.signals import SignalTraining
from ..windows.choices import SOUND_RATE
from ..windows.cutting import runs

_MOST_CLASSES, _MOST_AXES, _MOST_PIECES = 16, 12, 300
_POINTS = 100  # of a trace
_FRAME = 256
_WIDTH, _HEIGHT, _LEFT = 320, 150, 56


def signal_charts(training: Training, colours: list[str]) -> str:
    """Return a section of the page, or nothing for a model of single rows."""
    recipe = training.model.sections.window
    if not isinstance(training, SignalTraining) or recipe is None:
        return ""
    table, rate = training.table, training.data.rate
    assert table.y is not None
    starts, sizes = runs(table)
    sound, whole = (rate or 0) >= SOUND_RATE, ~np.isnan(table.X[starts]).any(axis=1)
    classes = {
        str(label): [
            table.X[start : start + size, :_MOST_AXES]
            for start, size in np.c_[starts, sizes][whole & (table.y[starts] == at)][:_MOST_PIECES]
        ]
        for at, label in enumerate(table.labels[:_MOST_CLASSES])
    }
    if isinstance(recipe, Framed) and recipe.finds_events and not sound:
        if 0 <= recipe.spans.background < _MOST_CLASSES and len(classes) > 1:
            del classes[str(table.labels[recipe.spans.background])]  # it has no shape in time
        title, meaning = "Mean traces", "Takes are stretched to their class's usual length."
        across, up = "s" if rate else "samples", ""
        curves = [_trace(takes, rate or 1) for takes in classes.values()]
    else:
        title, meaning = "Mean spectra", "The mean power in each bin, in dB of one unit squared."
        across, up = "Hz" if rate else "cycles a sample", " dB"
        size = min(_FRAME, recipe.length, *(max(map(len, takes)) for takes in classes.values()))
        curves = [_spectrum(takes, max(size, 4), rate or 1) for takes in classes.values()]
    styles = [
        f'stroke="{colours[at % len(colours)]}" stroke-dasharray="{4 * (at >= len(colours))}"'
        for at in range(len(classes))
    ]
    legend = " ".join(
        f'<svg width="20" height="8"><path d="M0 4H20" stroke-width="3" {style}/></svg> '
        + escape(name)
        for name, style in zip(classes, styles, strict=True)
    )
    charts = (
        _chart(name, [(x, y[:, axis]) for x, y in curves], styles, across, up)
        for axis, name in enumerate(table.features[:_MOST_AXES])
    )
    return (
        f"<h2>{title}</h2>\n<p>{meaning} Recipe: {escape(training.choice.name)}.</p>\n"
        f'<p>{legend}</p>\n<div class="charts">{"".join(charts)}</div>\n'
    )


def _trace(takes: list[Floats], rate: float) -> tuple[Floats, Floats]:
    shares = np.linspace(0, 1, _POINTS)
    stretched = [take[np.rint(shares * (len(take) - 1)).astype(int)] for take in takes]
    return shares * np.median([len(take) for take in takes]) / rate, np.mean(stretched, axis=0)


def _spectrum(takes: list[Floats], size: int, rate: float) -> tuple[Floats, Floats]:
    most = max(10 * _MOST_PIECES // len(takes), 1) * size
    padded = (np.pad(t[:most], ((0, max(size - len(t), 0)), (0, 0)), "edge") for t in takes)
    frames = np.concatenate(
        [t[: len(t) // size * size].reshape(-1, size, t.shape[1]) for t in padded]
    )
    hann = np.hanning(size + 1)[:-1, None]
    spectra = np.fft.rfft((frames - frames.mean(axis=1, keepdims=True)) * hann, axis=1)[:, 1:]
    power = 2 * np.mean(np.abs(spectra) ** 2, axis=0) / (size * np.sum(hann**2))
    floor = power.max() * 1e-10 or 1e-10
    return np.linspace(1, size // 2, size // 2) * rate / size, 10 * np.log10(power.clip(floor))


def _chart(
    name: str, curves: list[tuple[Floats, Floats]], styles: list[str], across: str, up: str
) -> str:
    right = max(x[-1] for x, _ in curves)
    low, high = min(y.min() for _, y in curves), max(y.max() for _, y in curves)
    parts = [f'<path d="M{_LEFT} 0V{_HEIGHT}H{_WIDTH}" fill="none" stroke="#bbb"/>']
    for (x, y), style in zip(curves, styles, strict=True):
        xs = _LEFT + x / right * (_WIDTH - _LEFT)
        ys = _HEIGHT - 2 - (y - low) / (high - low or 1) * (_HEIGHT - 4)
        points = " ".join(f"{a:.0f},{b:.1f}" for a, b in zip(xs, ys, strict=True))
        parts.append(f'<polyline points="{points}" fill="none" stroke-width="1.5" {style}/>')
    texts = [
        (_LEFT - 4, 10, "end", f"{high:.{3 if up else 4}g}{up}"),
        (_LEFT - 4, _HEIGHT, "end", f"{low:.4g}"),
    ]
    for share, anchor in (0, "start"), (0.5, "middle"), (1, "end"):
        place = round(_LEFT + share * (_WIDTH - _LEFT))
        texts.append((place, _HEIGHT + 14, anchor, f"{share * right:.5g} " + across * (share == 1)))
    parts += [f'<text x="{x}" y="{y}" text-anchor="{a}">{text}</text>' for x, y, a, text in texts]
    svg = f'<svg width="{_WIDTH}" height="{_HEIGHT + 18}" role="img">{"".join(parts)}</svg>'
    return f"<figure><figcaption>{escape(name)}</figcaption>{svg}</figure>"
