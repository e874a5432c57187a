"""What moved a passage's score, in plain words, and where it shows in the text."""

import bisect
import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from styleseam.segmentation.analysis import Reason
from styleseam.segmentation.layout import Layout
from styleseam.segmentation.pieces import MaskedDocument
from styleseam.segmentation.scan import Scan
from styleseam.style.encoder import StyleEncoder
from styleseam.style.tokens import LINK, token_spans

MOST_LISTED = 4  # kinds of token that are named for a passage
LONG_WORD = 9  # letters
MOST_MARKS = 200  # for one reason
LEAST_WEIGHT = 0.005  # in powers of ten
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
    "i": "“I”",
    LINK: "links",
}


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
            kind_by_token[token] = kind_numbers.setdefault(self._kind(token), len(kind_numbers))
        self._kind_names = list(kind_numbers)
        self._token_kinds = np.array([kind_by_token[token] for token in tokens])

    def reasons(self, scans: Sequence[Scan]) -> list[tuple[Reason, ...]]:
        """Returns the reasons for each scan's best span, the weightiest first."""
        embeddings = [_embeddings(scan) for scan in scans]
        directions = np.array([span - rest for span, rest in embeddings])
        projections = self._encoder.along(self._reading.masked, directions)
        found = []
        for scan, (span, rest), projection in zip(scans, embeddings, projections.T, strict=True):
            direction = span - rest
            token_shares = projection - rest @ direction
            distance = float(direction @ direction)
            reasons = self._edge_reasons(scan) + self._style_reasons(scan, token_shares, distance)
            weighty = [reason for reason in reasons if abs(reason.weight) >= LEAST_WEIGHT]
            found.append(tuple(sorted(weighty, key=lambda reason: -reason.weight)))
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
            how = "breaks off" if moved > 0 else "runs on smoothly"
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
        span_rates = self._rates(inside)
        rest_rates = self._rates(outside)
        # A reader can check a rate, so only kinds whose rates plainly differ are named.
        higher = np.maximum(span_rates, rest_rates)
        differs = higher >= 1.5 * np.minimum(span_rates, rest_rates)
        is_frequent = higher * inside.sum() >= 2000  # twice in a text of the span's length
        has_name = np.array([bool(name) for name in self._kind_names])
        weights = shares / max(distance, 1e-12) * weight * (differs & is_frequent & has_name)

        marks = self._marks(*scan.sentences)
        listed = min(MOST_LISTED, int((weights >= LEAST_WEIGHT).sum()))
        reasons = []
        for kind in np.argsort(-weights, kind="stable")[:listed]:
            name = self._kind_names[kind]
            description = _describe_rates(name, span_rates[kind], rest_rates[kind])
            shown = tuple(marks[name][:MOST_MARKS])
            reasons.append(Reason(description, float(weights[kind]), shown))
        remainder = weight - sum(reason.weight for reason in reasons)
        reasons.append(
            Reason("Small differences in wording and sentence shape, together", remainder, ())
        )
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

    def _kind_shares(self, token_shares: np.ndarray, side: np.ndarray) -> np.ndarray:
        """Returns what each kind of token adds to the mean of one side's shares."""
        totals = np.bincount(self._token_kinds[side], token_shares[side], len(self._kind_names))
        return totals / side.sum()

    def _rates(self, side: np.ndarray) -> np.ndarray:
        """Returns how often each kind occurs in 1,000 of one side's tokens."""
        counts = np.bincount(self._token_kinds[side], minlength=len(self._kind_names))
        return 1000 * counts / counts.sum()

    def _marks(self, start: int, stop: int) -> dict[str, list[tuple[int, int]]]:
        """Finds where each kind of token stands in a run of sentences."""
        first, last = self._layout.span(start, stop)
        skipped = [edge for span in self._layout.passed_over for edge in (span.start, span.end)]
        marks = defaultdict(list)
        for token, token_start, token_end in token_spans(self._layout.document.text[first:last]):
            is_passed_over = bisect.bisect(skipped, first + token_start) % 2 == 1
            if not is_passed_over:
                marks[self._kind(token)].append((first + token_start, first + token_end))
        return marks

    def _kind(self, token: str) -> str:
        """Names a token's kind. The name is empty for a masked word of no remarkable shape."""
        lower = token.lower()
        if lower in self._kept:
            return NAMES.get(lower, f"“{lower}”")
        if token[0].isdigit():
            return "numbers"
        if token[0].isupper():
            return "capitalised words"
        if len(token) >= LONG_WORD:
            return "long words"
        return ""


def _describe_rates(name: str, span_rate: float, rest_rate: float) -> str:
    how = "More" if span_rate > rest_rate else "Less"
    return (
        f"{how} use of {name}: {span_rate:.0f} in 1,000 words and marks, "
        f"against {rest_rate:.0f} elsewhere"
    )


def _embeddings(scan: Scan) -> tuple[np.ndarray, np.ndarray]:
    """Returns the embeddings of the best span and of the rest."""
    pieces = scan.pieces
    span = slice(*scan.cuts)
    span_total = pieces.totals[span].sum(0, dtype=float)
    span_tokens = pieces.tokens[span].sum()
    rest_total = pieces.totals.sum(0, dtype=float) - span_total
    rest_tokens = pieces.tokens.sum() - span_tokens
    return span_total / span_tokens, rest_total / rest_tokens
