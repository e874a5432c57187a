"""Finds the tasks in a folder of PAN's data, and names the files that answer them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from styleseam.console import Faults
from styleseam.errors import StyleseamError
from styleseam.formats import editions, layout, problems
from styleseam.formats.pairs import Pair, read_cases, read_pairs


@dataclass(frozen=True)
class PairTask:
    """The pairs of one source, and the file for their answers.

    `mark` matches the start of such a file if we wrote it.
    """

    source: Path
    pairs: Iterable[Pair]
    answers: Path
    mark: bytes


@dataclass(frozen=True)
class TextTask:
    """Voight-Kampff's texts, and the file for their scores. `mark` is as for a `PairTask`."""

    source: Path
    answers: Path
    mark: bytes = rb'\{"id": .+, "label": [\d.e-]+\}\r?\n'

    @classmethod
    def of(cls, source: Path, output: Path) -> "TextTask":
        return cls(source, output / "predictions.jsonl")


@dataclass(frozen=True)
class Dataset:
    """A folder's problems, pairs and single texts, and all the files that hold them."""

    entries: Sequence[layout.PanFile]
    pair_tasks: Sequence[PairTask]
    files: Sequence[Path]
    output: Path
    text_task: TextTask | None = None

    @classmethod
    def find(cls, source: Path, output: Path, split: str | None, faults: Faults) -> "Dataset":
        """Searches `source`, and refuses a folder that holds no task."""
        if source.suffix.lower() == ".jsonl" and source.name.lower() != "pairs.jsonl":
            if not source.is_file():
                raise StyleseamError(f"{source}: no such file")
            return cls([], [], [source], output, TextTask.of(source, output))
        editions.refuse_earlier(source, split=split)
        entries = layout.find(source, layout.PROBLEMS, split=split, report=faults.report)
        pairs_file = layout.find_one(source, "pairs.jsonl", split=split, report=_ignore)
        cases = layout.find_cases(source, split=split, report=_ignore)
        if not (entries or pairs_file or cases):
            if texts := layout.find_one(source, "dataset.jsonl", split=split, report=_ignore):
                return cls([], [], [texts], output, TextTask.of(texts, output))
            where = f" in a split named {split}" if split else ""
            raise StyleseamError(
                f"{source}: no problem-N.txt, pairs.jsonl, dataset.jsonl or folders of known and "
                f"unknown texts{where}; name the folder that holds PAN's data"
            )

        files = [entry.path for entry in entries]
        tasks = []
        if pairs_file:
            files.append(pairs_file)
            pairs = read_pairs(pairs_file, faults.report)
            mark = rb'\{"id": .+, "value": '
            tasks.append(PairTask(pairs_file, pairs, output / "answers.jsonl", mark))
        if cases:
            files += [path for case in cases for path in case.known + case.unknown]
            pairs = read_cases(cases, faults.report)
            mark = rb".+ [01]\.\d{6}\r?\n"
            tasks.append(PairTask(source, pairs, output / "answers.txt", mark))
        return cls(entries, tasks, files, output)

    @property
    def line_tasks(self) -> list[PairTask | TextTask]:
        """The tasks whose answers are the lines of one file."""
        return [*self.pair_tasks, *filter(None, [self.text_task])]

    def earlier_results(self) -> Iterator[Path]:
        """Yields the files in which an earlier run may have left results for these tasks."""
        for entry in self.entries:
            solution = self.output / entry.solution
            if problems.is_solution(solution):
                yield solution
        for task in self.line_tasks:
            yield task.answers.resolve()  # Answers are written through a link.


def _ignore(_: StyleseamError) -> None:
    """Drops a fault, because the first search has named each folder that cannot be listed."""
