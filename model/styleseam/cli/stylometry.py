"""The options and the outputs that `compare`, `rolling`, `contrast` and `imposters` share."""

import dataclasses
import json
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

import click

from styleseam import atomic
from styleseam.comparison.settings import CHARACTERS, DELTAS, DISTANCE, LONGEST_NGRAM, NGRAMS, WORDS
from styleseam.console import PATH, json_option
from styleseam.errors import StyleseamError
from styleseam.report import pages

if TYPE_CHECKING:
    from styleseam.model.loader import Model

log = logging.getLogger(__name__)
Decorated = TypeVar("Decorated", bound=Callable[..., Any])
SVG_MARK = rb"<!-- styleseam -->"

delta_option = click.option(
    "--distance",
    type=click.Choice(list(DELTAS), case_sensitive=False),
    default=DISTANCE,
    show_default=True,
    help="Cosine Delta, Burrows's Delta, Eder's Delta or min-max.",
)
candidates_option = click.option(
    "--candidates",
    type=PATH,
    multiple=True,
    required=True,
    metavar="SOURCE",
    help="The candidates' texts, as for `compare`. Or repeat it, with a folder or a file for each.",
)


def csv_mark(start: str) -> bytes:
    """Returns the pattern that matches a CSV file of ours, by the `start` of its header."""
    return rb"(?:\xef\xbb\xbf)?" + start.encode()


def feature_options(*, features: str, words: str) -> Callable[[Decorated], Decorated]:
    """Adds the options that say what is counted. The arguments describe the command's defaults."""
    return _all_of(
        click.option(
            "--features",
            type=click.Choice(list(NGRAMS), case_sensitive=False),
            help=f"What to count.  [default: {features}]",
        ),
        click.option(
            "--ngram",
            type=click.IntRange(1, LONGEST_NGRAM),
            help="How many in a row make a feature.  [default: 1 word, or 4 characters]",
        ),
        click.option(
            "--words",
            metavar="N|FROM-TO[:STEP]",
            help=f"How many of the most frequent features to count.  [default: {words}]",
        ),
        click.option(
            "--culling",
            type=click.IntRange(0, 100),
            default=0,
            show_default=True,
            metavar="PERCENT",
            help="Count only the features that occur in at least this share of the texts.",
        ),
        click.option(
            "--stop-words", type=PATH, metavar="FILE", help="A file of words that do not count."
        ),
    )


def output_options(page: str) -> Callable[[Decorated], Decorated]:
    """Adds --json, --html and --output. `page` says what the page shows."""
    return _all_of(
        json_option,
        click.option("--html", type=PATH, help=f"Write a page with {page} to this file."),
        click.option(
            "-o",
            "--output",
            type=PATH,
            metavar="FOLDER",
            help="Write the figures as SVG, and their numbers as CSV, to this folder.",
        ),
    )


def _all_of(*options: Callable[[Any], Any]) -> Callable[[Decorated], Decorated]:
    def decorate(command: Decorated) -> Decorated:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


candidate_feature_options = feature_options(
    features="characters, or words if --words is given",
    words=f"{CHARACTERS} of characters, or {WORDS} words",
)


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the options that have a value, so that the library's defaults hold for the rest."""
    return {name: value for name, value in options.items() if value is not None}


@dataclass(frozen=True)
class Outputs:
    """Where a command's result goes. `inputs` are the files and folders that it reads."""

    as_json: bool
    html: Path | None
    folder: Path | None
    inputs: Sequence[Path]

    def require(self, marks: Mapping[str, bytes]) -> None:
        """Refuses outputs that would do harm. Each mark matches a file of ours by that name."""
        if self.html:
            self._require(self.html, pages.MARK)
        if self.folder:
            for name, mark in marks.items():
                self._require(self.folder / name, mark)

    def _require(self, path: Path, mark: bytes) -> None:
        for source in self.inputs:
            if source.is_dir() and Path(os.path.realpath(path)).is_relative_to(source.resolve()):
                raise StyleseamError(
                    f"{path}: lies in {source}, and would be read as a text next time; "
                    "put it outside"
                )
        atomic.require_output_file(path, inputs=self.inputs, mark=mark)

    def show(
        self,
        result: Any,
        report: ModuleType,
        title: str,
        settings: Mapping[str, object],
        model: "Model | None" = None,
    ) -> None:
        """Writes and prints a result by its `report` module. An unused input fails the command."""
        for warning in result.warnings:
            log.warning("%s", warning)
        if self.html:
            from styleseam.report import provenance

            left_out = tuple(pages.unplaced(fault, self.inputs) for fault in result.left_out)
            unplaced = dataclasses.replace(result, left_out=left_out)
            record = provenance.of_run(model, settings)
            atomic.write_text(self.html, report.page(unplaced, title, record))
            log.info("Wrote %s", self.html)
        if self.folder:
            files = report.files(result)
            for name, content in files.items():
                atomic.write_text(self.folder / name, content)
            log.info("Wrote %s in %s", ", ".join(files), self.folder)
        click.echo(
            json.dumps(result, default=vars) if self.as_json else report.for_terminal(result)
        )
        if result.left_out:
            raise click.exceptions.Exit(1)
