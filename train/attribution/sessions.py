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
    """`everything` is what a learner that needs no validation texts may learn from."""

    authors: list[str]
    train: Texts
    validation: Texts
    test: Texts
    everything: Texts


def parse_ratios(text: str) -> tuple[float, ...]:
    try:
        ratios = PRESETS.get(text) or tuple(float(part) for part in text.split(","))
    except ValueError:
        ratios = ()
    if not ratios or not (min(ratios) > 0 and abs(sum(ratios) - 1) < 0.011):
        raise StyleseamError(f"--sessions {text}: give 6, 10, or shares that add up to 1, such as 0.5,0.25,0.25")
    return ratios


def read_parts(path: Path) -> list[Texts]:
    """A corpus, or its two halves if the folder holds just those, as CCAT50's C50train and C50test."""
    inside = sorted(child for child in path.iterdir() if not child.name.startswith(".")) if path.is_dir() else []
    halves = [child for end in ("train", "test") for child in inside if child.stem.lower().endswith(end)]
    if len(inside) == 1 and inside[0].is_file():
        return [_texts(inside[0])]
    return [_texts(part) for part in (halves if len(halves) == len(inside) == 2 else [path])]


def _texts(source: Path) -> list[tuple[str, str]]:
    return [(author, document.prose) for author, document in read_corpus(source)]


def build_sessions(
    parts: Sequence[Texts], ratios: Sequence[float], seed: int, *, official: bool = False
) -> list[Session]:
    """An author's split depends only on the seed, so any ratios share it. The last session takes the remainder.

    With `official`, the second part is the test set, and a fifth of the first is set aside for validation.
    """
    if official and len(parts) != 2:
        raise StyleseamError("--official-split needs a folder with two parts, whose names end in train and test")
    texts: dict[str, tuple[Texts, Texts]] = defaultdict(lambda: ([], []))
    for number, part in enumerate(parts):
        for pair in part:
            texts[pair[0]][number if official else 0].append(pair)
    authors = random.Random(seed).sample(sorted(texts), len(texts))
    sizes = [int(ratio * len(authors) + 1e-9) for ratio in ratios[:-1]]
    sessions: list[Session] = []
    for size in [*sizes, len(authors) - sum(sizes)]:
        if size < (1 if sessions else 2):
            raise StyleseamError(f"{len(texts)} authors are too few for these sessions; the first needs two")
        session, authors = Session(authors[:size], [], [], [], []), authors[size:]
        for author in session.authors:
            own, test = texts[author]
            if len(own) < 3 or (official and not test):
                raise StyleseamError(f"{author}: needs three texts or more, to have one in each split")
            own = random.Random(f"{seed} {author}").sample(own, len(own))
            fifth = max(1, round(len(own) / 5))
            own, test = (own, test) if official else (own[fifth:], own[:fifth])
            session.test.extend(test)
            session.validation.extend(own[:fifth])
            session.train.extend(own[fifth:])
            session.everything.extend(own if official else own[fifth:])
        sessions.append(session)
    return sessions
