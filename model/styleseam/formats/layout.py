"""Finds PAN's files in a folder, and works out the level and split of each."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats.records import Report, refuse

LEVELS = ("easy", "medium", "hard")
# 2023's names for the levels.
DATASETS = {f"dataset{number}": level for number, level in enumerate(LEVELS, 1)}
DATASET = re.compile(r"(?:pan\d\d-.*-)?(dataset[123])(?:-(?:train|validation|test))?")
SPLITS = ("train", "validation", "test")
PROBLEMS = r"problem-(.+)\.txt"
TRUTHS = r"truth-problem-(.+)\.json"
SOLUTIONS = r"solution-problem-(.+)\.json"


@dataclass(frozen=True)
class PanFile:
    """A problem, truth or solution file.

    `folder` is its level as its edition names it, such as easy or dataset1. `nested` says that the
    level's folder lies below the folder that was searched.
    """

    path: Path
    id: str
    folder: str | None
    nested: bool

    @property
    def level(self) -> str | None:
        """Returns easy, medium or hard, or None if no folder names a level."""
        return self.folder and DATASETS.get(self.folder, self.folder)

    @property
    def solution(self) -> Path:
        """Returns its solution's path in an output folder: under its level, never its split."""
        name = f"solution-problem-{self.id}.json"
        if self.folder and self.nested:
            return Path(self.folder, name)
        return Path(name)


@dataclass(frozen=True)
class Case:
    """A verification problem of 2013-15: a folder, with its `known*.txt` and `unknown.txt`."""

    folder: Path
    name: str
    known: list[Path]
    unknown: list[Path]


def walk(root: Path, pattern: str, report: Report = refuse) -> list[Path]:
    """Lists the files below `root` whose names match in any letter case, outside hidden folders."""
    if not root.is_dir():
        cause = "not a folder" if root.exists() else "no such folder"
        raise StyleseamError(f"{root}: {cause}; name a data folder")

    def report_unlisted(error: OSError) -> None:
        report(StyleseamError(f"{error.filename}: cannot list this folder ({error.strerror})"))

    paths = []
    seen = set()  # a link may lead back up
    for folder, children, names in os.walk(root, onerror=report_unlisted, followlinks=True):
        seen.add(Path(folder).resolve())
        visible = [child for child in children if not child.startswith(".")]
        children[:] = sorted(
            child for child in visible if Path(folder, child).resolve() not in seen
        )
        for name in names:
            if re.fullmatch(pattern, name, re.IGNORECASE):
                paths.append(Path(folder, name))
    return paths


def find(
    root: Path, pattern: str, *, split: str | None = None, report: Report = refuse
) -> list[PanFile]:
    """Lists the files of one kind, by level and number. Two with one solution are an error."""
    outer = _outer_names(root)
    entries: dict[tuple[str | None, str], PanFile] = {}
    for path in walk_split(root, pattern, split, report):
        number = re.sub(pattern, r"\1", path.name, flags=re.IGNORECASE)
        folder, nested = _level_folder(outer, _inner_names(root, path))
        entry = PanFile(path=path, id=number, folder=folder, nested=nested)
        key = (entry.level if nested else None, number)
        if key in entries:
            raise _same_id(entries[key].path, path)
        entries[key] = entry
    return sorted(entries.values(), key=_by_level_and_number)


def _by_level_and_number(entry: PanFile) -> tuple[int, int, str]:
    level_rank = (*LEVELS, None).index(entry.level)
    return level_rank, len(entry.id), entry.id


def find_one(
    root: Path, name: str, *, split: str | None = None, report: Report = refuse
) -> Path | None:
    """Finds the folder's file of this name. Two would share their answers, and are refused."""
    paths = walk_split(root, re.escape(name), split, report)
    if len(paths) > 1:
        raise StyleseamError(
            f"{paths[0]} and {paths[1]} would share their answers; choose one with --split"
        )
    return paths[0] if paths else None


def find_cases(root: Path, *, split: str | None = None, report: Report = refuse) -> list[Case]:
    """Lists the verification cases below `root`, by name.

    If any folder is a whole case, those that lack a side are listed too, so that they can be
    reported.
    """
    by_folder: dict[Path, Case] = {}
    for path in sorted(walk_split(root, r"(known.*|unknown)\.txt", split, report)):
        folder = path.parent
        if folder not in by_folder:
            name = _absolute(folder).name
            by_folder[folder] = Case(folder=folder, name=name, known=[], unknown=[])
        if path.stem.lower() == "unknown":
            by_folder[folder].unknown.append(path)
        else:
            by_folder[folder].known.append(path)
    if not any(case.known and case.unknown for case in by_folder.values()):
        return []

    by_name: dict[str, Case] = {}
    for case in by_folder.values():
        if case.name in by_name:
            raise _same_id(by_name[case.name].folder, case.folder)
        by_name[case.name] = case
    return [by_name[name] for name in sorted(by_name)]


def walk_split(root: Path, pattern: str, split: str | None, report: Report) -> list[Path]:
    """Lists the files that `walk` finds in a split, or all of them if `split` is None."""
    paths = walk(root, pattern, report)
    if not split:
        return paths
    outer = _outer_names(root)
    return [path for path in paths if _is_in_split(outer + _inner_names(root, path), split.lower())]


def folder_names(root: Path, path: Path) -> list[str]:
    """Lists the folders that may say what a file is, outermost first, in lower case."""
    return _outer_names(root) + _inner_names(root, path)


def _same_id(first: Path, second: Path) -> StyleseamError:
    return StyleseamError(
        f"{first} and {second} have the same id; "
        "choose one split with --split, or name a deeper folder"
    )


def _absolute(folder: Path) -> Path:
    # `resolve` would lose the name of a linked folder.
    return Path(os.path.abspath(folder))  # noqa: PTH100


def _outer_names(root: Path) -> list[str]:
    """Lists the names at and above `root` that may tell a level or a split."""
    folder = _absolute(root)
    name = folder.name.lower()
    if _split_of(name, SPLITS):
        return [folder.parent.name.lower(), name]
    return [name]


def _inner_names(root: Path, path: Path) -> list[str]:
    """Lists the names of the folders between `root` and a file."""
    return [part.lower() for part in path.parent.relative_to(root).parts]


def _split_of(name: str, splits: Sequence[str]) -> str | None:
    """Returns the first of `splits` that is a folder's whole name or its ending."""
    for split in splits:
        if name == split or name.endswith(f"-{split}"):
            return split
    return None


def _is_in_split(names: list[str], wanted: str) -> bool:
    """Tells whether a file below folders of these names belongs to a split.

    Of names that only end in a split, the deepest counts: pan-train/test is not train.
    """
    if wanted in names:
        return True
    for name in reversed(names):
        if split := _split_of(name, [wanted, *SPLITS]):
            return split == wanted
    return False


def _level_folder(outer: list[str], inner: list[str]) -> tuple[str | None, bool]:
    """Returns the `folder` and `nested` of an `PanFile`, from the names of the folders above it."""
    for name in reversed(outer + inner):
        if name in LEVELS:
            return name, name in inner
    outer_datasets = _datasets(outer)
    datasets = outer_datasets + _datasets(inner)
    if not datasets:
        return None, False
    # 2023's split folders repeat their dataset's name, which does not make the dataset nested.
    deepest = datasets[-1]
    return deepest, deepest not in outer_datasets


def _datasets(names: list[str]) -> list[str]:
    matches = map(DATASET.fullmatch, names)
    return [match[1] for match in matches if match]
