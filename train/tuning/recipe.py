"""Tunes whichever experts answer the problems of a flat folder."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from styleseam import assembly
from styleseam.changes.everyday import EverydayExpert
from styleseam.changes.names import EVERYDAY
from styleseam.changes.predictors import EnsemblePredictor
from styleseam.changes.result import Changes
from styleseam.detector import with_experts
from styleseam.errors import StyleseamError
from styleseam.model.loader import Model
from styleseam.model.weights import CHANGES, SHUFFLED, Weights
from train import card, parts
from train.changes import scoring
from train.corpus.problems import Problem
from train.credits import OWN_DATA
from train.loop import Schedule
from train.parts import Trained
from train.tuning import everyday, thresholds, trial
from train.workspace import Workspace

LEAST_PROBLEMS = 30
LEAST_OF_A_KIND = 5  # problems with a change, or for an expert, below which nothing is fitted
HELD_OUT = 1 / 3
FEW_BY_ONE_AUTHOR = 0.1  # a share of the problems
TUNING = "Tuning"  # the heading in the card
ALWAYS_A_CHANGE = (
    "Few or none of the problems have one author, so the new weights expect a change in nearly "
    "every document. Do not use them to ask whether there is one."
)


@dataclass(frozen=True)
class Settings:
    """How the everyday expert's heads are fine-tuned: at a fifth of the rate that trained them."""

    epochs: float = 4
    batch_size: int = 12
    learning_rate: float = 2e-4
    start: Path | None = None


def split(problems: Sequence[Problem], folder: Path) -> tuple[list[Problem], list[Problem]]:
    """Returns the problems to tune on, and those that are held out.

    A hash of the text decides, so no seed or renaming gives a second try at the contest. A problem
    that is there twice counts once.
    """
    distinct = {_text_hash(problem): problem for problem in problems}
    ordered = [distinct[key] for key in sorted(distinct)]
    with_change = sum(any(problem.changes) for problem in ordered)
    if len(ordered) < LEAST_PROBLEMS or with_change < LEAST_OF_A_KIND:
        raise StyleseamError(
            f"{folder}: tuning needs {LEAST_PROBLEMS} different problems, {LEAST_OF_A_KIND} of "
            f"them with a change, and it has {len(ordered)} and {with_change}"
        )
    count = round(HELD_OUT * len(ordered))
    return ordered[count:], ordered[:count]


def tune(
    fit: Sequence[Problem], held_out: Sequence[Problem], settings: Settings, space: Workspace
) -> tuple[dict[str, Trained], str]:
    """Returns the parts for the output folder, and a report.

    They are the start's own parts, unless the tuned ones win on the `held_out` problems.
    """
    model = parts.CachedModel(settings.start, space)
    start = parts.for_predict(model)
    tuned, steps = _tune_experts(model, fit, settings, space)
    weights = {name: part.weights for name, part in start.items()}
    contest = trial.contest(settings.start, weights | tuned, held_out, space)

    report = [*steps, contest.verdict()]
    one_author = sum(not any(problem.changes) for problem in fit)
    if contest.is_won() and one_author < FEW_BY_ONE_AUTHOR * len(fit):
        report.append(ALWAYS_A_CHANGE)
    header = ["Corpus", "Problems tuned on", "Held out", "Credit and terms"]
    data = card.table(header, [[f"`{fit[0].corpus}`", len(fit), len(held_out), OWN_DATA]])
    section = "\n\n".join([" ".join(report), card.settings(settings), data])

    result = dict(start)
    result[CHANGES] = _noted(start[CHANGES], section, space)
    if contest.is_won():
        for name, new_weights in tuned.items():
            noted = _noted(Trained.copy_of(model.part(name)), section, space)
            noted.chapter.pop("Scores", None)  # They were those of the starting weights.
            result[name] = replace(noted, weights=new_weights)
    return _without_earlier_tuning(result, model, space), "\n".join(report)


def _tune_experts(
    model: Model, problems: Sequence[Problem], settings: Settings, space: Workspace
) -> tuple[dict[str, Weights], list[str]]:
    """Returns the parts that were tuned, and a sentence on each thing that was done."""
    experts = assembly.experts(model)
    answers = scoring.answers(with_experts(model, experts), problems, None)
    assert isinstance(experts.pan, EnsemblePredictor)
    reader = experts.pan.ensemble.reader

    by_expert: dict[str, list[tuple[Problem, Changes]]] = defaultdict(list)
    for problem, answer in zip(problems, answers, strict=True):
        if answer.experts.keys() & {EVERYDAY, SHUFFLED}:
            (name,) = answer.experts
        else:  # PAN's experts have a calibration for each kind of unit.
            name = "paragraphs" if reader.lines(problem.units).paragraphs else "sentences"
        by_expert[name].append((problem, answer))

    tuned: dict[str, Weights] = {}
    steps = []
    for name, answered in sorted(by_expert.items()):
        if len(answered) < LEAST_OF_A_KIND:
            continue
        changes = tuned.get(CHANGES, model.part(CHANGES))
        if name == EVERYDAY:
            assert isinstance(experts.everyday, EverydayExpert)
            schedule = Schedule(
                settings.epochs, settings.batch_size, settings.learning_rate, seed=space.seed
            )
            tuner = everyday.Tuner(model.part(CHANGES), experts.everyday, schedule, space)
            section, done = tuner.tune([problem for problem, _ in answered])
            tuned[CHANGES] = changes.with_section(EVERYDAY, section)
        elif name == SHUFFLED:
            tuned[SHUFFLED] = thresholds.rethreshold_shuffled(model.part(SHUFFLED), answered)
            done = "The shuffled expert's threshold was fitted again"
        else:
            paragraphs = name == "paragraphs"
            tuned[CHANGES] = thresholds.recalibrate_pan(changes, answered, paragraphs=paragraphs)
            done = f"PAN's experts were recalibrated for {name}"
        steps.append(f"{done}, on {len(answered)} problems.")
    return tuned, steps


def _noted(part: Trained, section: str, space: Workspace) -> Trained:
    """Adds this run to a part's chapter."""
    chapter = card.appended(part.chapter, TUNING, section)
    return replace(part, chapter=card.continued(chapter, {}, space))


def _without_earlier_tuning(
    result: Mapping[str, Trained], model: Model, space: Workspace
) -> dict[str, Trained]:
    """Puts the start's shuffled part in place of one that an earlier run tuned into the output."""
    if SHUFFLED not in result and TUNING in card.chapter_in(space.output, SHUFFLED):
        return {**result, SHUFFLED: Trained.copy_of(model.part(SHUFFLED))}
    return dict(result)


def _text_hash(problem: Problem) -> str:
    return hashlib.sha256("\n".join(problem.units).encode("utf-8", "replace")).hexdigest()
