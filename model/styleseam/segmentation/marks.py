"""Finds the tokens that were judged in a document's text, so that a page can mark them."""

import bisect
from collections.abc import Iterator, Sequence

from styleseam.formats.document import PassedOver
from styleseam.style.tokens import token_spans


def judged_tokens(
    text: str, span: tuple[int, int], passed_over: Sequence[PassedOver]
) -> Iterator[tuple[str, int, int]]:
    """Yields each token within `span` that was not passed over, with where it starts and ends."""
    first, last = span
    skipped = [edge for gap in passed_over for edge in (gap.start, gap.end)]
    for token, start, end in token_spans(text[first:last]):
        is_passed_over = bisect.bisect(skipped, first + start) % 2 == 1
        if not is_passed_over:
            yield token, first + start, first + end
