"""The command `python -m benchmarks`."""

import os

# numpy's pool would compete with the encoder's threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import tempfile
from pathlib import Path

import click

from benchmarks import (
    ablations,
    accuracy,
    app,
    attribution,
    classroom,
    comparison,
    everyday,
    findings,
    growth,
    lineups,
    machine,
    own_words,
    page,
    papers,
    reading,
    segmentation,
    shuffled,
    speed,
    stylometry,
    verification,
)
from benchmarks.bench import ROOT, Bench
from styleseam.console import PATH, Command, device_option, threads_option
from train.card import hardware
from train.workspace import Workspace

PARTS = {
    "accuracy": accuracy.scores,
    "torch": accuracy.back_ends,
    "ablations": ablations.parts,
    "small-trunk": ablations.small_trunk,
    "paper": papers.changes,
    "validation": speed.validation,
    "speed": speed.side_by_side,
    "shuffled": shuffled.scores,
    "routing": shuffled.routing,
    "everyday": everyday.predicted,
    "unseen-genre": everyday.unseen_genre,
    "guests": segmentation.guests,
    "known": segmentation.known,
    "misleading": findings.misleading,
    "long": segmentation.long_documents,
    "spliced": everyday.analyzed,
    "class-known": classroom.known_writers,
    "class-honest": classroom.honest_classes,
    "class": classroom.cost,
    "machine": machine.left_out,
    "verification": verification.scores,
    "new-genres": verification.new_genres,
    "short": verification.short_texts,
    "classics": verification.classics,
    "added-words": own_words.added_words,
    "far-genres": own_words.far_genres,
    "own-words-cost": own_words.cost,
    "report": papers.verifier,
    "pairs": speed.pairs,
    "federalist": lineups.federalist,
    "line-ups": lineups.unequal,
    "index": attribution.scores,
    "few": attribution.few_texts,
    "learners": attribution.learners,
    "grouping": comparison.grouping,
    "compare": comparison.cost,
    "rolling": stylometry.windows,
    "rolling-unequal": stylometry.unequal,
    "imposters": stylometry.verdicts,
    "federalist-delta": stylometry.federalist,
    "novels": stylometry.cost,
    "app": app.cost,
    "document": growth.one_document,
    "growth": growth.tenfold,
    "readers": reading.tenfold,
}


@click.command(cls=Command)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--data",
    type=PATH,
    default="data",
    show_default=True,
    help="A folder with a subfolder for each corpus.",
)
@click.option(
    "--docs",
    type=PATH,
    default=ROOT / "docs",
    help="Where results.md and its plots go.  [default: docs]",
)
@device_option
@threads_option
def main(parts: tuple[str, ...], data: Path, docs: Path, device: str, threads: int | None) -> None:
    """Run PARTS (by default all) on an idle machine.

    Cached states and checkpoints are kept in DATA/work.
    """
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            space = Workspace.open(Path(scratch), data.resolve() / "work", device, threads, 0)
            text = PARTS[part](Bench(data.resolve(), docs, space))
        text += f"\n\n`python -m benchmarks {part}`; {hardware(space)}."
        page.write_section(docs / "results.md", part, text)
        click.echo(text)


if __name__ == "__main__":
    main()
