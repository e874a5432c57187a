"""Problems of PAN 2026's shape, drawn from writers whom training did not see."""

import random
from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.bench import Bench
from benchmarks.cases import unseen_writers
from styleseam import ChangeDetector, assembly
from styleseam.changes.names import EVERYDAY, SHUFFLED
from styleseam.changes.shuffled.expert import ShuffledExpert
from styleseam.changes.shuffled.gate import LONG_LINE, may_be_chained
from styleseam.changes.shuffled.subject import subjects
from styleseam.detector import with_experts
from styleseam.formats.layout import LEVELS
from styleseam.model.loader import Model
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.encoder import Encoder
from train.card import table
from train.changes import scoring
from train.corpus.problems import Problem, read_split
from train.corpus.writers import Writer, by_genre, read_writers
from train.shuffled.pool import Pool
from train.shuffled.problems import Chaining, Shuffler
from train.shuffled.recipe import encode_pool
from train.splicing.problems import of_genre
from train.splicing.splicer import Splicer

PROBLEMS = 40  # of each level
WORDS = 60_000  # from each genre
LINES = {"easy": (15, 115), "medium": (109, 146), "hard": (31, 111)}  # as in the smoke test
ORDINARY = ("essays", "fanfiction", "news", "papers")
ORDINARY_PROBLEMS = 30
# Training uses neither this encoder nor these settings.
ENCODER = Backbone("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", 12, 0)
CHAINING = Chaining(nearest=(1, 3), weakly=(8, 20, 50), unlike=(0.01, 0.1), dimensions=(1,))


def scores(bench: Bench) -> str:
    """Tabulates F1-macro with the level known and in a flat folder, and how problems are routed."""
    genres = {
        "fan fiction": by_genre(unseen_writers(bench))["fanfiction"],
        "fiction": by_genre(read_writers([bench.corpus("writers")]).held_out)["fiction"],
    }
    encoder = bench.space.states(ENCODER, tokens=True)
    rows = []
    for name, writers in genres.items():
        detector = _remembering_detector(bench)
        levels = problems(writers, encoder)
        rows.append([f"{name}, level known", *_cells(detector, levels, known=True)])
        rows.append(["… in one flat folder", *_cells(detector, levels, known=False)])
    header = [f"F1-macro, {PROBLEMS} problems a level", *LEVELS, "All pooled", "Sent to `shuffled`"]
    return table(header, rows)


def routing(bench: Bench) -> str:
    """Counts where single problems of other kinds are sent, with no folder to name a level."""
    detector = scoring.cached_detector(None, bench.space)
    reddit = [*read_split(bench.corpus("pan25"), "validation")]
    reddit += read_split(bench.corpus("pan24"), "validation")
    kinds = {
        f"Of {len(reddit):,} from Reddit, those whose lines are all long sentences": [
            problem for problem in reddit if may_be_chained(problem.units)
        ]
    }
    splicer = Splicer(unseen_writers(bench))
    for genre in ORDINARY:
        kinds[f"Spliced {genre}"] = of_genre(splicer, genre, ORDINARY_PROBLEMS, "measure")
    rows = []
    for name, group in kinds.items():
        answers = scoring.answers(detector, group, None)
        shuffled = sum(SHUFFLED in answer.experts for answer in answers)
        everyday = sum(EVERYDAY in answer.experts for answer in answers)
        rows.append([name, len(group) - everyday - shuffled, everyday, shuffled])
    return table(
        ["Problems, each alone", "To Reddit's experts", "To `everyday`", "To `shuffled`"], rows
    )


def problems(
    writers: Sequence[Writer], encoder: Encoder, count: int = PROBLEMS, words: int = WORDS
) -> dict[str, list[Problem]]:
    """Draws `count` problems of each level from the writers of one genre."""
    pool = Pool.of(writers, [], words)
    authors = [
        author
        for author in pool.authors
        if min(len(pool.sentences[row]) for row in author.rows) >= LONG_LINE
    ]
    drawer = Shuffler(authors, [encode_pool(pool, subjects, encoder)], CHAINING)
    rng = random.Random(0)

    def problem(level: str) -> Problem:
        drawn = drawer.draw(level, rng.randint(*LINES[level]), rng)
        units = tuple(pool.sentences[row] for row in drawn.rows)
        return Problem(writers[0].genre, level, units, tuple(map(int, drawn.changes)))

    return {level: [problem(level) for _ in range(count)] for level in LEVELS}


def _remembering_detector(bench: Bench) -> ChangeDetector:
    """Opens the shipped detector, with each sentence encoded once however many problems have it."""
    model = Model.load(device=bench.space.device.type, threads=bench.space.threads)
    experts = assembly.experts(model)
    assert isinstance(experts.shuffled, ShuffledExpert)
    for encoder in (experts.shuffled.trunk(), experts.shuffled.sentence_encoder()):
        encoder.backend.lower = _remembering(encoder.backend.lower)  # type: ignore[method-assign]
    return with_experts(model, experts)


def _remembering(lower: Callable[..., list]) -> Callable[..., list]:
    states: dict[bytes, object] = {}

    def remembered(windows: Sequence[np.ndarray]) -> list:
        new = {ids.tobytes(): ids for ids in windows if ids.tobytes() not in states}
        states.update(zip(new, lower(list(new.values())), strict=True))
        return [states[ids.tobytes()] for ids in windows]

    return remembered


def _cells(detector: ChangeDetector, levels: dict[str, list[Problem]], *, known: bool) -> list[str]:
    f1 = []
    all_problems = []
    all_answers = []
    for level, group in levels.items():
        answers = scoring.answers(detector, group, level if known else None)
        f1.append(scoring.f1(group, answers).f1)
        all_problems += group
        all_answers += answers
    f1.append(scoring.f1(all_problems, all_answers).f1)
    routed = np.mean([SHUFFLED in answer.experts for answer in all_answers])
    return [*(f"{score:.3f}" for score in f1), f"{routed:.0%}"]
