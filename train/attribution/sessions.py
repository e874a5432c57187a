"""The paper's BuildCILData: authors arrive in sessions, and each one's texts are split 60/20/20."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats.corpus import read_corpus

PRESETS = {"6": (0.5, *[0.1] * 5), "10": (0.1,) * 10, "1": (1.0,)}
Texts = list[tuple[str, str]]  # (author, text)


@dataclass(frozen=True)
class Session:
    """The authors who arrive together, and their texts.

    `everything` is what a learner that needs no validation texts may learn from.
    """

    authors: list[str]
    train: Texts
    validation: Texts
    test: Texts
    everything: Texts


def parse_ratios(text: str) -> tuple[float, ...]:
    """Returns each session's share of the authors, from a preset's name or a list of shares."""
    try:
        ratios = PRESETS.get(text) or tuple(float(part) for part in text.split(","))
    except ValueError:
        ratios = ()
    if not (ratios and min(ratios) > 0 and abs(sum(ratios) - 1) < 0.011):
        raise StyleseamError(
            f"--sessions {text}: give 6, 10, or shares that add up to 1, such as 0.5,0.25,0.25"
        )
    return ratios


def read_parts(path: Path) -> list[Texts]:
    """Reads a corpus, or its two halves if a folder holds just those, as C50train and C50test."""
    inside = []
    if path.is_dir():
        inside = sorted(child for child in path.iterdir() if not child.name.startswith("."))
    if len(inside) == 1 and inside[0].is_file():
        return [_texts(inside[0])]
    halves = [child for child in inside if child.stem.lower().endswith("train")]
    halves += [child for child in inside if child.stem.lower().endswith("test")]
    if len(halves) == len(inside) == 2:
        return [_texts(half) for half in halves]
    return [_texts(path)]


def build_sessions(
    parts: Sequence[Texts], ratios: Sequence[float], seed: int, *, official: bool = False
) -> list[Session]:
    """Deals the authors into sessions, of which the last takes the remainder.

    An author's split depends only on the seed, so any ratios share it. With `official`, the second
    part is the test set, and a fifth of the first is set aside for validation.
    """
    if official and len(parts) != 2:
        raise StyleseamError(
            "--official-split needs a folder with two parts, whose names end in train and test"
        )
    texts = _by_author(parts[:1] if official else parts)
    official_tests = _by_author(parts[1:] if official else [])
    names = sorted(texts.keys() | official_tests.keys())
    waiting = random.Random(seed).sample(names, len(names))
    sizes = [int(ratio * len(names) + 1e-9) for ratio in ratios[:-1]]
    sizes.append(len(names) - sum(sizes))
    sessions: list[Session] = []
    for size in sizes:
        fewest = 1 if sessions else 2
        if size < fewest:
            raise StyleseamError(
                f"{len(names)} authors are too few for these sessions; the first needs two"
            )
        splits = []
        for author in waiting[:size]:
            test = official_tests[author] if official else None
            splits.append(_split(author, texts[author], test, seed))
        sessions.append(merged(splits))
        waiting = waiting[size:]
    return sessions


def merged(sessions: Sequence[Session]) -> Session:
    """Returns one session with the authors and texts of all these."""
    return Session(
        authors=[author for session in sessions for author in session.authors],
        train=[pair for session in sessions for pair in session.train],
        validation=[pair for session in sessions for pair in session.validation],
        test=[pair for session in sessions for pair in session.test],
        everything=[pair for session in sessions for pair in session.everything],
    )


def _texts(source: Path) -> Texts:
    """Reads the prose of a corpus. A text that has none, such as a forwarded mail, is left out."""
    texts = ((author, document.prose) for author, document in read_corpus(source))
    return [(author, prose) for author, prose in texts if prose]


def _by_author(parts: Sequence[Texts]) -> dict[str, Texts]:
    grouped = defaultdict(list)
    for part in parts:
        for author, text in part:
            grouped[author].append((author, text))
    return grouped


def _split(author: str, texts: Texts, official_test: Texts | None, seed: int) -> Session:
    """Splits one author's texts. Without an official test set, a fifth of them is the test."""
    if len(texts) < 3 or official_test == []:
        raise StyleseamError(f"{author}: needs three texts or more, to have one in each split")
    shuffled = random.Random(f"{seed} {author}").sample(texts, len(texts))
    fifth = max(1, round(len(texts) / 5))
    if official_test:
        test = official_test
        rest = shuffled
    else:
        test = shuffled[:fifth]
        rest = shuffled[fifth:]
    return Session(
        authors=[author],
        train=rest[fifth:],
        validation=rest[:fifth],
        test=test,
        everything=rest if official_test else rest[fifth:],
    )
