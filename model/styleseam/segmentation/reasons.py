"""What moved a passage's score, in plain words, and where it shows in the text."""

import bisect
import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from styleseam.segmentation.analysis import Reason
from styleseam.segmentation.layout import Layout
from styleseam.segmentation.pieces import Reading
from styleseam.segmentation.scan import Scan
from styleseam.style.encoder import StyleEncoder
from styleseam.style.tokens import LINK, located

LISTED, LONG_WORD, MOST_MARKS = 4, 9, 200
LEAST_WEIGHT = 0.005
NAMES = {
    ",": "commas",
    ".": "full stops",
    ";": "semicolons",
    ":": "colons",
    "?": "question marks",
    "!": "exclamation marks",
    '"': "quotation marks",
    "(": "brackets",
    ")": "brackets",
    "-": "hyphens",
    "--": "dashes",
    "...": "ellipses",
    LINK: "links",
}


class Explainer:
    """For one document. A mean of token vectors is linear, so each kind of token has an exact share of a distance."""

    def __init__(
        self, encoder: StyleEncoder, layout: Layout, reading: Reading, tokens: Sequence[str]
    ) -> None:
        self._encoder, self._layout, self._reading, self._kept = (
            encoder,
            layout,
            reading,
            frozenset(encoder.masks.kept),
        )
        numbers: dict[str, int] = {}
        kinds = {
            token: numbers.setdefault(self._kind(token), len(numbers))
            for token in dict.fromkeys(tokens)
        }
        self._names, self._kinds = list(numbers), np.array([kinds[token] for token in tokens])

    def reasons(self, scans: Sequence[Scan]) -> list[tuple[Reason, ...]]:
        """For each scan's best span, the weightiest first."""
        sides = [_means(scan) for scan in scans]
        along = self._encoder.along(
            self._reading.masked, np.array([own - rest for own, rest in sides])
        )
        found = []
        for scan, (own, rest), shares in zip(scans, sides, along.T, strict=True):
            style = self._style(
                scan, shares - rest @ (own - rest), float((own - rest) @ (own - rest))
            )
            weighty = [
                reason
                for reason in [*self._edges(scan), *style]
                if abs(reason.weight) >= LEAST_WEIGHT
            ]
            found.append(tuple(sorted(weighty, key=lambda reason: -reason.weight)))
        return found

    def _edges(self, scan: Scan) -> list[Reason]:
        reasons = []
        for cut, sentence, moved, place in zip(
            scan.cuts, scan.sentences, scan.moved[1:], ("begins", "ends"), strict=True
        ):
            if self._reading.logits is not None and not scan.pieces.ends[cut]:
                how = "breaks off" if moved > 0 else "runs on smoothly"
                marks = (
                    self._layout.span(sentence - 1, sentence),
                    self._layout.span(sentence, sentence + 1),
                )
                reasons.append(
                    Reason(f"The text {how} where the passage {place}", moved / math.log(10), marks)
                )
        return reasons

    def _style(self, scan: Scan, shares: np.ndarray, distance: float) -> list[Reason]:
        weight = scan.moved[0] / math.log(10)
        if weight <= 0:
            return [
                Reason(
                    "Its style is no further from the rest than an average passage's", weight, ()
                )
            ]
        before, (start, stop) = self._reading.before, scan.sentences
        inside = np.zeros(len(shares), dtype=bool)
        inside[before[start] : before[stop]] = True
        steps = np.bincount(
            before[scan.pieces.sentences].ravel(), np.tile([1, -1], len(scan.pieces)), len(shares)
        )
        sides = inside, (np.cumsum(steps)[: len(shares)] > 0) & ~inside
        own, rest = (
            np.bincount(self._kinds[s], shares[s], len(self._names)) / s.sum() for s in sides
        )
        counts = [np.bincount(self._kinds[side], minlength=len(self._names)) for side in sides]
        rates = [1000 * count / count.sum() for count in counts]
        # A reader can check a rate, so only kinds whose rates plainly differ are named.
        plain = (np.maximum(*rates) >= 1.5 * np.minimum(*rates)) & (
            np.maximum(*rates) * inside.sum() >= 2000
        )
        parts = (
            (own - rest)
            / max(distance, 1e-12)
            * weight
            * plain
            * np.array([bool(name) for name in self._names])
        )
        marks, reasons = self._marks(start, stop), []
        for i in np.argsort(-parts, kind="stable")[
            : min(LISTED, int((parts >= LEAST_WEIGHT).sum()))
        ]:
            how = "More" if rates[0][i] > rates[1][i] else "Less"
            said = f"{how} use of {self._names[i]}: {rates[0][i]:.0f} in 1,000 words and marks, against {rates[1][i]:.0f}"
            reasons.append(
                Reason(
                    f"{said} elsewhere", float(parts[i]), tuple(marks[self._names[i]][:MOST_MARKS])
                )
            )
        remainder = weight - sum(reason.weight for reason in reasons)
        return [
            *reasons,
            Reason("Small differences in wording and sentence shape, together", remainder, ()),
        ]

    def _marks(self, start: int, stop: int) -> dict[str, list[tuple[int, int]]]:
        (first, last), marks = self._layout.span(start, stop), defaultdict(list)
        skipped = [edge for each in self._layout.passed_over for edge in (each.start, each.end)]
        for token, a, b in located(self._layout.document.text[first:last]):
            if not bisect.bisect(skipped, first + a) % 2:
                marks[self._kind(token)].append((first + a, first + b))
        return marks

    def _kind(self, token: str) -> str:
        """Empty for a word that shows only its shape, and has none that is easily named."""
        if (lower := token.lower()) in self._kept:
            return NAMES.get(lower, "“I”" if lower == "i" else f"“{lower}”")
        if token[0].isdigit():
            return "numbers"
        return (
            "capitalised words"
            if token[0].isupper()
            else "long words"
            if len(token) >= LONG_WORD
            else ""
        )


def _means(scan: Scan) -> tuple[np.ndarray, np.ndarray]:
    """The embeddings of the best span and of the rest."""
    totals, tokens, span = scan.pieces.totals, scan.pieces.tokens, slice(*scan.cuts)
    total, count = totals[span].sum(0, dtype=float), tokens[span].sum()
    return total / count, (totals.sum(0, dtype=float) - total) / (tokens.sum() - count)
