"""A training run as one self-contained web page."""

from html import escape

import numpy as np

from ..arrays import Floats
from ..training import Training
from .marginals import Marginals
from .signal_charts import signal_charts
from .training_facts import TrainingFacts, left_out_lines

_MOST_CLASSES = 40
_MOST_FEATURES = 150
_WIDTH, _MARGIN, _BAND = 320, 84, 30  # of a chart, its class names and one class's strip
_COLOURS = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #7a5195 #6b6b6b".split()

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>intbayes report</title>
<style>
body {{ font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff;
  max-width: 70rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }}
h2 {{ margin: 2rem 0 .2rem }} p {{ margin: .2rem 0 .8rem; color: #555 }}
.figures, .charts {{ display: flex; flex-wrap: wrap; gap: 1rem 2rem }}
.figures div {{ max-width: 15rem; color: #555 }}
.figures b {{ display: block; font-size: 1.8rem; color: #222 }}
.scroll {{ overflow-x: auto }} table {{ border-collapse: collapse; overflow-wrap: normal }}
th, td {{ padding: .2rem .55rem; text-align: right }} th:first-child {{ text-align: left }}
.bar {{ background: #0072b2; height: .8rem }}
figure {{ margin: 0; width: {width}px }} figcaption {{ font-weight: 600 }}
svg text {{ font-size: 11px; fill: #444 }}
</style>
<h1>intbayes report</h1>
<p>{summary}</p>
<div class="figures">{figures}</div>
<h2>Confusion matrix</h2>
<p>Each row is a true class, and each column the model's answer.{cut_classes}</p>
<div class="scroll">{confusion}</div>
{signals}<h2>Which features matter</h2>
<p>The share of training rows that each feature gets right by itself.
Always guessing the commonest class gets {guess:.0%}.
Ties go to the feature whose classes lie furthest apart.{cut_features}</p>
<table>{ranking}</table>
<h2>Readings and fitted curves</h2>
<p>Bars are the training rows and lines the model, each class scaled to its own height.
Where they differ much, try <code>--model auto</code>. The outer 0.5% of readings are left off.</p>
<div class="charts">{charts}</div>
</html>
"""


def report_page(training: Training, facts: TrainingFacts) -> str:
    marginals = Marginals(training)
    features = marginals.names
    alone = np.array([marginals.accuracy_alone(at) for at in range(len(features))])
    ranked = np.lexsort((-marginals.separations(), -alone))[:_MOST_FEATURES].tolist()
    names = list(facts["classes"])[:_MOST_CLASSES]
    summary = (
        f"A model of kind {facts['model']}, from {facts['rows']:,} rows, with {len(features):,} "
        f"features and {len(facts['classes']):,} classes. Label: {facts['label']}. "
        f"Scored on {facts['method']}."
    )
    summary += "".join(f" Left out {line}." for line in left_out_lines(facts["left_out"]))
    return _PAGE.format(
        width=_WIDTH,
        summary=escape(summary),
        figures=_figures(facts),
        cut_classes=_cut(len(facts["classes"]), _MOST_CLASSES, "first", "classes"),
        cut_features=_cut(len(features), _MOST_FEATURES, "best", "features"),
        confusion=_confusion(facts, names),
        signals=signal_charts(training, _COLOURS),
        guess=np.bincount(marginals.y).max() / len(marginals.y),
        ranking="".join(_bar(features[at], alone[at]) for at in ranked),
        charts="".join(_chart(marginals, at, features[at], names) for at in ranked),
    )


def _cut(count: int, most: int, which: str, what: str) -> str:
    return f" This page shows the {which} {most} of {count:,} {what}." if count > most else ""


def _figures(facts: TrainingFacts) -> str:
    low, high = facts["accuracy_interval"]
    figures = {
        f"accuracy; 95% interval {low:.1%} to {high:.1%}": f"{facts['accuracy']:.1%}",
        "by always guessing the commonest class": f"{facts['baseline']:.1%}",
        "the same in integers as in floats": f"{facts['agreement']:.2%}",
        f"bytes of flash; about {facts['ram_bytes']:,} of RAM": f"{facts['flash_bytes']:,}",
    }
    return "".join(f"<div><b>{figure}</b>{meaning}</div>" for meaning, figure in figures.items())


def _confusion(facts: TrainingFacts, names: list[str]) -> str:
    lines = ["<tr><th>" + "".join(f"<th>{escape(name)}" for name in names) + "<th>recall"]
    for name, counts in list(facts["confusion"].items())[:_MOST_CLASSES]:
        cells = (
            f'<td style="background: rgba({"0,114,178" if answer == name else "213,94,0"},'
            f'{0.55 * (count / sum(counts)) ** 0.5:.2f})">{count or ""}'
            for answer, count in zip(names, counts, strict=False)
        )
        lines.append(f"<tr><th>{escape(name)}{''.join(cells)}<td>{facts['recall'][name]:.0%}")
    return f"<table>{''.join(lines)}</table>"


def _bar(name: str, share: float) -> str:
    bar = f'<div class="bar" style="width: {16 * share:.2f}rem"></div>'
    return f"<tr><th>{escape(name)}<td>{share:.0%}<td>{bar}"


def _chart(marginals: Marginals, position: int, feature: str, names: list[str]) -> str:
    edges = marginals.bin_edges(position)
    band = _BAND if len(names) <= 10 else _BAND // 2
    height = band * len(names)

    def points(values: Floats, heights: Floats, floor: int) -> str:
        across = _MARGIN + (values - edges[0]) / (edges[-1] - edges[0]) * (_WIDTH - _MARGIN)
        return " ".join(f"{x:.0f},{floor - y:.1f}" for x, y in zip(across, heights, strict=True))

    parts = []
    for label, name in enumerate(names):
        bars, curve = marginals.histogram(position, label, edges)
        scale = (band - 3) / max(bars.max(), curve.max(), 1e-9)
        floor, colour = band * (label + 1), _COLOURS[label % len(_COLOURS)]
        outline = points(np.repeat(edges, 2), np.pad(np.repeat(bars, 2), 1) * scale, floor)
        line = points(np.linspace(edges[0], edges[-1], len(curve)), curve * scale, floor)
        short = name if len(name) <= 13 else name[:12] + "…"
        parts.append(
            f'<polygon points="{outline}" fill="{colour}" opacity=".35"/>'
            f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="1.5"/>'
            f'<text y="{floor - 2}"><title>{escape(name)}</title>{escape(short)}</text>'
        )
    digits = 3 + max(0, int(np.log10(np.abs(edges).max() / (edges[-1] - edges[0]))))
    for x, anchor, value in ((_MARGIN, "start", edges[0]), (_WIDTH, "end", edges[-1])):
        text = f"{float(f'{value:.{digits}g}'):.12g}"
        parts.append(f'<text x="{x}" y="{height + 14}" text-anchor="{anchor}">{text}</text>')
    svg = f'<svg width="{_WIDTH}" height="{height + 18}" role="img">{"".join(parts)}</svg>'
    return f"<figure><figcaption>{escape(feature)}</figcaption>{svg}</figure>"
