"""`styleseam predict`, which is also TIRA's entry point."""

import errno
import functools
import itertools
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from styleseam import atomic
from styleseam.cli import resuming
from styleseam.cli.runtime import (
    SHARE,
    model_options,
    quieten_thread_pools,
    reference_option,
    sensitivity_option,
    spare_the_collector,
)
from styleseam.console import PATH, Command, Faults, progress
from styleseam.errors import StyleseamError
from styleseam.formats import editions, layout, problems
from styleseam.formats.pairs import read_cases, read_pairs
from styleseam.formats.text import read_text
from styleseam.formats.units import check_units

if TYPE_CHECKING:
    from styleseam.changes.result import Changes
    from styleseam.detector import ChangeDetector
    from styleseam.model.loader import Model
    from styleseam.verifier import Verifier

log = logging.getLogger(__name__)
ANSWERS = {
    "answers.jsonl": rb'\{"id": .+, "value": ',
    "answers.txt": rb".+ [01]\.\d{6}\r?\n",
}  # how ours begin


@click.command(cls=Command)
@click.option(
    "-i", "--input", "source", type=PATH, help="The data folder.  [default: $TIRA_INPUT_DATASET]"
)
@click.option(
    "-o", "--output", type=PATH, help="The folder for the answers.  [default: $TIRA_OUTPUT_DIR]"
)
@click.option("--dataset", help="A folder or a TIRA dataset id, in place of --input.")
@click.option(
    "--level",
    type=click.Choice([*layout.LEVELS, "everyday", "shuffled"], case_sensitive=False),
    help="The expert to use.  [default: the gate chooses, with the folder's name as a hint]",
)
@sensitivity_option
@click.option(
    "--split", help="Read only folders that have this name or end in it, such as validation."
)
@click.option(
    "--abstain", is_flag=True, help="For pairs: answer 0.5 when the evidence is inconclusive."
)
@click.option(
    "--prior",
    type=SHARE,
    default=0.5,
    show_default=True,
    help="For pairs: the expected share by one author.",
)
@reference_option
@model_options
def predict(
    source: Path | None,
    output: Path | None,
    dataset: str | None,
    level: str | None,
    sensitivity: float,
    split: str | None,
    abstain: bool,
    prior: float,
    reference: Path | None,
    **loading: Any,
) -> None:
    """Solve a folder of PAN's style change or verification problems. An interrupted run resumes."""
    quieten_thread_pools()
    spare_the_collector()
    if source and dataset:
        raise click.UsageError("give --input or --dataset, not both")
    output = output or _from_environment("TIRA_OUTPUT_DIR", "--output")
    source = (
        _locate(dataset)
        if dataset
        else source or _from_environment("TIRA_INPUT_DATASET", "--input")
    )
    faults = Faults()
    editions.refuse_earlier(source, split=split)
    entries = layout.find(source, layout.PROBLEMS, split=split, report=faults.report)
    pairs = layout.find_pairs(source, split=split, report=_reported)
    cases = layout.find_cases(source, split=split, report=_reported)
    if not (entries or pairs or cases):
        where = f" in a split named {split}" if split else ""
        raise StyleseamError(
            f"{source}: no problem-N.txt, pairs.jsonl or folders of known and unknown texts{where}; "
            "name the folder that holds PAN's data"
        )
    if reference and not (pairs or cases):
        raise click.UsageError(f"--reference is for pairs, and {source} holds none")
    atomic.require_writable(output)
    questions = (
        [(pairs, read_pairs(pairs, faults.report), output / "answers.jsonl")] if pairs else []
    )
    questions += (
        [(source, read_cases(cases, faults.report), output / "answers.txt")] if cases else []
    )
    for _, _, target in questions:
        atomic.require_output_file(target, inputs=[], mark=ANSWERS[target.name])
    inputs = [entry.path for entry in entries] + ([pairs] if pairs else [])
    inputs += [path for case in cases for path in case.known + case.unknown]
    inputs += resuming.files(reference)
    models = _Models(loading)

    def job() -> str:
        parts = models.digest(changes=bool(entries), pairs=bool(questions))
        return resuming.digest(level, sensitivity, abstain, prior, resuming.stamps(inputs), parts)

    solutions = filter(problems.is_solution, (output / entry.solution for entry in entries))
    answers = (target.resolve() for _, _, target in questions)  # answers are written through a link
    with resuming.running(output, job, itertools.chain(solutions, answers)) as run:
        if waiting := [entry for entry in entries if not run.has_written(output / entry.solution)]:
            loose = (
                [] if level else [entry for entry in entries if not entry.level]
            )  # done ones too, to resume alike
            line_end = problems.find_line_end(entry.path for entry in entries)
            detector = models.detector
            solved = _solve(
                detector, waiting, loose, line_end, faults, level=level, sensitivity=sensitivity
            )
            done = len(entries) - len(waiting)
            _write(
                progress(solved, unit="problem", initial=done, total=len(entries)), output, faults
            )
        if questions:
            from styleseam.cli.answering import write_answers

            verifier = models.verifier
            for origin, each, target in questions:
                resume = run.has_written(target)
                write_answers(
                    verifier,
                    origin,
                    each,
                    target,
                    abstain=abstain,
                    resume=resume,
                    prior=prior,
                    reference=reference,
                )
    faults.finish()


