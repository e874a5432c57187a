"""`styleseam predict`, which is also TIRA's entry point."""

import functools
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from styleseam import atomic
from styleseam.cli import resuming
from styleseam.cli.dataset import Dataset
from styleseam.cli.locating import locate_folders
from styleseam.cli.runtime import (
    SHARE,
    ModelOptions,
    quieten_thread_pools,
    reference_option,
    sensitivity_option,
    spare_the_collector,
    with_model_options,
)
from styleseam.cli.solving import write_solutions
from styleseam.console import PATH, Command, Faults
from styleseam.errors import StyleseamError
from styleseam.formats import layout

if TYPE_CHECKING:
    from styleseam.detector import ChangeDetector
    from styleseam.model.loader import Model
    from styleseam.verifier import Verifier


@click.command(cls=Command)
@click.argument("places", type=PATH, nargs=-1, metavar="[INPUT OUTPUT]")
@click.option(
    "-i",
    "--input",
    "source",
    type=PATH,
    help="The data folder, or a dataset.jsonl.  [default: $TIRA_INPUT_DATASET]",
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
@click.option(
    "--sentence-encoder",
    type=PATH,
    help="A folder with the second backbone, which PAN 2026 needs, in place of the hub.",
)
@with_model_options
def predict(
    places: tuple[Path, ...],
    source: Path | None,
    output: Path | None,
    dataset: str | None,
    level: str | None,
    sensitivity: float,
    split: str | None,
    abstain: bool,
    prior: float,
    reference: Path | None,
    sentence_encoder: Path | None,
    model_options: ModelOptions,
) -> None:
    """Solve PAN's style change, verification or Voight-Kampff problems.

    INPUT and OUTPUT stand for -i and -o. An interrupted run resumes.
    """
    if places:
        if len(places) != 2 or source or output:
            raise click.UsageError("give INPUT and OUTPUT, or else -i and -o")
        source, output = places
    quieten_thread_pools()
    spare_the_collector()
    source, output = locate_folders(source, dataset, output)
    faults = Faults()
    data = Dataset.find(source, output, split, faults)
    if reference and not data.pair_tasks:
        raise click.UsageError(f"--reference is for pairs, and {source} holds none")
    atomic.require_writable(output)
    for line_task in data.line_tasks:
        atomic.require_output_file(
            line_task.answers, inputs=[line_task.source], mark=line_task.mark
        )
    inputs = [*data.files, *resuming.files(reference)]
    solvers = _Solvers(model_options, sentence_encoder)

    def job_digest() -> str:
        parts = solvers.digest(data)
        return resuming.digest(level, sensitivity, abstain, prior, resuming.stamps(inputs), parts)

    with resuming.running(output, job_digest, data.earlier_results()) as run:
        unsolved = [entry for entry in data.entries if not run.has_written(output / entry.solution)]
        if unsolved:
            write_solutions(
                solvers.detector,
                data.entries,
                unsolved,
                output,
                faults,
                level=level,
                sensitivity=sensitivity,
            )
        for task in data.pair_tasks:
            from styleseam.cli.answering import write_answers

            write_answers(
                solvers.verifier,
                task,
                abstain=abstain,
                resume=run.has_written(task.answers),
                prior=prior,
                reference=reference,
            )
        if data.text_task:
            from styleseam.cli.detecting import write_scores

            resume = run.has_written(data.text_task.answers)
            write_scores(solvers.model, data.text_task, faults, resume=resume)
    faults.finish()


class _Solvers:
    """The detector and the verifier. Each is built once, when it is first needed."""

    def __init__(self, options: ModelOptions, sentence_encoder: Path | None) -> None:
        self._options = options
        self._sentence_encoder = sentence_encoder

    @functools.cached_property
    def model(self) -> "Model":
        return self._options.load(self._sentence_encoder)

    @functools.cached_property
    def detector(self) -> "ChangeDetector":
        from styleseam import assembly
        from styleseam.detector import with_experts

        return with_experts(self.model, assembly.experts(self.model))

    @functools.cached_property
    def verifier(self) -> "Verifier":
        from styleseam.verifier import verifier_of

        return verifier_of(self.model)

    def digest(self, data: Dataset) -> str | None:
        """Returns a digest of the parts that the dataset's tasks use.

        Building a solver reads its parts. A fault in that is left for its task to report, because
        the other task may still be done.
        """
        from styleseam.model.weights import MACHINE

        if data.entries:
            with suppress(StyleseamError):
                _ = self.detector
        if data.pair_tasks:
            with suppress(StyleseamError):
                _ = self.verifier
        with suppress(StyleseamError):
            if data.text_task:
                self.model.part(MACHINE)
            return self.model.digest()
        return None
