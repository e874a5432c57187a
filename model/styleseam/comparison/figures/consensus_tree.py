"""The consensus tree of a comparison, with its root on the left and the support at each fork."""

import functools
from collections.abc import Sequence

from matplotlib.collections import LineCollection

from styleseam.comparison.figures import labels
from styleseam.comparison.figures.dendrogram import Position, draw_leaves
from styleseam.comparison.figures.sheet import open_sheet
from styleseam.comparison.figures.svg import FONT_SIZE, TEXT
from styleseam.comparison.nodes import Clade, ComparedText

LEVEL_WIDTH = 28  # the fewest points from one fork to the next, in which a support is written
HOW_TO_READ = (
    "Majority-rule consensus of Ward's trees, one for each step. A number is the percentage of the "
    "trees that have that group. The length of a branch means nothing."
)


@functools.lru_cache(2)  # a page and a file may both need it
def draw(
    texts: tuple[ComparedText, ...], clades: tuple[Clade, ...], method: str, width: int
) -> str:
    """Draws the tree as SVG, `width` points wide or as much wider as its depth needs."""
    children = _children(clades, len(texts))
    positions = _positions(children, len(texts))
    depth = positions[-1][0]
    names = labels.distinct([text.name for text in texts], width / 2)
    names_width = max(map(labels.text_width, names)) + 14
    width = max(width, round(depth * LEVEL_WIDTH + names_width + 4))
    height = labels.ROW_HEIGHT * len(texts)
    key = labels.author_key(labels.author_markers(texts))
    with open_sheet("consensus", width, height, key, f"{method}. {HOW_TO_READ}") as sheet:
        axes = sheet.axes(left=4, right=names_width)
        axes.set(xlim=(depth, 0), ylim=(len(texts) - 0.5, -0.5))
        axes.set_axis_off()
        branches = []
        for (level, _), below in zip(positions[len(texts) :], children, strict=True):
            rows = [positions[child][1] for child in below]
            branches.append([(level, min(rows)), (level, max(rows))])
            branches += [[(level, positions[child][1]), positions[child]] for child in below]
        lines = LineCollection(branches, colors=TEXT, linewidths=1, clip_on=False)
        axes.add_collection(lines, autolim=False)
        for clade, position in zip(clades[:-1], positions[len(texts) : -1], strict=True):
            percent = f"{100 * clade.support:.0f}"
            labels.write(axes, percent, position, (-3, 3), size=FONT_SIZE - 2, ha="right")
        draw_leaves(axes, texts, names, positions)
        return sheet.finished(f"A consensus tree of {len(texts):,} texts", labels.tooltips(texts))


def _children(clades: Sequence[Clade], count: int) -> list[list[int]]:
    """Lists the nodes just below each clade. The texts come first, so node `count` is clade 0."""
    highest = list(range(count))  # of the nodes so far that hold each text
    children = []
    for number, clade in enumerate(clades):
        children.append(list(dict.fromkeys(highest[text] for text in clade.texts)))
        for text in clade.texts:
            highest[text] = count + number
    return children


def _positions(children: Sequence[Sequence[int]], count: int) -> list[Position]:
    """Places every node, one level above its highest child."""
    rows: dict[int, float] = {}
    waiting = [count + len(children) - 1]
    while waiting:
        node = waiting.pop()
        if node < count:
            rows[node] = float(len(rows))
        else:
            waiting += reversed(children[node - count])
    positions = [(0.0, rows[text]) for text in range(count)]
    for below in children:
        levels, child_rows = zip(*(positions[child] for child in below), strict=True)
        positions.append((max(levels) + 1, (min(child_rows) + max(child_rows)) / 2))
    return positions
