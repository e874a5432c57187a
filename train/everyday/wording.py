"""`python -m train router`."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from styleseam.changes import wording
from styleseam.changes.names import EVERYDAY
from styleseam.changes.wording import ProseClassifier
from styleseam.console import PATH, Command
from styleseam.errors import StyleseamError
from styleseam.model.loader import Model
from styleseam.model.weights import CHANGES
from train import card, parts
from train.changes import scoring
from train.changes.command import data_options
from train.corpus.problems import Splits, read_splits
from train.corpus.writers import Writer, read_writers
from train.segmentation.recipe import TOO_FEW_WRITERS
from train.splicing.problems import problems
from train.wording import CountedTexts
from train.workspace import Workspace, workspace_options, writers_option

PROBLEMS = 1200  # of each of PAN's editions and levels
KEPT = 0.997  # the share of PAN's held-out problems that are left to its experts
HEADING = "Router's wording"  # in the card


@click.command(cls=Command)
@data_options("PAN's download, on which the model was trained.", required=True)
@writers_option(required=True)
@click.option("--model", type=PATH, required=True, help="A detector with an everyday expert.")
@workspace_options()
def router(
    data: Path,
    extra: tuple[Path, ...],
    limit: int | None,
    extra_limit: int | None,
    writers: tuple[Path, ...],
    model: Path,
    **where: Any,
) -> None:
    """Teach a detector's router to tell one ordinary document from Reddit by its wording."""
    saved = parts.for_predict(Model.load(model))
    changes = saved[CHANGES]
    if EVERYDAY not in changes.weights.config:
        raise StyleseamError(f"{model}: has no everyday expert to send ordinary prose to")
    pan = read_splits(data, extra, limit=limit, extra_limit=extra_limit)
    corpus = read_writers(writers)
    space = Workspace.open(**where, resumes=False)

    classifier, about = fit_classifier(pan, corpus.fit, space.seed)
    weights = changes.weights.with_section(wording.SECTION, classifier.weights())
    saved[CHANGES] = parts.Trained(
        weights, card.continued(changes.chapter, {HEADING: about}, space)
    )
    parts.save(space, saved)
    click.echo(f"Wrote {space.output}")


def fit_classifier(
    pan: Splits, writers: Sequence[Writer], seed: int
) -> tuple[ProseClassifier, str]:
    """Fits the classifier and its threshold. Also returns what the card says of them."""
    reddit = [problem for group in scoring.groups(pan.fit).values() for problem in group[:PROBLEMS]]
    ordinary = problems(writers, len(reddit), f"router {seed}")
    if not ordinary:
        raise StyleseamError(TOO_FEW_WRITERS)
    labelled = [(problem, False) for problem in reddit] + [(problem, True) for problem in ordinary]
    random.Random(seed).shuffle(labelled)
    counted = CountedTexts.of(
        [wording.as_counted(problem.units) for problem, _ in labelled],
        labels=[is_ordinary for _, is_ordinary in labelled],
        sources=[problem.corpus for problem, _ in labelled],
    )
    classifier = ProseClassifier(counted.counter, counted.fit(), threshold=0)
    scores = [classifier.score(problem.units) for problem in pan.held_out]
    threshold = max(0.0, float(np.quantile(scores, KEPT, method="higher")))
    about = (
        f"A linear model of runs of words, fitted to {len(reddit):,} of PAN's problems and "
        f"{len(ordinary):,} documents that a script spliced from the same writers. It leaves "
        f"{KEPT:.1%} of PAN's held-out problems to its experts."
    )
    return replace(classifier, threshold=threshold), about
