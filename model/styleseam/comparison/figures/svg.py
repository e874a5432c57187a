"""The style of every figure, and its SVG: as a file of its own, or to go inside a page."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import matplotlib.style
from lxml import etree
from matplotlib.figure import Figure

from styleseam.console import shown

SVG = "{http://www.w3.org/2000/svg}"
POINTS_PER_INCH = 72
# A page swaps these colours for its own variables, which follow the reader's theme.
TEXT = "#1c1c1c"
SOFT = "#555555"
LINE = "#bbbbbb"
PAGE = "#ffffff"
# Each is readable as text on white.
INKS = ("#0062b0", "#b84a00", "#00784a", "#b0237a", "#6b46c1", "#7a6a00", "#00737f", "#c4161c")
VARIABLES = {TEXT: "text", SOFT: "soft", LINE: "line", PAGE: "page"}
VARIABLES |= {ink: f"ink{number}" for number, ink in enumerate(INKS)}
FONTS = "'DejaVu Sans', system-ui, sans-serif"
FONT_SIZE = 12
STYLE = {
    # Names stay text, which the viewer shapes in any script, and a reader can search.
    "svg.fonttype": "none",
    "text.parse_math": False,
    "text.hinting": "none",  # or names would be measured in whole pixels
    "font.size": FONT_SIZE,
    "lines.solid_capstyle": "butt",
    "axes.edgecolor": LINE,
    "text.color": TEXT,
    "axes.labelcolor": TEXT,
    "xtick.color": SOFT,
    "ytick.color": SOFT,
    "xtick.labelsize": FONT_SIZE - 1,
    "ytick.labelsize": FONT_SIZE - 1,
    "axes.labelsize": FONT_SIZE - 1,
}


@contextmanager
def any_script() -> Iterator[None]:
    """Hides the warnings about letters that our font lacks, which the viewer's fonts will draw."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph .* missing|Matplotlib currently does not support")
        yield


@contextmanager
def drawing(width: float, height: float, salt: str) -> Iterator[Figure]:
    """Opens a figure, sized in points. `salt` keeps the ids of two figures in one page apart."""
    with matplotlib.style.context(["default", STYLE | {"svg.hashsalt": salt}]), any_script():
        yield Figure((width / POINTS_PER_INCH, height / POINTS_PER_INCH), dpi=POINTS_PER_INCH)


def label(name: str) -> str:
    """Returns a name as one line of characters that XML allows."""
    return re.sub("[\ufffe\uffff]", "\ufffd", shown(name))


def finished(figure: Figure, description: str, tooltips: Mapping[str, str]) -> str:
    """Returns a figure as SVG. `tooltips` has what the pointer shows, by an artist's gid."""
    no_metadata = dict.fromkeys(["Date", "Format", "Type", "Creator"])
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata=no_metadata)
    parser = etree.XMLParser(remove_comments=True, remove_blank_text=True)
    root = etree.fromstring(file.getvalue(), parser)
    for group in root.iter(f"{SVG}g"):
        gid = group.attrib.pop("id", None)
        if gid in tooltips:
            title = etree.Element(f"{SVG}title")
            title.text = label(tooltips[gid])
            group.insert(0, title)
    for element in root.iterfind(".//*[@style]"):
        element.set("style", re.sub(r"'DejaVu Sans'[^;]*", FONTS, element.get("style")))
    root.attrib.update({"role": "img", "aria-label": description})
    return "<!-- styleseam -->\n" + etree.tostring(root, encoding="unicode")


def width_of(drawn: str) -> float:
    """Returns the width of a finished figure, in points."""
    return float(etree.fromstring(drawn).get("width").removesuffix("pt"))


def inlined(drawn: str) -> str:
    """Prepares a finished figure to go inside a page, whose width and colours it then takes."""
    root = etree.fromstring(drawn)
    etree.strip_elements(root, f"{SVG}style")  # its rule would apply to the whole page
    del root.attrib["width"], root.attrib["height"]
    for element in root.iterfind(".//*[@style]"):
        element.set("style", re.sub(r"#\w{6}", _variable, element.get("style")))
    return etree.tostring(root, encoding="unicode")


def _variable(colour: re.Match[str]) -> str:
    return f"var(--{VARIABLES[colour[0]]})" if colour[0] in VARIABLES else colour[0]
