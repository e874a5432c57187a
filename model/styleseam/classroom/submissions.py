"""Reads a folder of submissions, and finds each writer's earlier work in another."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from styleseam import own_words
from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.corpus import TEXTS
from styleseam.formats.documents import read_document
from styleseam.formats.records import Report
from styleseam.formats.units import check_document
from styleseam.own_words import OwnWords
from styleseam.verification.population import MOST_CHARACTERS

MOST_FILES = 1000  # of submissions; there may be ten times as many earlier texts
TITLE = re.compile(
    r"\d|^(?:.|essay|assignment|assign|paper|report|review|reflection|response|summary|draft|final|first|second"
    r"|third|homework|hw|coursework|project|task|unit|week|term|midterm|exam|test|quiz|lab|journal|letter|story"
    r"|thesis|chapter|part|sample|old|earlier|previous|copy|spring|summer|autumn|fall)s?$"
)


@dataclass(frozen=True)
class Submission:
    """A file. `name` is its path below the folder, and `writer` is the first part of that, less a file's suffix.

    Without a `text`, `error` has the cause. `doubts` are about its earlier work.
    """

    path: Path
    name: str
    writer: str
    text: OwnWords | None
    error: str | None = None
    earlier: tuple["Submission", ...] = ()
    doubts: tuple[str, ...] = ()


def list_folder(
    folder: Path, report: Report, *, most: int = MOST_FILES, outside: Sequence[Path] = ()
) -> list[Path]:
    """Less what is `outside`, such as the earlier work or the last report, if that lies within it."""
    others = [
        path.resolve() for path in outside if not folder.resolve().is_relative_to(path.resolve())
    ]
    paths = [
        p
        for p in layout.walk(folder, TEXTS, report)
        if not any(map(p.resolve().is_relative_to, others))
    ]
    if not paths:
        raise StyleseamError(f"{folder}: holds no files")
    if len(paths) > most:
        raise StyleseamError(
            f"{folder}: has {len(paths):,} files, and the limit is {most:,}; split it"
        )
    return sorted(paths)


def read_class(
    folder: Path, known: Sequence[Path], outputs: Sequence[Path], report: Report
) -> tuple[list[Submission], list[str]]:
    """The submissions, and the names on earlier work that fit none of them."""
    listed = [(folder, list_folder(folder, report, outside=[*known, *outputs]))]
    listed += [
        (each, list_folder(each, report, most=10 * MOST_FILES, outside=[folder, *outputs]))
        for each in known
    ]
    if any(folder.resolve() == each.resolve() for each in known):
        raise StyleseamError(
            f"{folder}: is the class itself; --known takes a folder of its writers' earlier work"
        )
    files, size = [], 0
    for root, paths in listed:
        for file in _read(root, paths, report):
            if (size := size + len(file.text.document.text if file.text else "")) > MOST_CHARACTERS:
                raise StyleseamError(
                    f"{root}: the class passes the limit of {MOST_CHARACTERS:,} characters; split it"
                )
            files.append(file)
    submissions, earlier = files[: len(listed[0][1])], defaultdict[str, list[Submission]](list)
    names, unused = {each.writer: _parts(each.writer) for each in submissions}, set[str]()
    for file in files[len(submissions) :]:
        if not (writers := _owners(_parts(file.writer), names)):
            unused.add(file.writer)
        for writer in writers:
            earlier[writer].append(file)
    matched = [_with_earlier(each, earlier[each.writer]) for each in submissions]
    return _without_common(matched), sorted(unused)


def _without_common(submissions: Sequence[Submission]) -> list[Submission]:
    """Sets aside the passages that several writers have, such as a cover sheet or the question."""
    owned = {
        (each.writer, file.path): file.text
        for each in submissions
        for file in (each, *each.earlier)
        if file.text
    }
    chosen = own_words.among(list(owned.values()), [writer for writer, _ in owned])
    texts = dict(zip(owned, chosen, strict=True))

    def reduced(writer: str, file: Submission) -> Submission:
        earlier = tuple(reduced(writer, each) for each in file.earlier)
        return replace(file, text=texts.get((writer, file.path)), earlier=earlier)

    return [reduced(each.writer, each) for each in submissions]


def _with_earlier(submission: Submission, files: Sequence[Submission]) -> Submission:
    """Gives a submission its earlier work, unless that may be two people's."""
    if len(people := _people(submission.writer, files)) > 1:
        doubt = f"its name fits {' and '.join(people)}, so the earlier work of neither is used; give it a fuller name"
        return replace(submission, doubts=(doubt,))
    used = []
    doubts = []
    for each in files:
        if each.text and each.text.prose.strip():
            used.append(each)
        else:
            cause = f"it {each.text.why_empty}" if each.text else each.error
            doubts.append(f"earlier work {each.name} is not used: {cause}")
    own = _parts(submission.writer)
    if loose := [
        each.name
        for each in used
        if (name := _parts(each.writer)) != own and _shared(name, own) == 1
    ]:
        doubts.append(
            f"shares only one word of its name with {', '.join(loose)}; check that this is its writer's work"
        )
    return replace(submission, earlier=tuple(used), doubts=tuple(doubts))


def _people(writer: str, files: Sequence[Submission]) -> list[str]:
    """Lists the different people whom the names on `files` may stand for.

    What follows the writer's name may be a title or a surname. A number, a word for a piece of
    work, or what follows a dash is a title. Anything else may tell two people apart.
    """
    size = len(_parts(writer))
    people: dict[str, str] = {}
    for file in files:
        words = _parts(file.writer)
        if len(words) == size:
            people.setdefault("", file.writer)
        elif (
            len(words) > size
            and not TITLE.search(words[size])
            and not _is_set_off(file.writer, size)
        ):
            people.setdefault(words[size], file.writer)
    return sorted(people.values())


def _is_set_off(name: str, size: int) -> bool:
    """Says whether what follows the first `size` words is parted from them as a title is."""
    separators = re.findall(r"(?<=[^\s_.,-])[\s_.,-]+(?=[^\s_.,-])", name)
    if len(separators) < size:
        return False
    after = separators[size - 1]
    return len(after) > 1 or (after == "_" and size > 1 and "_" not in separators[: size - 1])


def _read(root: Path, paths: Sequence[Path], report: Report) -> Iterator[Submission]:
    for path in paths:
        name = path.relative_to(root)
        writer = name.parts[0] if len(name.parts) > 1 else name.stem
        try:
            document = check_document(read_document(path), "sentence")
            yield Submission(
                path,
                name.as_posix(),
                writer,
                own_words.choose(replace(document, name=name.as_posix())),
            )
        except StyleseamError as error:
            report(error)
            yield Submission(
                path, name.as_posix(), writer, None, str(error).removeprefix(f"{path}: ")
            )


def _parts(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s_.,-]+", unicodedata.normalize("NFKC", name).casefold()))


def _owners(name: tuple[str, ...], writers: dict[str, tuple[str, ...]]) -> Collection[str]:
    """The writer whose name starts with all of this one, or is all of its start. Of several, the longest match wins.

    A tie between different names has no owner: a stranger's earlier work would speak against an honest writer.
    """
    fits = {
        writer: (size, own == name)
        for writer, own in writers.items()
        if (size := _shared(own, name))
    }
    longest = max(fits.values(), default=None)
    best = [writer for writer, fit in fits.items() if fit == longest]
    return best if len({writers[writer] for writer in best}) == 1 else ()


def _shared(a: tuple[str, ...], b: tuple[str, ...]) -> int:
    size = min(len(a), len(b))
    return size if a[:size] == b[:size] else 0
