"""Tells from a folder's layout who wrote each of its files, and of which work each is a part.

A subfolder is usually an author. The exceptions are those that people keep beside their authors or
around them, such as `drafts` or `known`.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

# Where the R package stylo keeps its known texts, as Author_Title.txt.
STYLO_FOLDERS = frozenset(["corpus", "primary_set", "reference_set", "training_set"])
# Folders that hold all the known texts, so that no folder beside one is an author.
KNOWN_FOLDERS = STYLO_FOLDERS | {"known", "candidates"}
# Folders whose name is no author's, and which may hold several authors' texts.
SPARE_FOLDERS = frozenset(
    re.split(
        r"\s+",
        "archive backup backups drafts extra extras joint misc notes old output results unused",
    )
)
# Folders that may hold several authors' texts, or else be a group of texts in their own right.
SHELF_FOLDERS = frozenset(
    re.split(r"\s+", "authors books data essays letters novels plays poems stories texts txt")
)
# The names, of a folder or in place of an author, that mark the texts whose authors are sought.
QUESTIONED = frozenset(["unknown", "questioned", "disputed", "secondary_set", "test_set"])
ARTICLES = re.compile(r"(?i)the|an?|der|die|das|eine?|l[aeo]s?|el|il|une?|una")
NUMBERED = re.compile(r"(.+)[ _-]\d+(?:\.\w+)?")
NAMED_PART = re.compile(r"(?i)(.*[ _/-]|)(?:ch|chap|chapter|part|vol|volume)[ _.-]*\d+(?:\.\w+)?")


@dataclass(frozen=True)
class Credit:
    """A file's author, if it has one, and the file or folder that is the whole of its work."""

    author: str | None
    work: PurePath


def assign(paths: Sequence[PurePath], depth: int = 0) -> dict[PurePath, Credit]:
    """Credits each of the files, which lie `depth` or more folders below the corpus's own.

    An author may be one of the names in QUESTIONED, and the caller decides what follows from that.
    """
    loose = [path for path in paths if len(path.parts) == depth + 1]
    subfolders = _subfolders(paths, depth)
    credited = dict(_loose_credits(loose, subfolders))
    loose_authors = authors(credited)
    has_known_folder = any(name.lower() in KNOWN_FOLDERS for name in subfolders)
    for name, inside in subfolders.items():
        below = assign(inside, depth + 1)
        if name.lower() in QUESTIONED or name in loose_authors:
            credited |= as_one_author(inside, name, depth + 1)
        elif _is_collection(name, below, depth + 1, loose_authors):
            credited |= below
        elif _is_spare(name, loose_authors, has_known_folder):
            credited |= as_one_author(inside, None, depth + 1)
        else:
            credited |= as_one_author(inside, name, depth + 1)
    return credited


def as_one_author(
    paths: Sequence[PurePath], author: str | None, depth: int
) -> dict[PurePath, Credit]:
    """Credits the files of one author's folder. Each file or subfolder in it is a work."""
    return {path: Credit(author, PurePath(*path.parts[: depth + 1])) for path in paths}


def whole_works(works: Sequence[str], writers: Sequence[str | None]) -> list[str]:
    """Returns the works with `Bleak_1.txt` and `Bleak_2.txt` as parts of one.

    If that would leave a writer with a single work, the numbers more likely tell works apart,
    unless they are said to be of chapters or volumes.
    """
    works = [match[1] if (match := NAMED_PART.fullmatch(work)) else work for work in works]
    stems = [match[1] if (match := NUMBERED.fullmatch(work)) else work for work in works]
    stem_counts = Counter(writer for writer, _ in set(zip(writers, stems, strict=True)))
    return [
        stem if stem_counts[writer] > 1 else work
        for writer, stem, work in zip(writers, stems, works, strict=True)
    ]


def _subfolders(paths: Sequence[PurePath], depth: int) -> dict[str, list[PurePath]]:
    subfolders: dict[str, list[PurePath]] = {}
    for path in paths:
        if len(path.parts) > depth + 1:
            subfolders.setdefault(path.parts[depth], []).append(path)
    return subfolders


def author_in_name(path: PurePath) -> str | None:
    """Returns the author of a file that is named `Author_Title`."""
    author, _, title = path.stem.partition("_")
    return author if author and title else None


def _loose_credits(
    loose: Sequence[PurePath], subfolders: Collection[str]
) -> Iterator[tuple[PurePath, Credit]]:
    """Credits files by their names. Beside subfolders, `read_me.txt` is more likely a note."""
    prefixes = Counter(map(author_in_name, loose))
    named_files = len(loose) - prefixes[None]
    is_beside_stylo = any(name.lower() in STYLO_FOLDERS for name in subfolders)
    for path in loose:
        author = author_in_name(path)
        if author and is_beside_stylo:  # stylo writes its lists, settings and figures there
            counts = not author[0].islower() and path.suffix.lower() == ".txt"
        elif author and subfolders:
            is_recurring = prefixes[author] > 1 or author in subfolders
            counts = not author[0].islower() or is_recurring or named_files > 2 * len(subfolders)
        else:
            counts = True
        yield path, Credit(author if counts else None, path)


def authors(credited: dict[PurePath, Credit]) -> set[str]:
    """Returns the authors of the files that are not questioned."""
    names = {credit.author for credit in credited.values()}
    return {author for author in names if author and author.lower() not in QUESTIONED}


def _is_collection(
    name: str, below: dict[PurePath, Credit], depth: int, loose_authors: set[str]
) -> bool:
    """Says whether a subfolder holds authors. `below` credits its files as if it did."""
    inside = authors(below)
    if not inside:
        return False
    if name.lower() in KNOWN_FOLDERS | SPARE_FOLDERS | SHELF_FOLDERS:
        return True
    if not inside.isdisjoint(loose_authors):
        return True
    if len(inside) < 2:
        return False
    if any(path.parts[depth].lower() in KNOWN_FOLDERS for path in below):
        return True
    if name.lower() in {author.lower() for author in inside}:
        return False
    return _folders_match_names(below) or (name[0].islower() and _names_recur(below))


def _folders_match_names(below: dict[PurePath, Credit]) -> bool:
    """Says whether every file is like `Dickens/Dickens_Bleak.txt`, and none like a chapter."""
    return all(author_in_name(path) == path.parent.name and _is_titled(path) for path in below)


def _names_recur(below: dict[PurePath, Credit]) -> bool:
    """Says whether most files start with a name that another has too, as few titles do."""
    prefixes = Counter(author_in_name(path) for path in below if _is_titled(path))
    recurring = [
        count
        for prefix, count in prefixes.items()
        if prefix and count > 1 and not prefix[0].islower() and not ARTICLES.fullmatch(prefix)
    ]
    return len(recurring) > 1 and 2 * sum(recurring) > len(below)


def _is_titled(path: PurePath) -> bool:
    return not any(map(str.isdigit, path.stem))


def _is_spare(name: str, loose_authors: set[str], has_known_folder: bool) -> bool:
    """Says whether a subfolder that holds no authors is not an author either."""
    if name.lower() in SPARE_FOLDERS | STYLO_FOLDERS:
        return True
    if name.lower() in KNOWN_FOLDERS or not name[0].islower():
        return False
    # Among names with capitals, one without is no name.
    is_odd = len(loose_authors) > 1 and not any(author[0].islower() for author in loose_authors)
    return is_odd or has_known_folder
