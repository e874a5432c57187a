"""A document's text, which parts of it are prose, and why the others are not."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from styleseam.errors import StyleseamError
from styleseam.formats import apparatus

MAX_CHARACTERS = 20_000_000
Span = tuple[int, int]
Marked = tuple[int, int, str | None]  # a span, and the reason to pass it over, or None for prose
Part = tuple[str, str | None]  # a paragraph, and the same


@dataclass(frozen=True)
class PassedOver:
    """`text[start:end]` was not judged. `reason` is a word or two, such as "heading", "quotation" or "licence"."""

    start: int
    end: int
    reason: str


@dataclass(frozen=True)
class Document:
    """Every character but white space is either in one of `blocks`, which are prose, or in one of `passed_over`.

    `warnings` tell of what the file holds and `text` does not, such as a mail's attachments.
    """

    name: str
    text: str
    blocks: tuple[Span, ...]
    passed_over: tuple[PassedOver, ...] = ()
    warnings: tuple[str, ...] = ()

    @classmethod
    def plain(cls, name: str, text: str) -> "Document":
        """Where nothing is passed over, `prose` is the text itself."""
        return cls.marked(name, text, [(0, len(text), None)])

    @classmethod
    def joined(cls, name: str, parts: Iterable[Part], warnings: Iterable[str] = ()) -> "Document":
        """From paragraphs, with an empty line between them."""
        texts, spans, at = [], [], 0
        for text, reason in parts:
            if text.strip():
                texts.append(text)
                spans.append((at, at + len(text), reason))
                at += len(text) + 2
                check_size(name, at - 2)
        return cls.marked(name, "\n\n".join(texts), spans, warnings)

    @classmethod
    def marked(
        cls, name: str, text: str, spans: Iterable[Marked], warnings: Iterable[str] = ()
    ) -> "Document":
        """From spans in order, as a format marks them. What no format marks, such as a licence, is looked for here."""
        check_size(name, len(text))
        found = list(overlaid(spans, apparatus.find(text)))
        blocks = [
            (start, end) for start, end, reason in found if not reason and text[start:end].strip()
        ]
        return cls(name, text, tuple(blocks), tidied(text, found), tuple(warnings))

    @property
    def prose(self) -> str:
        return "\n\n".join(self.text[start:end] for start, end in self.blocks)

    @property
    def all_passed_over(self) -> bool:
        """It has text, and none of it is prose. An empty document is another fault."""
        return bool(self.passed_over) and not self.blocks


def tidied(text: str, spans: Iterable[Marked]) -> tuple[PassedOver, ...]:
    """The spans that have a reason, less the white space around them. Neighbours with one reason become one."""
    found: list[PassedOver] = []
    for start, end, reason in spans:
        if reason and (inside := text[start:end].lstrip()):
            start = end - len(inside)
            end = start + len(inside.rstrip())
            if found and found[-1].reason == reason and not text[found[-1].end : start].strip():
                start = found.pop().start
            found.append(PassedOver(start, end, reason))
    return tuple(found)


def check_size(name: str, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise StyleseamError(
            f"{name}: has more than the limit of {MAX_CHARACTERS:,} characters; split it"
        )


def overlaid(spans: Iterable[Marked], others: Iterable[tuple[int, int, str]]) -> Iterator[Marked]:
    """The spans, cut so that where one of `others` covers them its reason holds. Both are in order."""
    over = deque(others)
    for start, end, reason in spans:
        while over and over[0][0] < end:
            first, last, why = over[0]
            if last > start:
                yield start, max(start, first), reason
                yield max(start, first), (start := min(last, end)), why
            if last > end:
                break
            over.popleft()
        yield start, end, reason
