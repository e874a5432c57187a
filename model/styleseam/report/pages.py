"""Fills a page's template. A page is one file, which runs nothing and requests nothing."""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from styleseam import signatures

if TYPE_CHECKING:
    import jinja2

MARK = signatures.PAGE


def render(template: str, **values: Any) -> str:
    """Fills a template of this package, escaping the values."""
    page = _environment().get_template(template).render(**values)
    return page.encode("utf-8", "replace").decode()  # a file's name may not be valid Unicode


@functools.cache
def _environment() -> "jinja2.Environment":
    """Returns the one environment, which compiles each template once."""
    import jinja2

    from styleseam.report import findings

    loader = jinja2.PackageLoader("styleseam.report", ".")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.globals["finding_words"] = findings
    return environment


def unplaced(message: str, paths: Iterable[Path]) -> str:
    """Drops the folders from each of `paths` that a message names.

    A page is passed on, and should not tell where its owner keeps their files.
    """
    in_folders = [path for path in paths if len(path.parts) > 1]
    for path in sorted(in_folders, key=lambda path: -len(str(path))):
        message = message.replace(str(path), path.name)
    return message
