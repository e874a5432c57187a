"""Opens a class as it was downloaded, and matches each pupil to their earlier work."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from styleseam import signatures
from styleseam.classroom import names, platforms
from styleseam.classroom.files import File, Reader, is_archive
from styleseam.classroom.matching import Fit, Match, Pupils, writers_of
from styleseam.classroom.names import Name
from styleseam.classroom.roll import Ignored, Roll, Work
from styleseam.errors import StyleseamError
from styleseam.formats.records import Report

MOST_FILES = 1000  # of submissions
MOST_EARLIER_FILES = 10 * MOST_FILES
DEEPEST_WRAPPING = 5  # folders
OUTPUTS = {".html": signatures.PAGE, ".htm": signatures.PAGE, ".csv": signatures.CLASS_TABLE}
SIGNATURE_BYTES = 1000

Entries = dict[str, list[File]]  # what a folder holds, each with the files at or below it


def open_class(source: Path, earlier: Sequence[Path] = (), *, outside: Sequence[Path] = ()) -> Roll:
    """Lists a class and its `earlier` work, each a folder or a .zip, and matches their names.

    Files in `outside`, such as this run's outputs, are left out.
    """
    if any(source.resolve() == each.resolve() for each in earlier):
        raise StyleseamError(
            f"{source}: is the class itself; --known takes a folder of its writers' earlier work"
        )
    faults: list[StyleseamError] = []
    with Reader() as reader:
        files = reader.files(source, faults.append, [*earlier, *outside])
        files, written, ignored = _sorted_out(source, files, reader, MOST_FILES)
        named = _class_names(files, written)
        writers = writers_of(list(named.values()))
        submissions = [
            Work(file, name.text, writer)
            for (file, name), writer in zip(named.items(), writers, strict=True)
        ]
        pupils = Pupils(dict(zip(writers, named.values(), strict=True)))

        works: list[Work] = []
        for root in dict.fromkeys(earlier):
            files = _earlier_files(root, reader, faults.append, [source, *outside])
            files, written, paperwork = _sorted_out(root, files, reader, MOST_EARLIER_FILES)
            ignored += paperwork
            works += _earlier_works(files, 0, written, pupils)
    return Roll(
        title=source.resolve().name,
        submissions=tuple(sorted(submissions, key=lambda work: work.file.name)),
        earlier=tuple(works),
        ignored=tuple(ignored),
        known=bool(earlier),
        faults=tuple(map(str, faults)),
    )


def _earlier_files(
    root: Path, reader: Reader, report: Report, outside: Sequence[Path]
) -> list[File]:
    """Lists earlier work. A folder of it may hold a .zip for each assignment."""
    files = []
    for file in reader.files(root, report, outside):
        if file.member is None and "/" not in file.name and is_archive(file.path):
            members = reader.files(file.path, report)
            files += [replace(each, name=f"{file.name}/{each.name}") for each in members]
        else:
            files.append(file)
    return files


def _sorted_out(
    source: Path, files: Sequence[File], reader: Reader, most: int
) -> tuple[list[File], dict[str, Name], list[Ignored]]:
    """Returns the files that are someone's work, the names that a platform wrote, and the rest."""
    paperwork = platforms.paperwork(files)
    for file in files:
        if _is_our_output(file, reader):
            paperwork[file] = "a report from an earlier run"
    works = [file for file in files if file not in paperwork]
    if not works:
        raise StyleseamError(f"{source}: holds no files of anyone's work")
    if len(works) > most:
        raise StyleseamError(
            f"{source}: has {len(works):,} files, and the limit is {most:,}; split it"
        )
    ignored = [Ignored(file, reason) for file, reason in paperwork.items()]
    return works, platforms.names_in(files, reader), ignored


def _is_our_output(file: File, reader: Reader) -> bool:
    """Says whether a file is a report. As a submission, it would share a passage with everyone."""
    signature = OUTPUTS.get(file.suffix)
    return bool(signature and re.match(signature, reader.start(file, SIGNATURE_BYTES)))


