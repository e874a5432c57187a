"""How every figure is drawn, and turned into SVG: as a file of its own, or to go inside a page."""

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
# Each is readable as text on white. A page swaps them for its own variables, which follow the reader's theme.
TEXT, SOFT, LINE, PAGE = "#1c1c1c", "#555555", "#bbbbbb", "#ffffff"
INKS = ("#0062b0", "#b84a00", "#00784a", "#b0237a", "#6b46c1", "#7a6a00", "#00737f", "#c4161c")
VARIABLES = {TEXT: "text", SOFT: "soft", LINE: "line", PAGE: "page"} | {
    ink: f"ink{i}" for i, ink in enumerate(INKS)
}
FONT_SIZE = 12
STYLE = {
    "svg.fonttype": "none",  # names stay text, which the viewer shapes in any script, and a reader can search
    "text.parse_math": False,
    "font.size": FONT_SIZE,
    "axes.edgecolor": LINE,
    **dict.fromkeys(["text.color", "axes.labelcolor"], TEXT),
    **dict.fromkeys(["xtick.color", "ytick.color"], SOFT),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize"], FONT_SIZE - 1),
}


@contextmanager
def drawing(width: float, height: float, salt: str) -> Iterator[Figure]:
    """Sizes are in points. `salt` keeps the ids of two figures in one page apart."""
    with (
        matplotlib.style.context(["default", STYLE | {"svg.hashsalt": salt}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", r"Glyph .* missing|Matplotlib currently does not support")
        yield Figure((width / 72, height / 72), dpi=72)


def label(name: str) -> str:
    """One line, of characters that XML allows."""
    return re.sub("[\ufffe\uffff]", "\ufffd", shown(name))


def finished(figure: Figure, description: str, tips: Mapping[str, str]) -> str:
    """`tips` has what the pointer shows, by an artist's gid."""
    metadata = dict.fromkeys(["Date", "Format", "Type", "Creator"])
    figure.savefig(file := io.BytesIO(), format="svg", metadata=metadata)
    root = etree.fromstring(
        file.getvalue(), etree.XMLParser(remove_comments=True, remove_blank_text=True)
    )
    for group in root.iter(f"{SVG}g"):
        if (name := group.attrib.pop("id", None)) in tips:
            group.insert(0, title := etree.Element(f"{SVG}title"))
            title.text = label(tips[name])
    for element in root.iterfind(".//*[@style]"):
        element.set(
            "style",
            re.sub(
                r"'DejaVu Sans'[^;]*", "'DejaVu Sans', system-ui, sans-serif", element.get("style")
            ),
        )
    root.attrib.update({"role": "img", "aria-label": description})
    return "<!-- styleseam -->\n" + etree.tostring(root, encoding="unicode")


def inlined(drawn: str) -> str:
    """A finished figure, to go inside a page, whose width and colours it then takes."""
    root = etree.fromstring(drawn)
    etree.strip_elements(root, f"{SVG}style")  # its rule would apply to the whole page
    del root.attrib["width"], root.attrib["height"]
    for element in root.iterfind(".//*[@style]"):
        element.set("style", re.sub(r"#\w{6}", _variable, element.get("style")))
    return etree.tostring(root, encoding="unicode")


def _variable(colour: re.Match[str]) -> str:
    return f"var(--{VARIABLES[colour[0]]})" if colour[0] in VARIABLES else colour[0]
