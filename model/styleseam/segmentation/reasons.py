"""Why a passage stands out, in words that a reader can check, and where that shows in the text."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from styleseam.segmentation.analysis import Reason
from styleseam.segmentation.layout import Layout
from styleseam.segmentation.marks import judged_tokens
from styleseam.segmentation.pieces import MaskedDocument
from styleseam.segmentation.scan import Scan
from styleseam.style import kinds
from styleseam.style.encoder import StyleEncoder

MOST_LISTED = 4  # kinds of token that are named for a passage
MOST_MARKS = 200  # for one reason
LEAST_WEIGHT = 0.005  # in powers of ten
SMALL_DIFFERENCES = "Many small differences in wording and sentence shape"
ORDINARY = "Most texts of this length have a passage that stands out as much"
PLACE = "Its length and place are like those of a passage that was put in"


class Explainer:
    """The source of the reasons for one document's passages.

    A mean of token vectors is linear, so each kind of token has an exact share of a distance.
    """

    def __init__(
        self, encoder: StyleEncoder, layout: Layout, reading: MaskedDocument, tokens: Sequence[str]
    ) -> None:
        self._encoder = encoder
        self._layout = layout
        self._reading = reading
        self._kept = frozenset(encoder.masks.kept)
        kind_numbers: dict[str, int] = {}
        kind_by_token = {}
        for token in dict.fromkeys(tokens):
            kind = kinds.kind(token, self._kept)
            kind_by_token[token] = kind_numbers.setdefault(kind, len(kind_numbers))
        self._kind_names = list(kind_numbers)
        self._token_kinds = np.array([kind_by_token[token] for token in tokens])

    def reasons(
        self, scans: Sequence[Scan], log10_ratios: Sequence[float]
    ) -> list[tuple[Reason, ...]]:
        """Returns the reasons for each scan's best span. Their weights add up to its ratio."""
        embeddings = [_embeddings(scan) for scan in scans]
        directions = np.array([span - rest for span, rest in embeddings])
        projections = self._encoder.along(self._reading.masked, directions)
        found = []
        for scan, (span, rest), projection, ratio in zip(
            scans, embeddings, projections.T, log10_ratios, strict=True
        ):
            direction = span - rest
            token_shares = projection - rest @ direction
            distance = float(direction @ direction)
            reasons = self._edge_reasons(scan) + self._style_reasons(scan, token_shares, distance)
            found.append(apportioned(reasons, ratio))
        return found

    def _edge_reasons(self, scan: Scan) -> list[Reason]:
        if self._reading.logits is None:
            return []
        reasons = []
        for cut, sentence, moved, place in zip(
            scan.cuts, scan.sentences, scan.moved[1:], ("begins", "ends"), strict=True
        ):
            if scan.pieces.ends[cut]:
                continue
            how = "changes abruptly" if moved > 0 else "runs on smoothly"
            description = f"The text {how} where the passage {place}"
            before = self._layout.span(sentence - 1, sentence)
            after = self._layout.span(sentence, sentence + 1)
            reasons.append(Reason(description, moved / math.log(10), (before, after)))
        return reasons

    def _style_reasons(self, scan: Scan, token_shares: np.ndarray, distance: float) -> list[Reason]:
        """Divides the weight of a span's style among kinds of token, by their share of distance."""
        weight = scan.moved[0] / math.log(10)
        if weight <= 0:
            description = "Its style is no further from the rest than an average passage's"
            return [Reason(description, weight, ())]

        inside, outside = self._sides(scan, len(token_shares))
        shares = self._kind_shares(token_shares, inside) - self._kind_shares(token_shares, outside)
        weights = shares / max(distance, 1e-12) * weight
        span_words, rest_words = self._words(scan)
        figures = [
            (span_uses, span_words, rest_uses, rest_words)
            for span_uses, rest_uses in zip(self._uses(inside), self._uses(outside), strict=True)
        ]
        # A reader can check a count, so the kinds whose counts differ most plainly are named.
        plainness = {
            kind: kinds.plainness(*figures[kind])
            for kind, name in enumerate(self._kind_names)
            if name and weights[kind] >= LEAST_WEIGHT
        }
        plainest = sorted(filter(plainness.get, plainness), key=lambda kind: -plainness[kind])

        marks = self._marks(*scan.sentences)
        reasons = []
        for kind in plainest[:MOST_LISTED]:
            name = self._kind_names[kind]
            description = kinds.contrast(name, *figures[kind], "the other")
            shown = tuple(marks[name][:MOST_MARKS])
            reasons.append(Reason(description, float(weights[kind]), shown))
        remainder = weight - sum(reason.weight for reason in reasons)
        if remainder > 0:
            reasons.append(Reason(SMALL_DIFFERENCES, remainder, ()))
        return reasons

    def _sides(self, scan: Scan, token_count: int) -> tuple[np.ndarray, np.ndarray]:
        """Says which tokens are in the best span, and which are in the scan's other pieces."""
        before = self._reading.before
        start, stop = scan.sentences
        inside = np.zeros(token_count, dtype=bool)
        inside[before[start] : before[stop]] = True
        # A step up where each piece starts and down where it ends sums to 1 within the pieces.
        piece_edges = before[scan.pieces.sentences].ravel()
        steps = np.bincount(piece_edges, np.tile([1, -1], len(scan.pieces)), token_count)
        scanned = np.cumsum(steps)[:token_count] > 0
        return inside, scanned & ~inside

    def _words(self, scan: Scan) -> tuple[int, int]:
        """Counts the words in the best span, and in the scan's other pieces."""
        before = self._layout.words
        start, stop = scan.sentences
        span_words = int(before[stop] - before[start])
        scanned_words = int(np.diff(before[scan.pieces.sentences]).sum())
        return span_words, scanned_words - span_words

    def _kind_shares(self, token_shares: np.ndarray, side: np.ndarray) -> np.ndarray:
        """Returns what each kind of token adds to the mean of one side's shares."""
        totals = np.bincount(self._token_kinds[side], token_shares[side], len(self._kind_names))
        return totals / side.sum()

    def _uses(self, side: np.ndarray) -> list[int]:
        """Counts each kind of token on one side."""
        return np.bincount(self._token_kinds[side], minlength=len(self._kind_names)).tolist()

    def _marks(self, start: int, stop: int) -> dict[str, list[tuple[int, int]]]:
        """Finds where each kind of token stands in a run of sentences."""
        layout = self._layout
        span = layout.span(start, stop)
        marks = defaultdict(list)
        for token, first, last in judged_tokens(layout.document.text, span, layout.passed_over):
            marks[kinds.kind(token, self._kept)].append((first, last))
        return marks


