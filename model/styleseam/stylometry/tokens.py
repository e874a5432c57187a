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
ITALICS_MARK = re.compile(r"(?<![\w*])[_*`]{1,3}(?=[\w\"'])|(?<=[\w.,;:!?\"'])[_*`]{1,3}(?![\w*])")
SINGLE_QUOTE = re.compile(r"(?<![\w.,;:!?])'(?=\w)|(?<=[.,;:!?-])'(?!\w)")  # not an apostrophe
TITLE = re.compile(r"\b(Mr|Mrs|Ms|Dr|St)\.")
TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛′´`", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("–—―", "--")
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("\u00ad\u200b\ufeff", "")
)


def tokenize(text: str) -> list[str]:
    """Splits a text into words and single punctuation marks, and keeps their case."""
    return TOKEN.findall(text)


def commonest(texts: Iterable[Iterable[str]], count: int) -> list[str]:
    """Returns the items that occur in the most texts, most widespread first."""
    text_counts = Counter(item for text in texts for item in set(text))
    return sorted(text_counts, key=lambda item: (-text_counts[item], item))[:count]


def character_ngrams(text: str, length: int) -> np.ndarray:
    """Returns a 64-bit code for every run of `length` characters, the same on every machine."""
    code_points = np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4")
    return ngram_codes(code_points.astype(np.uint64), length)


def plain(text: str) -> str:
    """Removes what a typesetter decides: the shape of quotes and dashes, and where lines break."""
    text = text.translate(TYPOGRAPHY)
    text = LONG_RUN.sub(_in_canonical_order, text)
    text = unicodedata.normalize("NFKC", text)
    text = " ".join(text.split())
    text = re.sub(r" ?-(?: ?-)++ ?", "--", text)
    return re.sub(r"(?<=\w)- (?=\w)", "-", text)  # a line may be wrapped at a hyphen


def _in_canonical_order(run: re.Match[str]) -> str:
    """Sorts a run's combining marks, which leaves its normal form as it was.

    `unicodedata` would sort them itself, but in quadratic time.
    """
    if unicodedata.is_normalized("NFKD", run[0]):
        return run[0]
    decomposed = "".join(unicodedata.normalize("NFKD", character) for character in run[0])
    groups = itertools.groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
    return "".join("".join(sorted(group, key=unicodedata.combining)) for _, group in groups)


def neutral(text: str) -> str:
    """Returns the `plain` text without the rest of a house style.

    That is the choice of single or double quotes, marks for italics, the stop in "Mr.", and the
    spaces in an ellipsis.
    """
    text = plain(ITALICS_MARK.sub("", text))
    text = SINGLE_QUOTE.sub('"', text)
    text = TITLE.sub(r"\1", text)
    return text.replace(". . .", "...")


def count_words(text: str) -> int:
    """Counts the tokens that begin with a letter or a digit."""
    return sum(token[0].isalnum() for token in tokenize(plain(text)))


def word_code(word: str) -> int:
    """Returns a number for a token, the same on every machine."""
    return zlib.crc32(word.encode("utf-8", "replace"))


def ngram_codes(codes: np.ndarray, length: int) -> np.ndarray:
    """Returns a 64-bit code for every run of `length` items."""
    runs = np.zeros(max(0, len(codes) - length + 1), dtype=np.uint64)
    for offset in range(length):
        runs = runs * np.uint64(0x110003) + codes[offset : offset + len(runs)] + np.uint64(1)
    return runs


def lookup(vocabulary: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Returns each code's place in a sorted vocabulary, or -1 if it is not there."""
    places = np.minimum(np.searchsorted(vocabulary, codes), len(vocabulary) - 1)
    return np.where(vocabulary[places] == codes, places, -1)


def commonest_codes(texts: Iterable[np.ndarray], count: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns the codes that occur in the most texts, sorted, and how many texts have each."""
    once_per_text = np.concatenate([np.unique(text) for text in texts])
    codes, text_counts = np.unique(once_per_text, return_counts=True)
    kept = np.sort(np.argsort(-text_counts, kind="stable")[:count])
    return codes[kept], text_counts[kept]
