"""`python -m train shuffled`."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from pan_eval.measures import confusion, f1_macro
from styleseam.changes.experts import Experts
from styleseam.changes.shuffled.expert import ShuffledExpert
from styleseam.console import PATH, Command
from styleseam.detector import with_experts
from styleseam.errors import StyleseamError
from styleseam.formats.layout import LEVELS
from styleseam.model.loader import SENTENCE_ENCODER_SECTION, Model, backbone_settings
from styleseam.model.weights import SHUFFLED, Weights
from styleseam.trunk.backbone import DEFAULT_NAME, SENTENCE_ENCODER, Backbone, pin
from train import card, parts
from train.changes import scoring
from train.corpus.problems import Problem, of_level, read_split
from train.corpus.writers import Writer, read_writers
from train.credits import credit
from train.machine.corpus import HUMAN, read_labelled
from train.shuffled import recipe
from train.shuffled.pool import STORIES, Pool, storytellers
from train.tuning.contest import Contest
from train.workspace import (
    COUNT,
    Workspace,
    chosen,
    take_workspace_options,
    workspace_options,
    writers_option,
)

ABOUT = (
    "Finds the changes in problems whose sentences are chained by likeness, as at PAN 2026. It "
    "measures the likeness of every two sentences, groups them by author, and judges each boundary "
    "against the groups. Problems from known writers were drawn and labelled by a script."
)
DEPTH = 4
UNNAMED = "stories"  # the genre of --stories
CHAIN_ENCODER = "sentence-transformers/paraphrase-MiniLM-L3-v2"
HELD_OUT = 0.15  # the share of a download on which the tuned expert must beat its start
LEAST_TUNING = 6  # problems
FROM_NOTHING = ("genre", "stories", "backbone", "depth", "sentence_encoder", "chain_encoder")


@click.command(cls=Command)
@click.option("--data", type=PATH, help="PAN 2026's download: LEVEL/train, and LEVEL/validation.")
@click.option("--limit", type=COUNT, help="Use only this many of its problems a level and split.")
@click.option(
    "--start", type=PATH, help="The expert to tune on --data alone.  [default: the shipped one]"
)
@writers_option(required=False)
@click.option(
    "--genre",
    multiple=True,
    help=f"Of --writers; repeatable.  [default: {', '.join(STORIES)}, or else all]",
)
@click.option(
    "--stories", type=PATH, help="Labelled texts, whose human stories each count as a writer's."
)
@click.option("--words", type=COUNT, help="To take from each genre.")
@click.option("--networks", type=COUNT, help="Whose probabilities are averaged.")
@click.option("--steps", type=COUNT, help="For each network.")
@click.option("--backbone", help=f"A hub name or a folder.  [default: {DEFAULT_NAME}]")
@click.option("--depth", type=COUNT, help=f"Layers in the trunk.  [default: {DEPTH}]")
@click.option("--sentence-encoder", help=f"A hub name or a folder.  [default: {SENTENCE_ENCODER}]")
@click.option(
    "--chain-encoder",
    multiple=True,
    help=f"Another one, by which some drawn problems are chained.  [default: {CHAIN_ENCODER}]",
)
@workspace_options()
def shuffled(
    data: Path | None,
    limit: int | None,
    start: Path | None,
    writers: tuple[Path, ...],
    **options: Any,
) -> None:
    """Train the expert for PAN 2026, from its download, from known writers or from both.

    With --data alone, the shipped expert is tuned, and the new weights are kept if they win on a
    slice of the download. Run it again to resume.
    """
    if not (data or writers):
        raise click.UsageError("give --data, --writers or both")
    where = take_workspace_options(options)
    design = {name: options.pop(name) for name in FROM_NOTHING}
    is_tuning = not (writers or options["networks"] or any(design.values()))
    if start and not is_tuning:
        raise click.UsageError("--start is tuned as it is, on --data alone")
    settings = recipe.Settings(**chosen(recipe.Settings, SHUFFLED, options))
    given = _read(data, "train", limit) if data else []
    validation = _read(data, "validation", limit) if data else []
    if data and not given:
        raise StyleseamError(f"{data}: has no problems with their truths in LEVEL/train")

    if is_tuning:
        space = Workspace.open(**where)
        expert, chapter = _tune(Model.load(start), given, settings, space)
    else:
        known = read_writers(writers).fit if writers else []
        tellers = storytellers(known, design["genre"]) + _human_stories(design["stories"])
        pool = Pool.of(tellers, given, settings.words)
        space = Workspace.open(**where)
        expert, chapter = _train(pool, known, given, design, settings, space)

    parts.save_weights(space, {SHUFFLED: _stored(expert)})
    if validation:
        detector = with_experts(Model.load(space.output), Experts(shuffled=expert))
        chapter["Scores"] = scoring.card_scores(detector, validation)
    parts.save_card(space, {SHUFFLED: card.continued(chapter, {}, space)})
    click.echo(f"Wrote {space.output}")


def _train(
    pool: Pool,
    known: Sequence[Writer],
    given: Sequence[Problem],
    design: dict[str, Any],
    settings: recipe.Settings,
    space: Workspace,
) -> tuple[ShuffledExpert, card.Chapter]:
    """Trains an expert from nothing, and writes its chapter."""
    backbone = pin(design["backbone"] or DEFAULT_NAME, depth=design["depth"] or DEPTH)
    sentence_encoder = _whole(design["sentence_encoder"] or SENTENCE_ENCODER)
    chaining = [_whole(name) for name in design["chain_encoder"] or [CHAIN_ENCODER] if known]
    encoders = recipe.Encoders(
        trunk=space.states(backbone),
        sentence_encoder=space.states(sentence_encoder, tokens=True),
        chaining=[space.states(each, tokens=True) for each in chaining],
    )
    expert = recipe.train(pool, known, settings, encoders, space)
    about_encoders = (
        f"{card.trunk(backbone)} The sentence encoder is {card.named(sentence_encoder)}."
    )
    if chaining:
        about_encoders += f" Problems were also chained by {', '.join(map(card.named, chaining))}."
    model = f"{ABOUT}\n\n{about_encoders}\n\n{card.settings(settings)}"
    return expert, {"Model": model, "Data": _data(pool, known, given, design["stories"])}


def _tune(
    model: Model, given: Sequence[Problem], settings: recipe.Settings, space: Workspace
) -> tuple[ShuffledExpert, card.Chapter]:
    """Tunes an expert on most of a download, and keeps the start unless it loses on the rest."""
    if len(given) < LEAST_TUNING:
        raise StyleseamError(f"tuning takes {LEAST_TUNING} problems, and --data has {len(given)}")
    part = parts.starting_part(model, SHUFFLED, "--start")
    encoders = recipe.Encoders(
        trunk=space.states(model.backbone(part)),
        sentence_encoder=space.states(model.sentence_backbone(part), tokens=True),
    )
    start = ShuffledExpert.read(part, lambda: encoders.trunk, lambda: encoders.sentence_encoder)
    problems = random.Random(0).sample(given, len(given))
    count = max(1, round(HELD_OUT * len(problems)))
    held_out = problems[:count]
    pool = Pool.of([], problems[count:], settings.words)
    tuned = recipe.tune(start, pool, settings, encoders, space)
    contest = Contest.of(_confusions(start, held_out), _confusions(tuned, held_out), f1_macro)
    click.echo(contest.verdict())
    tuning = f"{contest.verdict()}\n\n{_data(pool, [], given, None)}"
    chapter = card.appended(card.chapter_of(part), "Tuning", tuning)
    return (tuned if contest.is_won() else start), chapter


def _confusions(expert: ShuffledExpert, problems: Sequence[Problem]) -> np.ndarray:
    """Returns the counts of right and wrong boundaries in each problem, with its level known."""
    experts = Experts(shuffled=expert)
    counts = []
    for problem in problems:
        (answer,) = experts.answer([problem.units], None, problem.level, sensitivity=0.5)
        counts.append(confusion(problem.changes, answer.decisions))
    return np.array(counts)


def _stored(expert: ShuffledExpert) -> Weights:
    """Returns the expert's weights, with the names and digests of its two backbones."""
    sentence_encoder = Weights(backbone_settings(expert.sentence_encoder().backbone))
    weights = expert.weights().with_config(**backbone_settings(expert.trunk().backbone))
    return weights.with_section(SENTENCE_ENCODER_SECTION, sentence_encoder)


