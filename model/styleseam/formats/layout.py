"""Finds PAN's files in a folder, and works out the level and split of each."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats.records import Report, refuse

LEVELS = ("easy", "medium", "hard")
DATASETS = {
    f"dataset{number}": level for number, level in enumerate(LEVELS, 1)
}  # 2023's names for the levels
DATASET = re.compile(r"(?:pan\d\d-.*-)?(dataset[123])(?:-(?:train|validation|test))?")
SPLITS = ("train", "validation", "test")
PROBLEMS = r"problem-(.+)\.txt"
TRUTHS = r"truth-problem-(.+)\.json"
SOLUTIONS = r"solution-problem-(.+)\.json"


@dataclass(frozen=True)
class Entry:
    """A problem, truth or solution file.

    `folder` is its level as its edition names it, such as easy or dataset1. `nested` says that this lies below the
    folder searched.
    """

    path: Path
    id: str
    folder: str | None
    nested: bool

    @property
    def level(self) -> str | None:
        return self.folder and DATASETS.get(self.folder, self.folder)

    @property
    def solution(self) -> Path:
        """Where its solution goes in an output folder: under its level, and never under its split."""
        return Path(
            self.folder if self.folder and self.nested else "", f"solution-problem-{self.id}.json"
        )


@dataclass(frozen=True)
class Case:
    """A verification problem of 2013-15: a folder, with what it holds of `known*.txt` and `unknown.txt`."""

    folder: Path
    name: str
    known: list[Path]
    unknown: list[Path]


def walk(root: Path, pattern: str, report: Report = refuse) -> list[Path]:
    """The files below `root` whose names match in any letter case, outside hidden folders."""
    if not root.is_dir():
        raise StyleseamError(
            f"{root}: {'not a folder' if root.exists() else 'no such folder'}; name a data folder"
        )

    def unlisted(error: OSError) -> None:
        report(StyleseamError(f"{error.filename}: cannot list this folder ({error.strerror})"))

    paths, seen = [], set()
    for folder, children, names in os.walk(root, onerror=unlisted, followlinks=True):
        seen.add(Path(folder).resolve())  # a link may lead back up
        children[:] = sorted(
            c for c in children if not c.startswith(".") and Path(folder, c).resolve() not in seen
        )
        paths += [
            Path(folder, name) for name in names if re.fullmatch(pattern, name, re.IGNORECASE)
        ]
    return paths


def find(
    root: Path, pattern: str, *, split: str | None = None, report: Report = refuse
) -> list[Entry]:
    """The files of one kind, by level and number. Two that would share a solution are an error."""
    outer, entries = _outer(root), dict[tuple[str | None, str], Entry]()
    for path in walk_split(root, pattern, split, report):
        number = re.sub(pattern, r"\1", path.name, flags=re.IGNORECASE)
        entry = Entry(path, number, *_level_folder(outer, _inner(root, path)))
        other = entries.setdefault((entry.level if entry.nested else None, entry.id), entry)
        if other is not entry:
            raise _same_id(other.path, path)
    return sorted(entries.values(), key=lambda e: ((*LEVELS, None).index(e.level), len(e.id), e.id))


def find_pairs(root: Path, *, split: str | None = None, report: Report = refuse) -> Path | None:
    """The folder's `pairs.jsonl`. Two would share one `answers.jsonl`, which is an error."""
    paths = walk_split(root, r"pairs\.jsonl", split, report)
    if len(paths) > 1:
        raise StyleseamError(
            f"{paths[0]} and {paths[1]} would share their answers; choose one with --split"
        )
    return paths[0] if paths else None


def find_cases(root: Path, *, split: str | None = None, report: Report = refuse) -> list[Case]:
    """By name. If any folder is a whole case, those that lack a side are listed too, so that they can be reported."""
    folders: dict[Path, Case] = {}
    for path in sorted(walk_split(root, r"(known.*|unknown)\.txt", split, report)):
        case = folders.setdefault(path.parent, Case(path.parent, _named(path.parent).name, [], []))
        (case.unknown if path.stem.lower() == "unknown" else case.known).append(path)
    if not any(case.known and case.unknown for case in folders.values()):
        return []
    cases: dict[str, Case] = {}
    for case in folders.values():
        if (other := cases.setdefault(case.name, case)) is not case:
            raise _same_id(other.folder, case.folder)
    return [cases[name] for name in sorted(cases)]


def folder_names(root: Path, path: Path) -> list[str]:
    """List the folders that may say what a file below `root` is, outermost first, in lower case."""
    return _outer(root) + _inner(root, path)


def _same_id(first: Path, second: Path) -> StyleseamError:
    return StyleseamError(
        f"{first} and {second} have the same id; choose one split with --split, or name a deeper folder"
    )


def _named(folder: Path) -> Path:
    return Path(os.path.abspath(folder))  # noqa: PTH100 (resolve() would lose the name of a linked folder)


def _outer(root: Path) -> list[str]:
    """The names at and above `root` that may tell a level or a split."""
    parent, name = _named(root).parent.name.lower(), _named(root).name.lower()
    return [parent, name] if _split_of(name, SPLITS) else [name]


def _inner(root: Path, path: Path) -> list[str]:
    return [part.lower() for part in path.parent.relative_to(root).parts]


def _split_of(name: str, splits: Sequence[str]) -> str | None:
    return next((split for split in splits if name == split or name.endswith(f"-{split}")), None)


def walk_split(root: Path, pattern: str, split: str | None, report: Report) -> list[Path]:
    """A split is a folder's whole name or its ending. Only the deepest ending counts: pan-train/test is not train."""
    paths, outer = walk(root, pattern, report), _outer(root)
    if not split:
        return paths
    wanted = split.lower()

    def belongs(names: list[str]) -> bool:
        endings = (_split_of(name, [wanted, *SPLITS]) for name in reversed(names))
        return wanted in names or next(filter(None, endings), None) == wanted

    return [path for path in paths if belongs(outer + _inner(root, path))]


def _level_folder(outer: list[str], inner: list[str]) -> tuple[str | None, bool]:
    if level := next((name for name in reversed(outer + inner) if name in LEVELS), None):
        return level, level in inner
    above, below = (
        [match[1] for name in names if (match := DATASET.fullmatch(name))]
        for names in (outer, inner)
    )
    dataset = next(reversed(above + below), None)
    return (
        dataset,
        dataset in below and dataset not in above,
    )  # 2023's split folders repeat their dataset's name
