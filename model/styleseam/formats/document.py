"""A document's text, which parts of it are prose, and why the others are not."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from styleseam.errors import StyleseamError
from styleseam.formats import apparatus

MAX_CHARACTERS = 20_000_000
Span = tuple[int, int]
Marked = tuple[int, int, str | None]  # a span, and the reason to pass it over, or None for prose
Part = tuple[str, str | None]  # a paragraph, and the reason to pass it over, or None for prose


@dataclass(frozen=True)
class PassedOver:
    """A span, `text[start:end]`, that was not judged.

    `reason` is a word or two, such as "heading", "quotation" or "licence".
    """

    start: int
    end: int
    reason: str


@dataclass(frozen=True)
class Document:
    """A file's text, divided into prose and the rest.

    Every character but white space is either in one of `blocks`, which are prose, or in one of
    `passed_over`. `warnings` tell of what the file holds and `text` does not, such as a mail's
    attachments.
    """

    name: str
    text: str
    blocks: tuple[Span, ...]
    passed_over: tuple[PassedOver, ...] = ()
    warnings: tuple[str, ...] = ()

    @classmethod
    def plain(cls, name: str, text: str) -> "Document":
        """Makes a document of plain text. If nothing is passed over, `prose` is the text itself."""
        return cls.marked(name, text, [(0, len(text), None)])

    @classmethod
    def joined(cls, name: str, parts: Iterable[Part], warnings: Iterable[str] = ()) -> "Document":
        """Makes a document of paragraphs, with an empty line between them."""
        texts = []
        spans = []
        start = 0
        for text, reason in parts:
            if text.strip():
                end = start + len(text)
                check_size(name, end)
                texts.append(text)
                spans.append((start, end, reason))
                start = end + len("\n\n")
        return cls.marked(name, "\n\n".join(texts), spans, warnings)

    @classmethod
    def marked(
        cls, name: str, text: str, spans: Iterable[Marked], warnings: Iterable[str] = ()
    ) -> "Document":
        """Makes a document of a text and its spans, in order, as a format marks them.

        What no format marks, such as a licence, is looked for here.
        """
        check_size(name, len(text))
        pieces = list(overlay(spans, apparatus.find(text)))
        blocks = [
            (start, end) for start, end, reason in pieces if not reason and text[start:end].strip()
        ]
        return cls(
            name=name,
            text=text,
            blocks=tuple(blocks),
            passed_over=merge_passed_over(text, pieces),
            warnings=tuple(warnings),
        )

    @property
    def prose(self) -> str:
        """Returns the blocks, with an empty line between them."""
        return "\n\n".join(self.text[start:end] for start, end in self.blocks)

    @property
    def all_passed_over(self) -> bool:
        """Tells whether there is text and none of it is prose. An empty document gives False."""
        return bool(self.passed_over) and not self.blocks


def merge_passed_over(text: str, spans: Iterable[Marked]) -> tuple[PassedOver, ...]:
    """Returns the spans that have a reason, without the white space around them.

    Neighbours with the same reason become one span.
    """
    passed_over: list[PassedOver] = []
    for start, end, reason in spans:
        if not reason:
            continue
        content = text[start:end].lstrip()
        if not content:
            continue
        start = end - len(content)
        end = start + len(content.rstrip())
        if passed_over:
            previous = passed_over[-1]
            if previous.reason == reason and not text[previous.end : start].strip():
                start = previous.start
                passed_over.pop()
        passed_over.append(PassedOver(start, end, reason))
    return tuple(passed_over)


def check_size(name: str, characters: int) -> None:
    """Refuses a document that has too many characters."""
    if characters > MAX_CHARACTERS:
        raise StyleseamError(
            f"{name}: has more than the limit of {MAX_CHARACTERS:,} characters; split it"
        )


def overlay(spans: Iterable[Marked], others: Iterable[tuple[int, int, str]]) -> Iterator[Marked]:
    """Yields the spans, cut so that any part which one of `others` covers takes that one's reason.

    Both must be in order. Some of the pieces may be empty.
    """
    covers = deque(others)
    for start, end, reason in spans:
        while covers:
            cover_start, cover_end, cover_reason = covers[0]
            if cover_start >= end:
                break
            if cover_end > start:
                overlap_start = max(start, cover_start)
                overlap_end = min(end, cover_end)
                yield start, overlap_start, reason
                yield overlap_start, overlap_end, cover_reason
                start = overlap_end
            if cover_end > end:  # it may cover the next span too
                break
            covers.popleft()
        yield start, end, reason
