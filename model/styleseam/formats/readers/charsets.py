"""Decodes the bytes of an RTF file, whose encoding changes with the font."""

import codecs
from dataclasses import dataclass

DEFAULT = "cp1252"
DOCUMENT_CHARSETS = {"ansi": DEFAULT, "mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
# The code page of each \fcharset. A font with any other is in the document's code page.
CODE_PAGES = {
    0: 1252,
    77: 10000,
    78: 10001,
    79: 10003,
    80: 10008,
    81: 10002,
    83: 10005,
    84: 10004,
    85: 10006,
    86: 10081,
    87: 10021,
    88: 10029,
    89: 10007,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    179: 1256,
    180: 1256,
    181: 1255,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}
# Python knows the other code pages as "cp" and their number.
CODECS = {
    708: "iso8859_6",
    10000: "mac_roman",
    10001: "shift_jis",
    10002: "big5",
    10003: "euc_kr",
    10004: "mac_arabic",
    10005: "iso8859_8",  # It has the letters of Mac Hebrew, for which Python has no codec.
    10006: "mac_greek",
    10007: "mac_cyrillic",
    10008: "gb2312",
    10010: "mac_romanian",
    10017: "mac_cyrillic",
    10021: "tis_620",  # It has the letters of Mac Thai.
    10029: "mac_latin2",
    10079: "mac_iceland",
    10081: "mac_turkish",
    10082: "mac_croatian",
    20866: "koi8_r",
    21866: "koi8_u",
    **{28590 + part: f"iso8859_{part}" for part in (*range(1, 10), 13, 15)},
}
SYMBOL_CHARSET = 2
SYMBOLS = str.maketrans(
    (
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
        "\xa3\xa5\xae\xb3\xb4\xb7\xb8\xb9\xbb\xbc\xbe"
    ),
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤∞→≥×•÷≠≈…—",
)


def codec_for(code_page: int | None) -> str | None:
    """Returns the name of Python's codec for a Windows code page, if it has one."""
    try:
        return codecs.lookup(CODECS.get(code_page or 0, f"cp{code_page}")).name
    except LookupError:
        return None


@dataclass
class Font:
    """An entry of the font table."""

    name: str = ""
    charset: int | None = None
    codec: str | None = None

    def decode(self, data: bytes | bytearray, document_codec: str) -> str:
        if self.charset == SYMBOL_CHARSET and self.name.lstrip().startswith("Symbol"):
            return data.decode("latin-1").translate(SYMBOLS)
        return data.decode(self.codec or document_codec, "replace")