def _entries(files: Sequence[File], depth: int) -> Entries:
    entries = defaultdict(list)
    for file in files:
        entries[file.name.split("/")[depth]].append(file)
    return entries


def _is_folder(files: Sequence[File], depth: int) -> bool:
    return all(file.name.count("/") > depth for file in files)


def _names(entries: Entries, depth: int, written: Mapping[str, Name]) -> dict[str, Name]:
    """Returns the name on each entry of one folder."""
    labels = {}
    for entry, files in entries.items():
        if entry not in written:
            has_suffix = not _is_folder(files, depth) or entry.lower().endswith(".zip")
            labels[entry] = PurePosixPath(entry).stem if has_suffix else entry
    plain = dict(zip(labels, names.without_titles(list(labels.values())), strict=True))
    return {entry: written.get(entry) or Name(plain[entry]) for entry in entries}


def _platform_name(file: File, written: Mapping[str, Name]) -> Name | None:
    return next((written[part] for part in file.name.split("/") if part in written), None)


def _class_names(files: Sequence[File], written: Mapping[str, Name]) -> dict[File, Name]:
    """Returns the name on each submission. A lone folder with several entries only wraps them."""
    depth = 0
    for level in range(DEEPEST_WRAPPING):
        if len(_entries(files, level)) > 1 or not _is_folder(files, level):
            break
        if len(_entries(files, level + 1)) > 1:
            depth = level + 1
    entries = _entries(files, depth)
    on_entries = _names(entries, depth, written)
    return {
        file: _platform_name(file, written) or on_entries[entry]
        for entry, own in entries.items()
        for file in own
    }


def _earlier_works(
    files: Sequence[File], depth: int, written: Mapping[str, Name], pupils: Pupils
) -> Iterator[Work]:
    """Matches the entries of one folder of earlier work.

    Its subfolders are pupils' if any bears a pupil's name. Otherwise they may be assignments'.
    """
    entries = _entries(files, depth)
    on_entries = _names(entries, depth, written)
    matches = _matches(on_entries, pupils)
    folders = [entry for entry in entries if _is_folder(entries[entry], depth)]
    are_pupils = any(matches[entry].fit > Fit.STEM for entry in folders)
    for entry, own in entries.items():
        may_wrap = entry in folders and entry not in written and depth < DEEPEST_WRAPPING
        if may_wrap and (not are_pupils or all(_platform_name(file, written) for file in own)):
            inner = list(_earlier_works(own, depth + 1, written, pupils))
            if any(work.writer for work in inner):
                yield from inner
                continue
        match = matches[entry]
        is_sure = match.writer and match.fit >= Fit.STEM
        for file in own:
            yield Work(file, on_entries[entry].text, match.writer, () if is_sure else match.writers)


def _matches(on_entries: Mapping[str, Name], pupils: Pupils) -> dict[str, Match]:
    """Matches the names of one folder, and withdraws each match that the others put in doubt."""
    matches = {entry: pupils.match(name) for entry, name in on_entries.items()}
    # Beside a pupil's own name, one that is merely like it is somebody else's.
    exact = {match.writer for match in matches.values() if match.fit >= Fit.NAME}
    namesakes = _namesakes(list(on_entries.values()))
    for entry, match in matches.items():
        if match.fit < Fit.NAME and match.writer and match.writer in exact:
            matches[entry] = Match()
        elif on_entries[entry].words in namesakes:
            matches[entry] = Match(Fit.BEGINNING, match.writers)
    return matches


def _namesakes(folder_names: Sequence[Name]) -> set[names.Words]:
    """Finds the names that stand for two people: they have more numbers than most names have."""
    numbers = defaultdict(set)
    for name in folder_names:
        if name.number:
            numbers[name.words].add(name.number)
    usual = statistics.median_low(map(len, numbers.values())) if numbers else 0
    return {words for words, own in numbers.items() if len(own) > usual}
