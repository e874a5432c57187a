"""Words, punctuation marks and character n-grams."""

import itertools
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable

import numpy as np

TOKEN = re.compile(r"\w+(?:['’]\w+)*|[^\w\s]")
SENTENCE_BREAK = re.compile(r"[.!?][\"'”’)]*\s+[\"'“‘(]*[A-Z]")
LONG_RUN = re.compile(r"[^\x00-\u02ff]{64,}")  # in which there may be many combining marks in a row
TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛′´`", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("–—―", "--")
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
)


def tokenize(text: str) -> list[str]:
    """Words and single punctuation marks, with their case."""
    return TOKEN.findall(text)


def commonest(texts: Iterable[Iterable[str]], count: int) -> list[str]:
    """The items that occur in the most texts, most widespread first."""
    spread = Counter(item for text in texts for item in set(text))
    return sorted(spread, key=lambda item: (-spread[item], item))[:count]


def character_ngrams(text: str, length: int) -> np.ndarray:
    """A 64-bit code for every run of `length` characters, the same on every machine."""
    return ngram_codes(
        np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4").astype(np.uint64), length
    )


def plain(text: str) -> str:
    """The text without what an editor or typesetter decides: the shape of quotes and dashes, and where lines break."""
    text = unicodedata.normalize(
        "NFKC", LONG_RUN.sub(_in_canonical_order, text.translate(TYPOGRAPHY))
    )
    text = " ".join(text.split())
    text = re.sub(r" ?-(?: ?-)++ ?", "--", text)
    return re.sub(r"(?<=\w)- (?=\w)", "-", text)  # a line may be wrapped at a hyphen


def _in_canonical_order(run: re.Match[str]) -> str:
    """Changes nothing in the normal form. `unicodedata` would sort the marks itself, but in quadratic time."""
    if unicodedata.is_normalized("NFKD", run[0]):
        return run[0]
    decomposed = "".join(unicodedata.normalize("NFKD", character) for character in run[0])
    groups = itertools.groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
    return "".join("".join(sorted(group, key=unicodedata.combining)) for _, group in groups)


def neutral(text: str) -> str:
    """`plain`, and without the rest of a house style: single or double quotes, marks for italics, the stop in "Mr."."""
    text = re.sub(
        r"(?<![\w*])[_*`]{1,3}(?=[\w\"'])|(?<=[\w.,;:!?\"'])[_*`]{1,3}(?![\w*])", "", text
    )
    text = re.sub(r"(?<![\w.,;:!?])'(?=\w)|(?<=[.,;:!?-])'(?!\w)", '"', plain(text))
    return re.sub(r"\. \. \.", "...", re.sub(r"\b(Mr|Mrs|Ms|Dr|St)\.", r"\1", text))


def count_words(text: str) -> int:
    return sum(token[0].isalnum() for token in tokenize(plain(text)))


def word_code(word: str) -> int:
    """A number for a token, the same on every machine."""
    return zlib.crc32(word.encode("utf-8", "replace"))


def ngram_codes(codes: np.ndarray, length: int) -> np.ndarray:
    """A 64-bit code for every run of `length` items."""
    runs = np.zeros(max(0, len(codes) - length + 1), dtype=np.uint64)
    for offset in range(length):
        runs = runs * np.uint64(0x110003) + codes[offset : offset + len(runs)] + np.uint64(1)
    return runs


def lookup(vocabulary: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each code's place in a sorted vocabulary, or -1."""
    places = np.minimum(np.searchsorted(vocabulary, codes), len(vocabulary) - 1)
    return np.where(vocabulary[places] == codes, places, -1)


def commonest_codes(texts: Iterable[np.ndarray], count: int) -> tuple[np.ndarray, np.ndarray]:
    """The codes that occur in the most texts, sorted by code, and the number of texts that have each."""
    codes, spread = np.unique(
        np.concatenate([np.unique(text) for text in texts]), return_counts=True
    )
    kept = np.sort(np.argsort(-spread, kind="stable")[:count])
    return codes[kept], spread[kept]
