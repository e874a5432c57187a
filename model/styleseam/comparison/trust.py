"""How often a method is right about the user's own texts, when whole works are left out."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

NORMAL_QUANTILE = 1.96  # for an interval of 95%


@dataclass(frozen=True)
class Trial:
    """The answer about one sample of a work that the method had not seen."""

    author: str
    work: str
    is_right: bool
    chance: float


@dataclass(frozen=True)
class Trust:
    """The result of cross-validation on the texts whose authors are known.

    `by_author` has the share of each author's samples that went to that author, and `accuracy` is
    the mean of those shares. `low` and `high` bound it with 95% confidence, counting each of the
    `works` as one trial however many `samples` it gave. `chance` is what guessing would score.
    The `untested` authors have no work to spare.
    """

    accuracy: float
    low: float
    high: float
    chance: float
    samples: int
    works: int
    by_author: dict[str, float]
    untested: tuple[str, ...]

    @property
    def beats_chance(self) -> bool:
        """Says whether the whole interval lies above what guessing would score."""
        return self.low > self.chance

    def __str__(self) -> str:
        return (
            f"{self.accuracy:.0%} right ({self.low:.0%} to {self.high:.0%}), "
            f"against {self.chance:.0%} by chance"
        )


def measure(trials: Sequence[Trial], authors: Iterable[str]) -> Trust | None:
    """Sums up the trials of these authors, or returns None if there were none."""
    by_author: dict[str, list[Trial]] = {}
    for trial in trials:
        by_author.setdefault(trial.author, []).append(trial)
    if not by_author:
        return None
    shares = {}
    chances = []
    works = []
    for author, own in sorted(by_author.items()):
        shares[author] = float(np.mean([trial.is_right for trial in own]))
        chances.append(np.mean([trial.chance for trial in own]))
        works.append(len({trial.work for trial in own}))
    accuracy = float(np.mean(list(shares.values())))
    # A mean over authors is as uncertain as one over this many works.
    effective_works = len(works) ** 2 / sum(1 / count for count in works)
    low, high = _wilson(accuracy, effective_works)
    return Trust(
        accuracy=accuracy,
        low=low,
        high=high,
        chance=float(np.mean(chances)),
        samples=len(trials),
        works=sum(works),
        by_author=shares,
        untested=tuple(sorted(set(authors) - set(shares))),
    )


def caption(trust: Trust | None) -> str:
    """Says in one short sentence how far a result can be trusted."""
    if not trust:
        return "Not cross-validated, because no author has a work to spare."
    return f"With whole works left out: {trust}."


def _wilson(share: float, trials: float) -> tuple[float, float]:
    """Returns Wilson's interval for a share."""
    pull = NORMAL_QUANTILE**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, centre - reach), min(1.0, centre + reach)
