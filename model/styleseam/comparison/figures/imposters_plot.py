"""The plot of `imposters`: the text's scores, above those of texts whose authors are known."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from styleseam.comparison.figures import labels
from styleseam.comparison.figures.labels import Key
from styleseam.comparison.figures.sheet import open_sheet
from styleseam.comparison.figures.svg import FONT_SIZE, INKS, LINE, TEXT
from styleseam.comparison.nodes import ScoredCandidate

MOST_SHOWN = 12  # candidates
BINS = 20
TESTS = (
    ("Own work", "a candidate's own work, left out", INKS[2]),
    ("Outsider", "an outsider's best for any candidate", INKS[1]),
)
# In points
ROW = 22
HISTOGRAM = 56
GAP = 12
BOTTOM = 36


def draw(
    candidates: Sequence[ScoredCandidate],
    own_scores: Sequence[float],
    outsider_scores: Sequence[float],
    caption: str,
    width: int,
) -> str:
    """Draws the plot as SVG."""
    shown = candidates[:MOST_SHOWN]
    if len(shown) < len(candidates):
        caption += f" These are the {len(shown)} highest of {len(candidates):,} candidates."
    names = labels.distinct([candidate.author for candidate in shown], width / 3)
    left = max(map(labels.text_width, [*names, TESTS[0][0]])) + 8
    scores_height = ROW * len(shown)
    height = scores_height + len(TESTS) * (GAP + HISTOGRAM) + BOTTOM
    key: Key = [({"color": TEXT, "marker": "D", "linestyle": ""}, "the questioned text")]
    key += [({"color": colour, "linewidth": 7}, meaning) for _, meaning, colour in TESTS]

    with open_sheet("imposters", width, height, key, caption) as sheet:
        axes = sheet.axes(left=left, right=12, bottom=height - scores_height)
        _draw_scores(axes, shown, names)
        top = scores_height
        for scores, (name, _, colour) in zip((own_scores, outsider_scores), TESTS, strict=True):
            axes.tick_params(labelbottom=False)
            top += GAP
            axes = sheet.axes(left=left, right=12, top=top, bottom=height - top - HISTOGRAM)
            _draw_histogram(axes, scores, name, colour)
            axes.axvline(shown[0].score, color=TEXT, linestyle="--", linewidth=0.8)
            top += HISTOGRAM
        axes.set_xlabel("Score")
        return sheet.finished("The candidates' scores against the imposters")


def _draw_scores(axes: Axes, shown: Sequence[ScoredCandidate], names: Sequence[str]) -> None:
    rows = range(len(shown))
    scores = [candidate.score for candidate in shown]
    axes.hlines(rows, 0, scores, color=LINE)
    axes.plot(scores, rows, "D", color=TEXT, clip_on=False)
    axes.set_yticks(rows, names, color=TEXT)
    axes.tick_params(axis="y", length=0)
    axes.set(xlim=(0, 1), ylim=(len(shown) - 0.5, -0.5))


def _draw_histogram(axes: Axes, scores: Sequence[float], name: str, colour: str) -> None:
    counts, edges = np.histogram(np.clip(scores, 0, 1), BINS, (0, 1))
    axes.stairs(counts / max(1, counts.max()), edges, fill=True, color=colour)
    axes.set_yticks([0.55], [name], color=TEXT)
    axes.tick_params(axis="y", length=0)
    axes.set(xlim=(0, 1), ylim=(0, 1.1))
    if not len(scores):
        axes.text(0.5, 0.5, "could not be tested", size=FONT_SIZE - 1, ha="center", va="center")