def _reported(_: StyleseamError) -> None:
    """The first search has already named each folder that cannot be listed."""


class _Models:
    """Opens the model when it is first needed, and builds each task's experts once."""

    def __init__(self, loading: dict[str, Any]) -> None:
        self._loading = loading

    @functools.cached_property
    def _model(self) -> "Model":
        from styleseam.model.loader import Model

        return Model.load(**self._loading)

    @functools.cached_property
    def detector(self) -> "ChangeDetector":
        from styleseam import assembly
        from styleseam.detector import with_experts

        return with_experts(self._model, assembly.experts(self._model))

    @functools.cached_property
    def verifier(self) -> "Verifier":
        from styleseam.verifier import verifier_of

        return verifier_of(self._model)

    def digest(self, *, changes: bool, pairs: bool) -> str | None:
        """Returns a digest of the parts that these tasks use.

        A fault is left for its task to report, because the other task may still be done.
        """
        for name, is_needed in (("detector", changes), ("verifier", pairs)):
            if is_needed:
                with suppress(StyleseamError):
                    getattr(self, name)
        with suppress(StyleseamError):
            return self._model.digest()
        return None


def _from_environment(variable: str, option: str) -> Path:
    if not os.environ.get(variable):
        raise click.UsageError(f"give {option}, or set {variable}")
    return Path(os.environ[variable])


def _locate(dataset: str) -> Path:
    """The client goes online even for a local folder, so it only ever sees ids."""
    if Path(dataset).exists() or Path(dataset).is_absolute() or dataset.startswith((".", "~")):
        return Path(dataset)
    if os.environ.get(
        "TIRA_INPUT_DATASET"
    ):  # inside TIRA, which has mounted the dataset and has no network
        return Path(os.environ["TIRA_INPUT_DATASET"])

    from tira.rest_api_client import Client

    task, _, name = dataset.rpartition("/")
    try:
        return Path(Client().download_dataset(task or None, name))
    except Exception as error:  # the client raises ValueError, its HTTP library's errors and more
        cause = str(error).partition("\n")[0]
        raise StyleseamError(
            f"{dataset}: not a folder, and TIRA did not supply it ({cause}); check the name"
        ) from error


def _solve(
    detector: "ChangeDetector",
    entries: list[layout.Entry],
    loose: list[layout.Entry],
    line_end: str,
    faults: Faults,
    **options: Any,
) -> Iterator[tuple[layout.Entry, "Changes"]]:
    from styleseam.detector import for_folder

    def read(entry: layout.Entry) -> Sequence[str]:
        return check_units(problems.read_units(entry.path, line_end), str(entry.path))

    def sample(entry: layout.Entry) -> Sequence[str]:
        with suppress(StyleseamError):  # its faults and warnings come in its turn
            return problems.split_lines(read_text(entry.path), line_end)
        return []

    unhinted = for_folder(detector, loose, sample) if loose else detector
    for level, group in itertools.groupby(entries, lambda entry: entry.level):
        readable, copies = itertools.tee(faults.surviving(read, group))
        results = (detector if level else unhinted).predict_many(
            (units for _, units in copies), hint=level, **options
        )
        yield from ((entry, changes) for changes, (entry, _) in zip(results, readable, strict=True))


def _write(solved: Iterable[tuple[layout.Entry, "Changes"]], output: Path, faults: Faults) -> None:
    experts = Counter[str]()
    for entry, changes in solved:
        try:
            problems.write_changes(output / entry.solution, changes.decisions)
        except StyleseamError as error:
            if (
                getattr(error.__cause__, "errno", None) != errno.ENAMETOOLONG
            ):  # any other cause holds for the rest too
                raise
            faults.report(error)
        if changes.experts:
            experts[max(changes.experts, key=changes.experts.__getitem__)] += 1
    if experts:
        log.info(
            "Problems by expert: %s",
            ", ".join(f"{name} {n:,}" for name, n in sorted(experts.items())),
        )
