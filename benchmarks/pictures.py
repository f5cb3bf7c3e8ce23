"""The README's chart, and the plot of log-densities."""

from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from intbayes_host.arrays import Floats
from intbayes_host.fitting.gaussians import Gaussians
from intbayes_host.training.serialize import serialize

DEVIATIONS = (0.001, 0.01, 0.1, 1)
_OURS, _THEIRS = "#1f6fb5", "#a8adb3"
_WIDE = 4.0  # the deviation of the class that `scores` is taken against


def _save(figure: Figure, path: Path) -> None:
    with matplotlib.rc_context({"svg.hashsalt": "intbayes", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})


def speed_chart(panels: dict[str, dict[str, float]], path: Path) -> None:
    figure = Figure((9, 3.3), layout="constrained")
    figure.suptitle("Instructions per prediction on the ESP8266's core (emulated; fewer is faster)")
    for axes, (title, bars) in zip(
        figure.subplots(1, len(panels), sharey=True), panels.items(), strict=True
    ):
        colours = [_OURS if name.startswith("intbayes") else _THEIRS for name in bars]
        drawn = axes.barh(list(bars), list(bars.values()), color=colours)
        axes.bar_label(drawn, fmt="{:,.0f}", padding=3)
        axes.set_title(title, loc="left", fontsize=11)
        axes.set(xlim=(0, 1.45 * max(bars.values())), xticks=[], ylim=(len(bars) - 0.5, -0.5))
        axes.tick_params(length=0)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    _save(figure, path)


def _reference(x: Floats, mean: float, deviation: float) -> Floats:
    return np.log(np.exp(-0.5 * ((x - mean) / deviation) ** 2) / (deviation * np.sqrt(2 * np.pi)))


def _simplified(x: Floats, mean: float, deviation: float) -> Floats:
    a, b = np.float32(0.5 / deviation**2), np.float32(np.log(deviation * np.sqrt(2 * np.pi)))
    return -(a * (x - mean).astype(np.float32) ** 2 + b).astype(np.float64)


def _integer(x: Floats, mean: float, deviation: float) -> Floats:
    """A model gives only differences of log-density, so add that of a second, wide class."""
    variances = np.array([[deviation], [_WIDE]]) ** 2
    model = Gaussians("nb", np.arange(2), np.log([0.5, 0.5]), np.full((2, 1), mean), variances)
    board = serialize(model, [0, 1], ["x"], 0).on_board
    scores = np.array([board.scores([value]) for value in x.tolist()]) / 1024
    return scores[:, 0] - scores[:, 1] + _reference(x, mean, _WIDE)


def log_density_plot(path: Path) -> dict[str, float]:
    """Draw it, and return each form's largest error in nats."""
    forms = {"simplified, float32": (_simplified, "o"), "integer": (_integer, "+")}
    errors = dict.fromkeys(forms, 0.0)
    figure = Figure((9, 3.6), layout="constrained")
    for axes, mean in zip(figure.subplots(1, 2, sharey=True), (0.0, 100.0), strict=True):
        for index, deviation in enumerate(DEVIATIONS):
            x = (mean + deviation * np.linspace(-4, 4, 161)).astype(np.float32).astype(float)
            z, reference = (x - mean) / deviation, _reference(x, mean, deviation)
            axes.plot(z, reference, f"C{index}", linewidth=1, label=f"reference, sd {deviation}")
            for name, (form, marker) in forms.items():
                values = form(x, mean, deviation)
                errors[name] = max(errors[name], np.abs(values - reference).max())
                label = name if deviation == DEVIATIONS[-1] else None
                axes.plot(z[::10], values[::10], "k" + marker, mfc="none", mew=0.6, label=label)
        axes.set(title=f"mean {mean:g}", xlabel="deviations from the mean")
    figure.axes[0].set_ylabel("log-density, nats")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    _save(figure, path)
    return errors
