"""What a form is made of."""

import enum
import re
from collections.abc import Mapping
from dataclasses import dataclass, field


class Holds(enum.Enum):
    """What a field takes."""

    TEXT = "one text"
    WRITER = "texts by one writer"
    CLASS = "a class's work"
    CORPUS = "texts by several authors"


@dataclass(frozen=True)
class Field:
    """A place to drop files. `missing` is the message for an empty field that is needed."""

    key: str
    holds: Holds
    label: str
    hint: str
    missing: str | None = None

    @property
    def takes_paste(self) -> bool:
        return self.holds in (Holds.TEXT, Holds.WRITER)

    @property
    def takes_many(self) -> bool:
        return self.holds is not Holds.TEXT


@dataclass(frozen=True)
class Setting:
    """A list if it has `choices`, a whole number if it has `bounds`, and otherwise a checkbox."""

    key: str
    label: str
    hint: str
    default: str = ""
    choices: Mapping[str, str] | None = None
    bounds: tuple[int, int] | None = None

    def fault_of(self, value: str) -> str | None:
        """Says what is wrong with a value, if anything. A number with no default may be empty."""
        if self.choices and value not in self.choices:
            return "Choose one from the list."
        if self.bounds and (value or self.default):
            least, most = self.bounds
            if not re.fullmatch("[0-9]{1,9}", value) or not least <= int(value) <= most:
                return f"Give a whole number from {least:,} to {most:,}."
        return None


@dataclass(frozen=True)
class Example:
    """Files to try a form with: for each field, paths below the folder `examples`."""

    label: str
    files: Mapping[str, tuple[str, ...]]
    values: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Form:
    """One job. `action` is the text on the button that starts it."""

    key: str
    title: str
    summary: str
    action: str
    fields: tuple[Field, ...]
    settings: tuple[Setting, ...] = ()
    examples: tuple[Example, ...] = ()
