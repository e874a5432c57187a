"""One text, with the parts of it that are not its writer's own set aside."""

import functools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from styleseam.formats.document import (
    Document,
    Marked,
    PassedOver,
    Span,
    merge_passed_over,
    overlay,
)
from styleseam.formats.paragraphs import paragraphs
from styleseam.formats.units import Split, split_document
from styleseam.own_words.language import foreign_spans
from styleseam.own_words.look_alikes import legible
from styleseam.own_words.quotations import is_long_story, quotation_spans
from styleseam.own_words.sharing import Words

QUOTATION = "quotation"
LANGUAGE = "language"
SHARED = "shared text"
COPY = "copy"
EXPLANATIONS = {
    QUOTATION: "quotations",
    LANGUAGE: "text in a language other than English",
    SHARED: "text that is shared with the others",
    COPY: "a copy of another text that is compared",
}

FINAL_MARK = re.compile(r"([.!?,;:])\W{0,3}\Z")
OPEN_SENTENCE = re.compile(r"[\w,:;(—–-][ \t]*(?:\r?\n[ \t]*)?\Z")
MAY_QUOTE = re.compile(r"[\"“”„«»‘`:]|(?<!\w)'")
QUOTED_TERM = 5  # words; to put such a term in marks is the writer's own habit


@dataclass(frozen=True)
class OwnWords:
    """A document and the words of it that count.

    `pieces` cover the document's blocks, in order. Each has the reason why it is set aside, or None
    if it counts. `words` are all those of the blocks, for finding what two texts share. `legible`
    is the document's text as a reader sees it, with the same offsets.
    """

    document: Document
    pieces: tuple[Marked, ...]
    words: Words = field(compare=False, repr=False)
    legible: str = field(compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.document.name

    def without(self, spans: Iterable[Span], reason: str) -> "OwnWords":
        """Sets `spans`, which are in order, aside too. Their reason replaces any earlier one."""
        marked = [(start, end, reason) for start, end in spans]
        if not marked:
            return self
        pieces = [piece for piece in overlay(self.pieces, marked) if piece[0] < piece[1]]
        return replace(self, pieces=tuple(pieces))

    @functools.cached_property
    def set_aside(self) -> tuple[PassedOver, ...]:
        """The spans of the document's prose that do not count."""
        return merge_passed_over(self.document.text, self.pieces)

    @functools.cached_property
    def passed_over(self) -> tuple[PassedOver, ...]:
        """Every span that does not count, whether the file's format or this step set it aside."""
        spans = [*self.document.passed_over, *self.set_aside]
        return merge_passed_over(
            self.document.text, sorted((each.start, each.end, each.reason) for each in spans)
        )

    @functools.cached_property
    def blanked(self) -> str:
        """Returns the text with spaces for the words that are set aside, so that offsets hold."""
        text = self.legible
        parts = []
        done = 0
        for start, end, reason in self.pieces:
            if reason:
                parts += [text[done:start], self._blank(start, end, reason)]
                done = end
        return "".join([*parts, text[done:]])

    @functools.cached_property
    def prose(self) -> str:
        """The words that count, as one text."""
        if not self.set_aside:
            return replace(self.document, text=self.legible).prose
        if not self.counted.any():  # Marks alone are no text.
            return ""
        blocks = (
            re.sub(" {2,}", " ", self.blanked[start:end]).strip()
            for start, end in self.document.blocks
        )
        return "\n\n".join(filter(None, blocks))

    @functools.cached_property
    def counted(self) -> np.ndarray:
        """Marks each of `words` that counts."""
        edges = [edge for each in self.set_aside for edge in (each.start, each.end)]
        return np.searchsorted(edges, self.words.starts, "right") % 2 == 0

    def warnings(self, passed_over: Sequence[PassedOver] | None = None) -> list[str]:
        """Says what the user should know of the text. A caller that left more out gives it all."""
        spans = self.passed_over if passed_over is None else passed_over
        warnings = list(self.document.warnings)
        if not self.prose.strip():
            warnings.append(self.why_empty)
        elif 2 * sum(each.end - each.start for each in spans) > len(self.document.text.strip()):
            warnings.append(f"is mostly set aside: {_explanation(spans)}")
        return warnings

    @property
    def why_empty(self) -> str:
        """Says what was set aside, for a text that has too little left."""
        if not self.passed_over:
            return "has no words"
        if any(span.reason == COPY for span in self.set_aside):
            return "is a copy of another text that is compared, and does not count"
        return f"has too little left once this is set aside: {_explanation(self.passed_over)}"

    @property
    def why_too_short(self) -> str:
        """Says why a text has too few words to judge."""
        if self.set_aside:
            return self.why_empty
        _, passed_over = self.split("sentence")
        if not_prose := [span for span in passed_over if span.reason in ("code", "table")]:
            return f"has too little left once this is set aside: {_explanation(not_prose)}"
        return "is too short to judge" if self.document.text.strip() else "is empty"

    def split(self, unit: str) -> Split:
        """Cuts the words that count into sentences or paragraphs, and passes over non-prose."""
        units, passed = split_document(self.document, unit, self.blanked)
        set_aside = [(each.start, each.end, each.reason) for each in self.set_aside]
        cut = overlay(
            [(each.start, each.end, each.reason) for each in passed],
            [(start, end, "") for start, end, _ in set_aside],
        )
        others = [span for span in cut if span[2]]
        return Split(units, merge_passed_over(self.document.text, sorted([*others, *set_aside])))

    def _blank(self, start: int, end: int, reason: str) -> str:
        """Returns what stands in for a span: spaces, and the marks that are the writer's own.

        Within a sentence, those are a quotation's last mark, and the quotation marks round a term.
        """
        text = self.document.text
        size = end - start
        final = FINAL_MARK.search(text, max(start, end - 4), end)
        if reason != QUOTATION or (
            final and not OPEN_SENTENCE.search(text, max(0, start - 20), start)
        ):
            return " " * size
        mark = final[1] if final else ""
        if size > 3 and len(text[start:end].split(maxsplit=QUOTED_TERM)) <= QUOTED_TERM:
            return '"' + mark.rjust(size - 2) + '"'
        return mark.ljust(size)


def _explanation(spans: Iterable[PassedOver]) -> str:
    """Names the kinds of text in `spans`, the largest first."""
    sizes = Counter[str]()
    for span in spans:
        sizes[EXPLANATIONS.get(span.reason, span.reason)] += span.end - span.start
    return ", ".join(name for name, _ in sizes.most_common())


def choose(
    document: Document, *, english_only: bool = True, whole_novels: bool = False
) -> OwnWords:
    """Sets aside a document's quotations and, with `english_only`, other languages.

    With `whole_novels`, a long story is not searched for quotations. It has too few to move a count
    of all its words, and the search would be most of the cost of that count.
    """
    text = legible(document.text) if english_only else document.text
    words = Words.of(text, document.blocks)
    pieces = tuple((start, end, None) for start, end in document.blocks)
    own = OwnWords(document, pieces, words, text)
    if english_only:
        own = own.without(foreign_spans(text, document.blocks, words), LANGUAGE)
    if whole_novels and is_long_story(document):
        return own
    if MAY_QUOTE.search(own.blanked):
        own = own.without(quotation_spans(own.blanked, list(paragraphs(document))), QUOTATION)
    return own