def apportioned(reasons: Sequence[Reason], log10_ratio: float) -> tuple[Reason, ...]:
    """Returns the reasons, the weightiest first, with weights that add up to the passage's ratio.

    Each comes with its weight against an average passage. But this passage was picked as the best
    of many, and one stands out in any text. That allowance is taken from the reasons that speak for
    it, in proportion, and may leave nothing of them.
    """
    weighty = [reason for reason in reasons if abs(reason.weight) >= LEAST_WEIGHT]
    in_favour = [reason for reason in weighty if reason.weight > 0]
    kept = [reason for reason in weighty if reason.weight < 0]
    left = log10_ratio - sum(reason.weight for reason in kept)
    if left > 0 and in_favour:
        share = left / sum(reason.weight for reason in in_favour)
        kept += [replace(reason, weight=reason.weight * share) for reason in in_favour]
    elif left:
        kept.append(Reason(PLACE if left > 0 else ORDINARY, left, ()))
    return tuple(sorted(kept, key=lambda reason: -reason.weight))


def _embeddings(scan: Scan) -> tuple[np.ndarray, np.ndarray]:
    """Returns the embeddings of the best span and of the rest."""
    pieces = scan.pieces
    span = slice(*scan.cuts)
    span_total = pieces.totals[span].sum(0, dtype=float)
    span_tokens = pieces.tokens[span].sum()
    rest_total = pieces.totals.sum(0, dtype=float) - span_total
    rest_tokens = pieces.tokens.sum() - span_tokens
    return span_total / span_tokens, rest_total / rest_tokens
