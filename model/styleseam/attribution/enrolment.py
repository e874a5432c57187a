"""Which texts each author has, so that a repeat counts once."""

import hashlib
import logging
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np

from styleseam.attribution.store import Stored
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Text, as_document
from styleseam.formats.cautions import NO_PROSE
from styleseam.stylometry.tokens import plain

log = logging.getLogger(__name__)
Digests = dict[str, set[int]]  # 64 bits for each text of each author


def digest(author: str, text: str) -> int:
    return int.from_bytes(hashlib.sha256(f"{author}\0{text}".encode("utf-8", "replace")).digest()[:8], "little")


def spelling(author: str) -> str:
    """One for a name, whichever way a file system or a keyboard composes its accents."""
    return unicodedata.normalize("NFC", " ".join(author.encode("utf-8", "replace").decode().split()))


def new_texts(texts: Iterable[tuple[str, Text]], digests: Digests) -> Iterator[tuple[str, int, str]]:
    """The author, how many texts they had before, and the plain text, of each that `digests` lacks. It gains them."""
    for number, pair in enumerate(texts, 1):
        if isinstance(pair, str) or len(pair) != 2 or not isinstance(pair[0], str):
            raise StyleseamError(f"text {number}: needs an author's name and a text")
        name, document = spelling(pair[0]), as_document(pair[1])
        if document.all_passed_over:
            log.warning("text %d, by %r: %s", number, name, NO_PROSE)
            continue
        if not (text := plain(document.prose)) or not name:
            raise StyleseamError(f"text {number}: the {'text' if name else 'author'} is empty")
        if (key := digest(name, text)) not in (own := digests.setdefault(name, set())):
            own.add(key)
            yield name, len(own) - 1, text


def unpacked(stored: Stored) -> Digests:
    if not stored.names:
        return {}
    split = np.split(stored.arrays["digests"], np.cumsum(stored.arrays["counts"])[:-1])
    return {name: set(own.tolist()) for name, own in zip(stored.names, split, strict=True)}


def packed(digests: Digests) -> dict[str, np.ndarray]:
    """In the order of the names."""
    authors = [sorted(digests[name]) for name in sorted(digests)]
    return {
        "counts": np.array([len(own) for own in authors], dtype=np.int64),
        "digests": np.array([key for own in authors for key in own], dtype=np.uint64),
    }
