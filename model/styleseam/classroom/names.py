"""The matching of the names on earlier work to the names on submissions."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

# A word that belongs to the title of a piece of work, and not to a person's name
TITLE = re.compile(
    r"\d|^(?:.|essay|assignment|assign|paper|report|review|reflection|response|summary|draft"
    r"|final|first|second|third|homework|hw|coursework|project|task|unit|week|term|midterm|exam"
    r"|test|quiz|lab|journal|letter|story|thesis|chapter|part|sample|old|earlier|previous|copy"
    r"|spring|summer|autumn|fall)s?$"
)

Words = tuple[str, ...]


def split(name: str) -> Words:
    """Splits a name into words, ignoring their case and what separates them."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return tuple(re.findall(r"[^\s_.,-]+", folded))


def owners(name: str, writers: Mapping[str, Words]) -> list[str]:
    """Finds whose earlier work has this name on it. `writers` has the words of each one's name.

    One of the two names must be the start of the other. The longest match wins, and then an exact
    one. A tie between different names has no owner, because a stranger's earlier work would speak
    against an honest writer.
    """
    words = split(name)
    fits = {}
    for writer, writer_words in writers.items():
        if length := _match_length(writer_words, words):
            fits[writer] = (length, writer_words == words)
    best_fit = max(fits.values(), default=None)
    best = [writer for writer, fit in fits.items() if fit == best_fit]
    different_names = {writers[writer] for writer in best}
    return best if len(different_names) == 1 else []


def is_loose_match(writer: str, name: str) -> bool:
    """Says whether two different names match by their first word alone."""
    writer_words = split(writer)
    words = split(name)
    return words != writer_words and _match_length(words, writer_words) == 1


def people(writer: str, names: Iterable[str]) -> list[str]:
    """Lists the different people whom `names`, which all match the writer's, may stand for.

    What follows the writer's name may be a title or a surname. A number, a word for a piece of
    work, or what follows a dash is a title. Anything else may tell two people apart.
    """
    length = len(split(writer))
    by_surname: dict[str, str] = {}
    for name in names:
        words = split(name)
        if len(words) == length:
            by_surname.setdefault("", name)
        elif len(words) > length:
            is_title = TITLE.search(words[length]) or _is_set_off(name, length)
            if not is_title:
                by_surname.setdefault(words[length], name)
    return sorted(by_surname.values())


def _is_set_off(name: str, length: int) -> bool:
    """Says whether what follows the first `length` words is parted from them as a title is."""
    separators = re.findall(r"(?<=[^\s_.,-])[\s_.,-]+(?=[^\s_.,-])", name)
    if len(separators) < length:
        return False
    within = separators[: length - 1]
    after = separators[length - 1]
    return len(after) > 1 or (after == "_" and length > 1 and "_" not in within)


def _match_length(first: Words, second: Words) -> int:
    """Returns the length of the shorter name if it starts the other, or else 0."""
    length = min(len(first), len(second))
    return length if first[:length] == second[:length] else 0
