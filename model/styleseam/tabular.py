"""How a result shows itself in a notebook, and becomes a DataFrame."""

import dataclasses
import html
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from styleseam.errors import StyleseamError

if TYPE_CHECKING:
    import pandas

SHOWN_ROWS, SHOWN_CHARACTERS = 30, 200


class Tabular:
    """For a dataclass. `rows` names the field, a tuple of dataclasses, that is its table. Without, it is one row."""

    _rows: ClassVar[str | None]

    def __init_subclass__(cls, rows: str | None = None) -> None:
        cls._rows = rows or getattr(cls, "_rows", None)

    def to_frame(self) -> "pandas.DataFrame":
        """The result's table. This alone needs pandas."""
        try:
            import pandas
        except ImportError:
            raise StyleseamError("to_frame() needs pandas; pip install pandas") from None
        return pandas.DataFrame(self._columns())

    def _columns(self) -> dict[str, Sequence[Any]]:
        if not self._rows:
            return {name: [value] for name, value in vars(self).items()}
        kind = typing.get_args(self.__dataclass_fields__[self._rows].type)[0]  # type: ignore[attr-defined]
        return {
            f.name: [getattr(row, f.name) for row in getattr(self, self._rows)]
            for f in dataclasses.fields(kind)
        }

    def _repr_html_(self) -> str:
        facts = [(name, value) for name, value in vars(self).items() if _is_simple(value)]
        parts = [f"<b>{type(self).__name__}</b>", _table([], facts), *self._details()]
        parts += [f"<p>Warning: {_cell(warning)}</p>" for warning in getattr(self, "warnings", ())]
        # The classes stop a notebook from reading a user's dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _details(self) -> list[str]:
        """The HTML that follows the single values."""
        columns = {
            name: values for name, values in self._columns().items() if all(map(_is_simple, values))
        }
        if not self._rows and columns.keys() <= vars(self).keys():  # the one row has been shown
            return []
        rows = list(zip(*columns.values(), strict=True))
        more = [f"<p>{len(rows) - SHOWN_ROWS:,} more rows are in <code>to_frame()</code>.</p>"]
        return [_table(columns, rows[:SHOWN_ROWS]), *more * (len(rows) > SHOWN_ROWS)]


def _is_simple(value: object) -> bool:
    if isinstance(value, Mapping):
        return bool(value) and all(map(_is_simple, value.values()))
    if isinstance(value, tuple):  # a range, or a number for each side
        return len(value) == 2 and all(type(each) is int for each in value)
    return value is None or isinstance(value, str | int | float)


def _table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    head = "".join(f"<th>{_cell(name)}</th>" for name in header)
    body = "".join(
        f"<tr>{''.join(f'<td>{_cell(value)}</td>' for value in row)}</tr>" for row in rows
    )
    return f"<table>{head and f'<thead><tr>{head}</tr></thead>'}<tbody>{body}</tbody></table>"


def _cell(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{_cell(name)} {_cell(each)}" for name, each in value.items())
    text = "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
    text = text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + "…"
    return html.escape(text.encode("utf-8", "replace").decode())
