"""Restores the letters that TeX draws in pieces, or under codes of its own.

A mended text keeps its length, so that each character can still be found on the page. `finished`
then takes the padding out of a line.
"""

import re
import unicodedata
from collections import defaultdict

from styleseam.formats.readers.textlayer import TextLayer

GONE = "\uffff"  # padding inside a word
BLANK = "\u2000"  # padding between words
LIGATURES = range(0xFB00, 0xFB07)
FINISHED = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in LIGATURES},
    ord(GONE): "",
    0xF0B7: "•",  # Word's bullets come from fonts of symbols.
    0xF0A7: "▪",
    **dict.fromkeys([0x02, 0xFFFE], "-"),  # PDFium's marks for a hyphen and the line end after it
}
COMBINING = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        (
            "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
            "\u0327\u0328"
        ),
        strict=True,
    )
)
ACCENT = re.compile(f"[{''.join(COMBINING)}]")
LETTER = re.compile("[A-Za-zıȷÆæØø]")
DOTTED = {"ı": "i", "ȷ": "j"}
DOT_BELOW = "\u0323"
STROKED = {"l": "ł", "L": "Ł"}
LOOSE_PADDING = re.compile(rf"(?<![\s{GONE}])[\s{GONE}]*{GONE}[\s{GONE}]*")
REACH = 250  # characters: how far from its letter an accent may be given
CELL = 8  # points, of the grid in which letters are looked up
RAISED = 0.45  # of the type's size: how far from a letter's baseline its accent may be drawn
TOUCHING = 0.12  # of the type's size


def _table(*runs: tuple[int, str]) -> dict[str, str]:
    return {
        chr(start + offset): character
        for start, run in runs
        for offset, character in enumerate(run)
    }


# TeX's bitmap fonts do not say what their glyphs are. These are its two encodings for text.
OT1 = _table(
    (0x0B, "ﬀﬁﬂﬃﬄıȷ`´ˇ˘¯˚¸ßæœøÆŒØ"), (0x22, "”"), (0x5C, "“"), (0x5F, "˙"), (0x7B, "–—˝˜¨")
)
T1 = _table(
    (0x00, "`´"),
    (0x03, "˜¨˝˚ˇ˘¯"),
    (0x10, "“”„«»–—"),
    (0x19, "ıȷﬀﬁﬂﬃﬄ"),
    (0x80, "ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£"),
    (0xD7, "Œ"),
    (0xF7, "œ"),
    (0xFF, "ß"),
)
OT1_SIGN = re.compile(r"[\x0b\x0c\x0e][a-z]|\x13e")
T1_SIGN = re.compile(r"[\x1b-\x1e][a-z]|(?<!\S)\x10[A-Za-z]")


class Glyphs:
    """Mends the pages of one file, in order. What earlier pages show of its encoding is kept."""

    def __init__(self, *, made_by_tex: bool) -> None:
        self._made_by_tex = made_by_tex
        self._ot1_signs = 0
        self._t1_signs = 0

    def mended(self, layer: TextLayer) -> str:
        text = self._decoded(layer)
        accents = {found.start(): COMBINING[found[0]] for found in ACCENT.finditer(text)}
        if self._made_by_tex:
            text = _with_strokes(layer, text)
            accents |= dict.fromkeys(_lowered_stops(layer, text), DOT_BELOW)
        return _closed_up(layer, _with_accents(layer, text, accents))

    def _decoded(self, layer: TextLayer) -> str:
        self._ot1_signs += len(OT1_SIGN.findall(layer.text))
        self._t1_signs += len(T1_SIGN.findall(layer.text))
        if not self._ot1_signs and not self._t1_signs:
            return layer.text
        table = OT1 if self._ot1_signs > self._t1_signs else T1
        return "".join(
            table[code] if code in table and layer.is_unmapped(index) else code
            for index, code in enumerate(layer.text)
        )


def finished(line: str) -> str:
    """Returns a piece of a mended text without its padding, and with ligatures spelt out."""
    return re.sub(f"{BLANK}+", " ", line).translate(FINISHED)


def _with_strokes(layer: TextLayer, text: str) -> str:
    """Restores "ł", whose stroke has the code of a space in TeX's own fonts."""

    def mended(found: re.Match[str]) -> str:
        stroke = found.start()
        if (
            not layer.is_drawn(stroke)
            or layer.origin(stroke + 1)[0] - layer.origin(stroke)[0] > 0.5
        ):
            return found[0]
        if abs(layer.origin(stroke + 1)[1] - layer.origin(stroke)[1]) > 0.5:
            return found[0]
        return GONE + STROKED[found[1]]

    return re.sub(" ([lL])", mended, text)


def _lowered_stops(layer: TextLayer, text: str) -> list[int]:
    """Finds the full stops that lie below the line, as TeX draws the dot of "ḥ"."""
    stops = re.finditer(r"\.(?= ?([a-z]))", text)
    return [
        stop.start()
        for stop in stops
        if 1 < layer.origin(stop.start(1))[1] - layer.origin(stop.start())[1] < 4
    ]


def _with_accents(layer: TextLayer, text: str, accents: dict[int, str]) -> str:
    """Joins each accent, given by its index and its combining mark, to the letter that it is on.

    Only their places tell: PDFium may give a capital's accent at the end of the line, and an
    accent that was typed for an apostrophe is on no letter.
    """
    if not accents:
        return text
    grid = defaultdict[tuple[int, int], list[int]](list)
    searched = 0
    for accent in sorted(accents):
        for found in LETTER.finditer(text, max(searched, accent - REACH), accent + REACH):
            x, y = layer.origin(found.start())
            grid[round(x / CELL), round(y / CELL)].append(found.start())
        searched = accent + REACH
    characters = list(text)
    for accent, mark in accents.items():
        letter = _letter_under(layer, accent, grid)
        if letter is not None:
            base = DOTTED.get(characters[letter], characters[letter])
            composed = unicodedata.normalize("NFC", base + mark)
            if len(composed) == 1:
                characters[letter] = composed
                characters[accent] = GONE
    return "".join(characters)


def _letter_under(
    layer: TextLayer, accent: int, grid: dict[tuple[int, int], list[int]]
) -> int | None:
    box = layer.bounds(accent)
    middle = (box.left + box.right) / 2
    baseline = layer.origin(accent)[1]
    for column in range(round(middle / CELL) - 2, round(middle / CELL) + 1):
        for row in range(round(baseline / CELL) - 1, round(baseline / CELL) + 2):
            for index in grid.get((column, row), [])[: 2 * CELL]:  # More would be unreadable.
                letter = layer.bounds(index)
                rim = (letter.right - letter.left) / 10
                is_level = abs(baseline - layer.origin(index)[1]) < RAISED * max(letter.size, CELL)
                if is_level and letter.left + rim < middle < letter.right - rim:
                    return index
    return None


def _closed_up(layer: TextLayer, text: str) -> str:
    """Takes out the spaces and line ends that PDFium put around an accent that is now gone."""

    def mended(found: re.Match[str]) -> str:
        run = found[0]
        if not run.strip(GONE):
            return run
        if found.start() > 0 and found.end() < len(text):
            before = layer.bounds(found.start() - 1)
            after = layer.bounds(found.end())
            rise = layer.origin(found.end())[1] - layer.origin(found.start() - 1)[1]
            if abs(rise) < 1 and after.left > before.left:
                touches = after.left - before.right < TOUCHING * max(before.size, CELL)
                return (GONE if touches else BLANK) * len(run)
        return re.sub(f"[ {GONE}]", BLANK, run)

    return LOOSE_PADDING.sub(mended, text) if GONE in text else text
