"""How a result shows itself in a notebook, and becomes a DataFrame."""

import dataclasses
import html
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from styleseam.errors import StyleseamError

if TYPE_CHECKING:
    import pandas

SHOWN_ROWS = 30
SHOWN_CHARACTERS = 200


class Tabular:
    """A base for dataclasses that can be shown as a table.

    The class argument `rows` names the field, a tuple of dataclasses, that holds the table's rows.
    Without it, the dataclass is a table of one row.
    """

    _rows: ClassVar[str | None]

    def __init_subclass__(cls, rows: str | None = None) -> None:
        cls._rows = rows or getattr(cls, "_rows", None)

    def to_frame(self) -> "pandas.DataFrame":
        """Returns the result's table. Only this method needs pandas."""
        try:
            import pandas
        except ImportError:
            raise StyleseamError("to_frame() needs pandas; pip install pandas") from None
        return pandas.DataFrame(self._columns())

    def _columns(self) -> dict[str, Sequence[Any]]:
        if not self._rows:
            return {name: [value] for name, value in vars(self).items()}
        rows_field = self.__dataclass_fields__[self._rows]  # type: ignore[attr-defined]
        row_class = typing.get_args(rows_field.type)[0]
        names = [field.name for field in dataclasses.fields(row_class)]
        rows = getattr(self, self._rows)
        return {name: [getattr(row, name) for row in rows] for name in names}

    def _repr_html_(self) -> str:
        facts = [(name, value) for name, value in vars(self).items() if _is_simple(value)]
        parts = [f"<b>{type(self).__name__}</b>", _table([], facts), *self._details()]
        parts += [f"<p>Warning: {_cell(warning)}</p>" for warning in getattr(self, "warnings", ())]
        # The classes stop a notebook from reading a user's dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _details(self) -> list[str]:
        """Returns the HTML that follows the single values."""
        columns = {
            name: values for name, values in self._columns().items() if all(map(_is_simple, values))
        }
        if not self._rows and columns.keys() <= vars(self).keys():  # the one row has been shown
            return []
        rows = list(zip(*columns.values(), strict=True))
        parts = [_table(columns, rows[:SHOWN_ROWS])]
        hidden = len(rows) - SHOWN_ROWS
        if hidden > 0:
            parts.append(f"<p>{hidden:,} more rows are in <code>to_frame()</code>.</p>")
        return parts


def _is_simple(value: object) -> bool:
    """Tells whether a value fits in one cell."""
    if isinstance(value, Mapping):
        return bool(value) and all(map(_is_simple, value.values()))
    if isinstance(value, tuple):  # a range, or a number for each side
        return len(value) == 2 and all(type(number) is int for number in value)
    return value is None or isinstance(value, str | int | float)


def _table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    head = "".join(f"<th>{_cell(name)}</th>" for name in header)
    if head:
        head = f"<thead><tr>{head}</tr></thead>"
    body = "".join(map(_row, rows))
    return f"<table>{head}<tbody>{body}</tbody></table>"


def _row(values: Iterable[object]) -> str:
    cells = "".join(f"<td>{_cell(value)}</td>" for value in values)
    return f"<tr>{cells}</tr>"


def _cell(value: object) -> str:
    """Returns a value as short, escaped HTML."""
    if value is None:
        return ""
    if isinstance(value, Mapping):
        return ", ".join(f"{_cell(name)} {_cell(item)}" for name, item in value.items())
    text = f"{value:.4g}" if isinstance(value, float) else str(value)
    if len(text) > SHOWN_CHARACTERS:
        text = text[:SHOWN_CHARACTERS] + "…"
    return html.escape(text.encode("utf-8", "replace").decode())
