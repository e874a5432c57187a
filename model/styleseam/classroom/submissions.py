"""Reads the texts of a class."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from styleseam import own_words
from styleseam.classroom import sharing
from styleseam.classroom.files import File, Reader
from styleseam.classroom.progress import OnProgress, tracked
from styleseam.classroom.roll import Roll
from styleseam.errors import StyleseamError
from styleseam.formats.documents import parse_document
from styleseam.formats.properties import Properties, read_properties
from styleseam.formats.units import check_document
from styleseam.own_words import OwnWords
from styleseam.verification.population import MOST_CHARACTERS


@dataclass(frozen=True)
class Submission:
    """A file that was handed in, now or earlier, as it was read.

    Without a `text`, `error` has the cause. `earlier` is the writer's earlier work that is used,
    and `doubts` are about that. They may name other people.
    """

    file: File
    writer: str
    text: OwnWords | None = None
    error: str | None = None
    sha256: str | None = None
    properties: Properties = field(default_factory=Properties)
    earlier: tuple["Submission", ...] = ()
    doubts: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.file.name


def read_class(roll: Roll, on_progress: OnProgress) -> tuple[list[Submission], list[str]]:
    """Reads the submissions, each with its earlier work. Also says which files cannot be read."""
    writers = set(roll.writers)
    submitted = [(work.file, work.writer) for work in roll.submissions if work.writer]
    if not submitted:
        raise StyleseamError(f"{roll.title}: no submission is left to check")
    matched = [
        (work.file, work.writer) for work in roll.earlier if work.writer and work.writer in writers
    ]
    files = _read_all(roll.title, [*submitted, *matched], on_progress)
    earlier = defaultdict(list)
    for file in files[len(submitted) :]:
        earlier[file.writer].append(file)
    submissions = [
        _with_earlier(file, earlier[file.writer], roll.doubts(file.writer))
        for file in files[: len(submitted)]
    ]
    faults = [f"{each.file.location}: {each.error}" for each in files if each.error]
    return _without_common(submissions), faults


def _read_all(
    title: str, files: Sequence[tuple[File, str]], on_progress: OnProgress
) -> list[Submission]:
    """Reads each file of a writer's, and stops as soon as they hold too much text."""
    read = []
    characters = 0
    with Reader() as reader:
        for file, writer in tracked(files, "Reading", len(files), on_progress):
            submission = _read(reader, file, writer)
            if submission.text:
                characters += len(submission.text.document.text)
            if characters > MOST_CHARACTERS:
                raise StyleseamError(
                    f"{title}: the class passes the limit of {MOST_CHARACTERS:,} characters; "
                    "split it"
                )
            read.append(submission)
    return read


def _read(reader: Reader, file: File, writer: str) -> Submission:
    try:
        data = reader.read(file)
        document = check_document(parse_document(file.location, data, file.suffix), "sentence")
    except StyleseamError as error:
        return Submission(file, writer, error=str(error).removeprefix(f"{file.location}: "))
    return Submission(
        file,
        writer,
        text=own_words.choose(replace(document, name=file.name)),
        sha256=hashlib.sha256(data).hexdigest(),
        properties=read_properties(data),
    )


def _with_earlier(
    submission: Submission, files: Sequence[Submission], doubts: list[str]
) -> Submission:
    """Gives a submission the earlier work that has words, and says why the rest is not used."""
    used = []
    for file in files:
        if file.text and file.text.prose.strip():
            used.append(file)
        else:
            cause = f"it {file.text.why_empty}" if file.text else file.error
            doubts.append(f"earlier work {file.name} is not used: {cause}")
    return replace(submission, earlier=tuple(used), doubts=tuple(doubts))


def _without_common(submissions: Sequence[Submission]) -> list[Submission]:
    """Sets aside the passages that several writers have, such as a cover sheet or the question."""
    owned = {}
    for submission in submissions:
        for file in (submission, *submission.earlier):
            if file.text:
                owned[submission.writer, file.file] = file.text
    chosen = sharing.without_common(list(owned.values()), [writer for writer, _ in owned])
    texts = dict(zip(owned, chosen, strict=True))

    def reduced(file: Submission) -> Submission:
        earlier = tuple(map(reduced, file.earlier))
        return replace(file, text=texts.get((file.writer, file.file)), earlier=earlier)

    return [reduced(submission) for submission in submissions]