def _whole(name: str) -> Backbone:
    return pin(name, top=0).whole()


def _read(root: Path, split: str, limit: int | None) -> list[Problem]:
    problems = read_split(root, split)
    return [problem for level in LEVELS for problem in of_level(problems, level, limit)]


def _human_stories(path: Path | None) -> list[Writer]:
    """Reads the stories by people in a file of labelled texts. Their writers are not named."""
    if path is None:
        return []
    stories = [text for text in read_labelled([path]) if text.label == HUMAN]
    return [Writer(UNNAMED, str(number), (story.text,)) for number, story in enumerate(stories)]


def _data(
    pool: Pool, known: Sequence[Writer], given: Sequence[Problem], stories: Path | None
) -> str:
    """Returns the card's table of the data."""
    authors = Counter(author.genre for author in pool.authors)
    if stories:
        authors[stories.stem] = authors.pop(UNNAMED, 0)
    sizes = [(genre, f"{count} authors") for genre, count in authors.items()]
    other_genres = sorted({writer.genre for writer in known} - authors.keys())
    sizes += [(genre, "the gate only") for genre in other_genres]
    if given:
        sizes.append((given[0].corpus, f"{len(given)} problems"))
    rows = ([f"`{corpus}`", size, credit(corpus)] for corpus, size in sizes)
    return card.table(["Corpus", "Fitted", "Credit and terms"], rows)
