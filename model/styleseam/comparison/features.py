"""What is counted: the options that `compare`, `rolling`, `contrast` and `imposters` share."""

import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from pathlib import Path

from styleseam.comparison import settings
from styleseam.comparison.settings import LONGEST_NGRAM, MOST_SIZES, MOST_WORDS, NGRAMS
from styleseam.comparison.words import split
from styleseam.errors import StyleseamError
from styleseam.formats.text import read_text

Sizes = int | str | Iterable[int]  # a number, a range such as "100-1000:50", or several numbers
StopWords = os.PathLike[str] | Iterable[str]
RANGE = re.compile(r"\s*(\d{1,9})(?:\s*[-–]\s*(\d{1,9})(?:\s*:\s*(\d{1,9}))?)?\s*")


@dataclass(frozen=True)
class Features:
    """The features that a method counts.

    `kind` is "words" or "characters", and `ngram` is how many of them in a row make a feature.
    A table of frequencies does not say what it counted, so its kind is "features".

    `sizes` says how many of the most frequent features are used. With several, the method is
    repeated for each, and with none it uses every feature. `culling` is the least percentage of the
    texts in which a feature must occur. No feature that touches one of the `stop_words` counts.
    """

    kind: str = "words"
    ngram: int = 1
    sizes: tuple[int, ...] = (settings.WORDS,)
    culling: float = 0
    stop_words: tuple[str, ...] = field(default=(), repr=False)

    @property
    def noun(self) -> str:
        """Names the features, in the plural."""
        if self.ngram == 1:
            return self.kind
        return f"{self.kind.removesuffix('s')} {self.ngram}-grams"

    def __str__(self) -> str:
        if not self.sizes:
            described = f"all {self.noun}"
        elif len(self.sizes) == 1:
            described = f"the {self.sizes[0]:,} most frequent {self.noun}"
        else:
            described = f"the {self.sizes[0]:,} to {self.sizes[-1]:,} most frequent {self.noun}"
            described += f", in {len(self.sizes)} steps"
        if self.culling:
            described += f", culled at {self.culling:g}%"
        if self.stop_words:
            described += f", with a stop list of {len(self.stop_words):,}"
        return described

    def options(self) -> dict[str, object]:
        """Returns the options that give these features, for the record of a run."""
        return {
            "features": self.kind,
            "ngram": self.ngram,
            "words": list(self.sizes) or "all",
            "culling": f"{self.culling:g}",
            "stop words": list(self.stop_words),
        }

    def of_a_table(self) -> "Features":
        """Returns these features as those of a table, which does not say what it counted."""
        return replace(self, kind="features")

    def within(self, available: int) -> "Features":
        """Returns these features, with no size above the number that the texts have."""
        return replace(self, sizes=tuple(sorted({min(size, available) for size in self.sizes})))

    def shortfall(self, available: int) -> list[str]:
        """Returns a warning if the texts have fewer features than were asked for."""
        if not self.sizes or available >= self.sizes[-1]:
            return []
        remain = "are left after culling" if self.culling else "occur"
        return [f"only {available:,} {self.noun} {remain}, not {self.sizes[-1]:,}"]

    def none_left(self) -> StyleseamError:
        """Returns the error for texts of which no feature remains."""
        one = self.noun.removesuffix("s")
        if self.culling:
            beside = " outside the stop list" if self.stop_words else ""
            return StyleseamError(
                f"no {one}{beside} occurs in {self.culling:g}% of the texts; lower the culling"
            )
        if self.stop_words:
            return StyleseamError(f"the stop list leaves no {one} to count; shorten it")
        return StyleseamError(f"the texts are too short to have a {one}; use shorter n-grams")


def checked(
    kind: str, ngram: int | None, sizes: Sizes | None, culling: float, stop_words: StopWords
) -> Features:
    """Checks a caller's options, and reads the stop list."""
    check_choice("features", kind, NGRAMS)
    ngram = NGRAMS[kind] if ngram is None else ngram
    check_number("ngram", ngram, 1, LONGEST_NGRAM)
    if not isinstance(culling, Real) or not 0 <= culling <= 100:
        raise StyleseamError(f"culling is a percentage, from 0 to 100, and not {culling!r}")
    return Features(
        kind=kind,
        ngram=int(ngram),
        sizes=() if sizes is None else parse_sizes(sizes),
        culling=float(culling),
        stop_words=_stop_words(stop_words),
    )


def for_candidates(
    kind: str | None, ngram: int | None, sizes: Sizes | None, culling: float, stop_words: StopWords
) -> Features:
    """Does the same for a choice among candidates, where character n-grams are the default.

    Someone who says only how many words to count means words.
    """
    if kind is None:
        kind = "characters" if sizes is None else "words"
    if sizes is None:
        sizes = settings.CHARACTERS if kind == "characters" else settings.WORDS
    return checked(kind, ngram, sizes, culling, stop_words)


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuses an option that is not one of its choices."""
    if not isinstance(value, str) or value not in choices:
        raise StyleseamError(f"{name} must be one of {', '.join(choices)}, and not {value!r}")


def check_number(name: str, value: object, least: int, most: int | None = None) -> None:
    """Refuses an option that is not a whole number in its range."""
    if isinstance(value, Integral) and least <= int(value) <= (most or int(value)):
        return
    allowed = f"from {least:,} to {most:,}" if most else f"of {least:,} or more"
    raise StyleseamError(f"{name} must be a whole number {allowed}, and not {value!r}")


def parse_sizes(sizes: Sizes) -> tuple[int, ...]:
    """Returns the numbers of most frequent features that an option stands for, in order."""
    if isinstance(sizes, str):
        numbers = _parse_range(sizes)
    elif isinstance(sizes, Iterable):
        numbers = list(sizes)
    else:
        numbers = [sizes]
    for number in numbers:
        check_number("words", number, 2, MOST_WORDS)
    distinct = sorted(set(map(int, numbers)))
    if not 1 <= len(distinct) <= MOST_SIZES:
        raise StyleseamError(
            f"a range of words must have 1 to {MOST_SIZES} steps, and has {len(distinct):,}"
        )
    return tuple(distinct)


def _parse_range(text: str) -> list[int]:
    match = RANGE.fullmatch(text)
    if not match:
        raise StyleseamError(
            f"words must be a number, or a range such as 100-1000 or 100-1000:50, and not {text!r}"
        )
    low = int(match[1])
    high = int(match[2] or low)
    check_number("words", high, 2, MOST_WORDS)
    usual_step = 100 if high - low >= 200 else 10
    step = int(match[3] or usual_step)
    if high < low or step == 0:
        raise StyleseamError(f"a range of words must rise, and {text!r} does not")
    return [*range(low, high, step), high]


def _stop_words(given: StopWords) -> tuple[str, ...]:
    """Splits the entries as a text is split, so that they match its words."""
    if isinstance(given, os.PathLike):
        lines = read_text(Path(given)).splitlines()
        entries = [line.partition("#")[0] for line in lines]
        if not any(map(split, entries)):
            raise StyleseamError(f"{given}: the stop list has no words")
    elif isinstance(given, Iterable) and not isinstance(given, str):
        entries = list(map(str, given))
    else:
        raise StyleseamError("stop_words must be a list of words, or the Path of a file of them")
    return tuple(sorted({word for entry in entries for word in split(entry)}))
