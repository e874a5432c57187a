"""A person's name, as it stands among other words in the name of a file or a folder."""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

WORD = re.compile(r"[^\s_.,()\[\]–—-]+")
DASH = re.compile(r"\s+[–—-]+\s+|_-_")
DOWNLOADED_AGAIN = re.compile(r"\s?\(\d{1,2}\)\Z")
# An underscore parts a title from a name that has spaces, unless a surname may follow it.
UNDERSCORED_TITLE = re.compile(r"(?P<name>[^_]+ [^_]+)_+[a-z].*")
# Words for a piece of work, which are nobody's name
TITLE = re.compile(
    r"(?:essay|assignment|assign|paper|report|review|reflection|response|summary|draft|final"
    r"|homework|hw|coursework|project|task|midterm|exam|quiz|journal|thesis|chapter|sample|old"
    r"|earlier|previous|copy|submission)s?\d*"
    r"|(?:unit|week|term|test|lab|letter|story|part)\d+"
)
# Words that open a title after a full name, but may be a surname or an initial after a first name
LIKELY_TITLE = re.compile(
    r".|first|second|third|unit|week|term|test|lab|letter|story|part|spring|summer|autumn|fall"
)
COMMON_SHARE = 2 / 3  # of a folder's names, for a word in them to be the assignment's
COMMON_NAMES = 3

Words = tuple[str, ...]


@dataclass(frozen=True)
class Name:
    """The name on a file.

    `account` is an id by which a learning platform knows the person in every assignment. `number`
    is an id that tells two people apart only within one assignment.
    """

    text: str
    account: str | None = None
    number: str | None = None

    @functools.cached_property
    def words(self) -> Words:
        """The name's words, without their case or what parts them. `Lee, Ann` is `Ann Lee`."""
        surname, comma, given = self.text.partition(", ")
        return split(f"{given} {surname}" if comma else self.text) or (self.text,)

    @property
    def stems(self) -> list[Words]:
        """Lists what the name may be if its end is a number or a title. The whole comes first."""
        stems = [self.words]
        for length in range(len(self.words) - 1, 0, -1):
            following = self.words[length]
            if _has_digit(following) or (length > 1 and LIKELY_TITLE.fullmatch(following)):
                stems.append(self.words[:length])
        return stems

    @property
    def spellings(self) -> set[str]:
        """Returns the name as one word without accents, with the surname first or last."""
        letters = [_plain(word) for word in self.words]
        if any(map(_has_digit, letters)):
            return set()
        return {"".join(letters[cut:] + letters[:cut]) for cut in range(len(letters))}


def split(text: str) -> Words:
    """Splits a name into words, ignoring their case and what parts them."""
    return tuple(_folded(word) for word in WORD.findall(text))


def without_titles(labels: Sequence[str]) -> list[str]:
    """Cuts the title of the work from each of the `labels`, which are those of one folder."""
    labels = [DOWNLOADED_AGAIN.sub("", label) or label for label in labels]
    side = _side_of_names([DASH.split(label) for label in labels])
    names = [_without_title(_beside_dash(label, side)) for label in labels]
    while (shorter := _without_common_words(names)) != names:
        names = shorter
    return names


def _side_of_names(labels: Sequence[list[str]]) -> int:
    """Says whether names come before a dash (0) or after it (-1). They vary more than titles do."""
    dashed = [parts for parts in labels if len(parts) > 1]
    firsts = {split(parts[0]) for parts in dashed}
    lasts = {split(parts[-1]) for parts in dashed}
    is_one_title = len(lasts) >= COMMON_NAMES * len(firsts) and len(dashed) > len(labels) / 2
    looks_like_names = all(len(words) > 1 and not _is_title(words) for words in lasts)
    return -1 if is_one_title and looks_like_names else 0


def _beside_dash(label: str, side: int) -> str:
    parts = DASH.split(label)
    if side:
        parts.reverse()
    return next((part for part in parts if not _is_title(split(part))), label)


def _is_title(words: Words) -> bool:
    return not words or any(map(TITLE.fullmatch, words[:1]))


def _without_title(label: str) -> str:
    """Keeps the first run of words that are no title. A label that has none stays whole."""
    if underscored := UNDERSCORED_TITLE.fullmatch(label):
        label = label if _is_title(split(label)) else underscored["name"]
    words = list(WORD.finditer(label))
    kept: list[re.Match[str]] = []
    in_title = False
    for word in words:
        folded = _folded(word[0])
        in_title = bool(TITLE.fullmatch(folded)) or (in_title and folded.isdigit())
        if not in_title:
            kept.append(word)
        elif kept:
            break
    if not kept or len(kept) == len(words):
        return label
    return label[kept[0].start() : kept[-1].end()]


def _without_common_words(names: list[str]) -> list[str]:
    """Cuts a last or first word that most of the names have, as `Rivers` in `Ann Lee Rivers`."""
    words = [split(name) for name in names]
    last = _common_ends(words)
    first = _common_ends(each[::-1] for each in words)
    shorter = []
    for name, own in zip(names, words, strict=True):
        spans = [word.span() for word in WORD.finditer(name)]
        if len(own) > 1 and own[-1] in last:
            name = name[: spans[-2][1]]
        elif len(own) > 2 and own[0] in first and not any(map(_has_digit, own[1:])):
            name = name[spans[1][0] :]
        shorter.append(name)
    return shorter


def _common_ends(names: Iterable[Words]) -> set[str]:
    """Returns the last words that follow most of the different beginnings."""
    beginnings = defaultdict(set)
    everyone = set()
    for words in names:
        everyone.add(words[:-1] or words)
        if len(words) > 1 and not _has_digit(words[-1]):
            beginnings[words[-1]].add(words[:-1])
    least = max(COMMON_NAMES, COMMON_SHARE * len(everyone))
    return {word for word, before in beginnings.items() if len(before) >= least}


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


def _plain(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word)))


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))
