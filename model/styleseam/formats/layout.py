"""Finds PAN's files in a folder, and works out the level and split of each."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from styleseam.errors import StyleseamError

LEVELS = ("easy", "medium", "hard")
SPLITS = ("train", "validation", "test")
PROBLEMS = r"problem-(.+)\.txt"
TRUTHS = r"truth-problem-(.+)\.json"
SOLUTIONS = r"solution-problem-(.+)\.json"


@dataclass(frozen=True)
class Entry:
    """A problem, truth or solution file. `nested` says that its level's folder lies below the folder searched."""

    path: Path
    id: str
    level: str | None
    nested: bool

    @property
    def solution(self) -> Path:
        """Where its solution goes in an output folder: under its level, and never under its split."""
        return Path(self.level if self.level and self.nested else "", f"solution-problem-{self.id}.json")


def walk(root: Path, pattern: str) -> list[Path]:
    """The files below `root` whose names match in any letter case, outside hidden folders."""
    if not root.is_dir():
        raise StyleseamError(f"{root}: {'not a folder' if root.exists() else 'no such folder'}; name a data folder")

    def refuse(error: OSError) -> None:
        raise StyleseamError(f"{error.filename}: cannot list this folder ({error.strerror})")

    paths, seen = [], set()
    for folder, children, names in os.walk(root, onerror=refuse, followlinks=True):
        seen.add(Path(folder).resolve())  # a link may lead back up
        children[:] = sorted(c for c in children if not c.startswith(".") and Path(folder, c).resolve() not in seen)
        paths += [Path(folder, name) for name in names if re.fullmatch(pattern, name, re.IGNORECASE)]
    return paths


def find(root: Path, pattern: str, *, split: str | None = None) -> list[Entry]:
    """The files of one kind, by level and number. Two that would share a solution are an error."""
    named = Path(os.path.abspath(root))  # noqa: PTH100 (resolve() would lose the name of a linked folder)
    outer = [named.parent.name.lower()] if named.name.lower() in SPLITS else []
    outer.append(named.name.lower())
    entries: dict[Path, Entry] = {}
    for path in walk(root, pattern):
        inner = [part.lower() for part in path.parent.relative_to(root).parts]
        if split and split.lower() not in outer + inner:
            continue
        level = next((part for part in reversed(outer + inner) if part in LEVELS), None)
        entry = Entry(path, re.sub(pattern, r"\1", path.name, flags=re.IGNORECASE), level, level in inner)
        other = entries.setdefault(entry.solution, entry)
        if other is not entry:
            raise StyleseamError(
                f"{other.path} and {path} have the same id; choose one split with --split, or name a deeper folder"
            )
    return sorted(entries.values(), key=lambda e: ((*LEVELS, None).index(e.level), len(e.id), e.id))


def find_pairs(root: Path, *, split: str | None = None) -> Path | None:
    """The folder's `pairs.jsonl`. Two would share one `answers.jsonl`, which is an error."""
    paths = [
        path
        for path in walk(root, r"pairs\.jsonl")
        if not split or split.lower() in (part.lower() for part in (root.name, *path.relative_to(root).parts))
    ]
    if len(paths) > 1:
        raise StyleseamError(f"{paths[0]} and {paths[1]} would share their answers; choose one with --split")
    return paths[0] if paths else None
