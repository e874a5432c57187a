"""Reads what a .docx, an .odt or a PDF says of itself: its author and its dates."""

import re
from contextlib import suppress
from dataclasses import dataclass

from styleseam.errors import StyleseamError

LONGEST_VALUE = 200  # characters
# A PDF writes D:20250303091200+01'00', and XML writes 2025-03-03T09:12:00Z.
DATE = re.compile(
    r"(?:D:)?(\d{4})-?(\d\d)-?(\d\d)"
    r"(?:T?(\d\d):?(\d\d)(?::?\d\d(?:\.\d+)?)?(?:(Z)|([+-]\d\d)[:']?(\d\d))?)?"
)
# For each format: the part that holds the properties, and the element for each
WORD = ("docProps/core.xml", ("creator", "lastModifiedBy", "created", "modified"))
OPEN_DOCUMENT = ("meta.xml", ("initial-creator", "creator", "creation-date", "date"))


@dataclass(frozen=True)
class Properties:
    """What a file says of itself. Each value is None where it says nothing.

    A template or a borrowed computer leaves another person's name here, and anyone can change it.
    """

    author: str | None = None
    last_saved_by: str | None = None
    created: str | None = None
    modified: str | None = None


def read_properties(data: bytes) -> Properties:
    """Reads a file's properties. Damaged ones, and other formats, give none."""
    if data.startswith(b"%PDF-"):
        from styleseam.formats.readers.pdf import read_information

        information = read_information(data, ("Author", "CreationDate", "ModDate"))
        author, created, modified = information
        return _properties(author, "", created, modified)
    if data.startswith(b"PK\x03\x04"):
        from styleseam.formats.readers import markup

        with suppress(StyleseamError, *markup.DAMAGE):
            archive = markup.Archive("", data)
            for part, elements in (WORD, OPEN_DOCUMENT):
                if part in archive:
                    root = archive.xml(part)
                    return _properties(*(root.findtext(f".//{{*}}{e}", "") for e in elements))
    return Properties()


def _properties(author: str, last_saved_by: str, created: str, modified: str) -> Properties:
    return Properties(_text(author), _text(last_saved_by), _date(created), _date(modified))


def _text(value: str) -> str | None:
    return " ".join(value.split())[:LONGEST_VALUE] or None


def _date(value: str) -> str | None:
    """Writes a date as 2025-03-03 09:12 UTC+01:00, with as much of that as the file gives."""
    match = DATE.match(value.strip())
    if not match:
        return None
    year, month, day, hour, minute, utc, zone_hours, zone_minutes = match.groups()
    date = f"{year}-{month}-{day}"
    if hour:
        date += f" {hour}:{minute}"
    if utc:
        date += " UTC"
    elif zone_hours:
        date += f" UTC{zone_hours}:{zone_minutes}"
    return date
