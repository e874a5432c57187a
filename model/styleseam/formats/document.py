"""A document's text, and which parts of it are prose."""

from collections.abc import Iterable
from dataclasses import dataclass

from styleseam.errors import StyleseamError

MAX_CHARACTERS = 20_000_000
Span = tuple[int, int]


@dataclass(frozen=True)
class Document:
    """`blocks` leave out what the format marks as a heading, code or a table. Plain text is one block."""

    name: str
    text: str
    blocks: tuple[Span, ...]

    @classmethod
    def plain(cls, name: str, text: str) -> "Document":
        check_size(name, len(text))
        return cls(name, text, ((0, len(text)),))

    @classmethod
    def joined(cls, name: str, parts: Iterable[tuple[str, bool]]) -> "Document":
        """From each paragraph's text and whether it is prose, with an empty line between paragraphs."""
        texts, blocks, at = [], [], 0
        for text, is_prose in parts:
            if text.strip():
                texts.append(text)
                blocks += [(at, at + len(text))] * is_prose
                at += len(text) + 2
                check_size(name, at - 2)
        return cls(name, "\n\n".join(texts), tuple(blocks))

    @property
    def prose(self) -> str:
        return "\n\n".join(self.text[start:end] for start, end in self.blocks)


def check_size(name: str, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise StyleseamError(f"{name}: has more than the limit of {MAX_CHARACTERS:,} characters; split it")
