"""Reads a folder of submissions, and finds each writer's earlier work in another."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from styleseam import own_words
from styleseam.classroom import names
from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.corpus import TEXT_FILE_NAMES
from styleseam.formats.documents import read_document
from styleseam.formats.records import Report
from styleseam.formats.units import check_document
from styleseam.own_words import OwnWords
from styleseam.verification.population import MOST_CHARACTERS

MOST_FILES = 1000  # of submissions
MOST_EARLIER_FILES = 10 * MOST_FILES


@dataclass(frozen=True)
class Submission:
    """A file that was handed in, now or earlier.

    `name` is its path below the folder, and `writer` is the first part of that, less a file's
    suffix. Without a `text`, `error` has the cause. `doubts` are about its earlier work.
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
    """Lists a folder's files, less those in `outside`, such as earlier work or the last report."""
    excluded = [path.resolve() for path in outside]
    excluded = [path for path in excluded if not folder.resolve().is_relative_to(path)]
    paths = []
    for path in layout.walk(folder, TEXT_FILE_NAMES, report):
        resolved = path.resolve()
        if not any(resolved.is_relative_to(other) for other in excluded):
            paths.append(path)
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
    """Reads a class, and gives each submission its writer's work from the `known` folders.

    Returns the submissions, and the names on earlier work that fit none of them.
    """
    submitted = list_folder(folder, report, outside=[*known, *outputs])
    listings = [(folder, submitted)]
    for root in known:
        paths = list_folder(root, report, most=MOST_EARLIER_FILES, outside=[folder, *outputs])
        listings.append((root, paths))
    if any(folder.resolve() == root.resolve() for root in known):
        raise StyleseamError(
            f"{folder}: is the class itself; --known takes a folder of its writers' earlier work"
        )
    files = _read_all(listings, report)
    submissions = files[: len(submitted)]
    earlier, unused = _by_owner(files[len(submitted) :], submissions)
    matched = [_with_earlier(file, earlier.get(file.writer, [])) for file in submissions]
    return _without_common(matched), unused


def _read_all(listings: Sequence[tuple[Path, list[Path]]], report: Report) -> list[Submission]:
    """Reads the files of each folder, and stops as soon as they hold too much text."""
    files = []
    characters = 0
    for root, paths in listings:
        for path in paths:
            file = _read(root, path, report)
            if file.text:
                characters += len(file.text.document.text)
            if characters > MOST_CHARACTERS:
                raise StyleseamError(
                    f"{root}: the class passes the limit of {MOST_CHARACTERS:,} characters; "
                    "split it"
                )
            files.append(file)
    return files


def _read(root: Path, path: Path, report: Report) -> Submission:
    relative = path.relative_to(root)
    name = relative.as_posix()
    writer = relative.parts[0] if len(relative.parts) > 1 else relative.stem
    try:
        document = check_document(read_document(path), "sentence")
        text = own_words.choose(replace(document, name=name))
    except StyleseamError as error:
        report(error)
        cause = str(error).removeprefix(f"{path}: ")
        return Submission(path, name, writer, text=None, error=cause)
    return Submission(path, name, writer, text=text)


def _by_owner(
    files: Sequence[Submission], submissions: Sequence[Submission]
) -> tuple[Mapping[str, list[Submission]], list[str]]:
    """Groups earlier work by the submissions' writers, and lists the names that fit none."""
    writers = {submission.writer: names.split(submission.writer) for submission in submissions}
    earlier = defaultdict(list)
    unused = set()
    for file in files:
        owners = names.owners(file.writer, writers)
        if not owners:
            unused.add(file.writer)
        for writer in owners:
            earlier[writer].append(file)
    return earlier, sorted(unused)


def _with_earlier(submission: Submission, files: Sequence[Submission]) -> Submission:
    """Gives a submission its earlier work, unless that may be two people's."""
    people = names.people(submission.writer, [file.writer for file in files])
    if len(people) > 1:
        doubt = (
            f"its name fits {' and '.join(people)}, so the earlier work of neither is used; "
            "give it a fuller name"
        )
        return replace(submission, doubts=(doubt,))
    used = []
    doubts = []
    for file in files:
        if file.text and file.text.prose.strip():
            used.append(file)
        else:
            cause = f"it {file.text.why_empty}" if file.text else file.error
            doubts.append(f"earlier work {file.name} is not used: {cause}")
    loose = [file.name for file in used if names.is_loose_match(submission.writer, file.writer)]
    if loose:
        doubts.append(
            f"shares only one word of its name with {', '.join(loose)}; "
            "check that this is its writer's work"
        )
    return replace(submission, earlier=tuple(used), doubts=tuple(doubts))


def _without_common(submissions: Sequence[Submission]) -> list[Submission]:
    """Sets aside the passages that several writers have, such as a cover sheet or the question."""
    owned = {}
    for submission in submissions:
        for file in (submission, *submission.earlier):
            if file.text:
                owned[submission.writer, file.path] = file.text
    chosen = own_words.among(list(owned.values()), [writer for writer, _ in owned])
    texts = dict(zip(owned, chosen, strict=True))

    def reduced(writer: str, file: Submission) -> Submission:
        earlier = tuple(reduced(writer, work) for work in file.earlier)
        return replace(file, text=texts.get((writer, file.path)), earlier=earlier)

    return [reduced(submission.writer, submission) for submission in submissions]
