"""Describes a paragraph by how it is set: the box that holds it, and its indents."""

from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Box:
    """A table's cell or a text box. Cells that stand side by side have the same `row`."""

    reason: str
    row: object = field(default_factory=object)


@dataclass(frozen=True, slots=True)
class Indents:
    """A paragraph's indents from the margins, in points."""

    left: float = 0.0
    right: float = 0.0
    in_list: bool = False  # It has a bullet, a number or a hanging indent.


@dataclass(frozen=True, slots=True)
class TypesetParagraph:
    """A paragraph, with the reason to pass it over if its style or place gives one."""

    text: str
    reason: str | None = None
    indents: Indents = field(default_factory=Indents)
    box: Box | None = None
