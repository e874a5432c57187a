"""The plots of `contrast`: the strongest markers, and the samples as the markers place them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from styleseam.comparison.figures import labels, placing
from styleseam.comparison.figures.labels import Key
from styleseam.comparison.figures.sheet import open_sheet
from styleseam.comparison.figures.svg import FONT_SIZE, INKS, LINE, PAGE, TEXT
from styleseam.comparison.nodes import Marker, PlacedSample, PlacedText
from styleseam.comparison.settings import ZETAS

MOST_SHOWN = 25  # markers of each set
MOST_NAMED = 60  # questioned texts
NEUTRAL = {"craig": 1, "eder": 0}  # the Zeta of a feature that neither set prefers
BOTTOM = 36  # points, for an axis and its label


def markers(
    found: Sequence[Marker], names: tuple[str, str], zeta: str, caption: str, width: int
) -> str:
    """Draws each set's strongest markers as bars, back to back, with their names outside."""
    sides = [[marker for marker in found if marker.prefers == name][:MOST_SHOWN] for name in names]
    words = [labels.distinct([_visible(each.feature) for each in own], width / 5) for own in sides]
    margins = [max(map(labels.text_width, own)) + 10 for own in words]
    rows = max(map(len, sides))
    neutral = NEUTRAL[zeta]
    key: Key = [
        ({"color": INKS[side], "linewidth": 7}, f"preferred by {names[side]}") for side in (1, 0)
    ]
    with open_sheet("markers", width, labels.ROW_HEIGHT * rows + BOTTOM, key, caption) as sheet:
        axes = sheet.axes(left=12, right=12, bottom=BOTTOM)
        strengths = [[getattr(marker, zeta) - neutral for marker in own] for own in sides]
        bars_width = (width - 24) / 2 - max(margins)
        reach = max(abs(own[0]) for own in strengths) * (1 + max(margins) / bars_width)
        axes.set(xlim=(neutral - reach, neutral + reach), ylim=(rows - 0.4, -0.6), yticks=[])
        for side, (shift, alignment) in enumerate([(4, "left"), (-4, "right")]):
            own = strengths[side]
            axes.barh(range(len(own)), own, 0.7, neutral, color=INKS[side])
            for row, (word, strength) in enumerate(zip(words[side], own, strict=True)):
                labels.write(axes, word, (neutral + strength, row), (shift, -4), ha=alignment)
        axes.spines[["left", "right", "top"]].set_visible(False)
        ticks = MaxNLocator(width // 80, steps=[1, 2, 5, 10]).tick_values(*axes.get_xlim())
        axes.set_xticks([tick for tick in ticks if abs(tick - neutral) <= min(reach, 1)])
        axes.set_xlabel(ZETAS[zeta])
        return sheet.finished(f"The markers of {names[0]} and of {names[1]}")


def _visible(feature: str) -> str:
    """Shows the spaces at the ends of a character n-gram."""
    return feature.replace(" ", "_") if feature != feature.strip() else feature


def samples(
    placed: Sequence[PlacedSample],
    questioned: Sequence[PlacedText],
    names: tuple[str, str],
    caption: str,
    width: int,
) -> str:
    """Draws every sample by its shares of the two sets' markers, and names the questioned texts."""
    styles = [labels.marker(0), labels.marker(1)]
    key: Key = [(style, name) for style, name in zip(styles, names, strict=True)]
    dot: dict[str, Any] = {"color": TEXT, "marker": ".", "markersize": 4, "linestyle": ""}
    has_several = any(text.samples > 1 for text in questioned)
    if questioned:
        key.append((labels.marker(None), "a questioned text"))
    if has_several:
        key.append((dot, "one of its samples"))
    if all(sample.held_out for sample in placed):
        caption += " Each sample is placed by markers that were chosen without its work."
    else:
        caption += " A set that is one work chose its own markers, so it lies too far out."
    caption += " The dashed line is midway between the sets."
    points = np.array([(sample.first, sample.second) for sample in placed])
    groups = [np.array([sample.group == name for sample in placed]) for name in (*names, None)]

    with open_sheet("samples", width, max(320, 0.7 * width), key, caption) as sheet:
        axes = sheet.axes(left=56, right=14, top=2, bottom=BOTTOM)
        size = 6 if len(placed) < 300 else 3.5
        for style, group in zip(styles, groups, strict=False):
            axes.plot(*points[group].T, alpha=0.6, **style)[0].set_markersize(size)
        if has_several:
            axes.plot(*points[groups[2]].T, **dot)
        _set_axes(axes, points, names, width)
        middle = (points[groups[0]].mean(0) + points[groups[1]].mean(0)) / 2
        axes.axline(tuple(middle), slope=1, color=LINE, linestyle="--", linewidth=1, zorder=0)
        if questioned:
            _draw_questioned(axes, questioned, width)
        return sheet.finished(f"The samples of {names[0]} and of {names[1]}")


def _set_axes(axes: Axes, points: np.ndarray, names: tuple[str, str], width: int) -> None:
    padding = np.maximum(0.08 * np.ptp(points, axis=0), 0.01)
    low = points.min(0) - padding
    high = points.max(0) + padding
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    decimals = 0 if (high - low).min() > 0.1 else 1
    for axis, name in zip((axes.xaxis, axes.yaxis), names, strict=True):
        axis.set_major_locator(MaxNLocator(max(4, width // 100), steps=[1, 2, 5, 10]))
        axis.set_major_formatter(PercentFormatter(1, decimals))
        axis.set_label_text(f"Markers of {labels.fitted(name, 110)} present")


def _draw_questioned(axes: Axes, questioned: Sequence[PlacedText], width: int) -> None:
    points = np.array([(text.first, text.second) for text in questioned])
    axes.plot(*points.T, **labels.marker(None), zorder=4)
    named = questioned[:MOST_NAMED]
    names = labels.distinct([text.name for text in named], width / 3)
    placing.name_points(
        axes,
        points[: len(named)],
        names,
        [TEXT] * len(named),
        points,
        size=FONT_SIZE - 1,
        reach=width / 3,
        tidy=False,
    )
    for text in axes.texts:  # a name may lie over the sets' samples
        text.set_bbox({"facecolor": PAGE, "alpha": 0.7, "linewidth": 0, "pad": 0.5})
