"""How much the app takes. Each format's own limit holds too, as it does for the commands."""

from pathlib import PurePosixPath

from styleseam.classroom import opening
from styleseam.classroom.files import MOST_ARCHIVE_BYTES
from styleseam.comparison import settings
from styleseam.formats.documents import byte_limit

MOST_FILES = 10_000  # in one field
MOST_BYTES = MOST_ARCHIVE_BYTES  # in one field
MOST_FORM_BYTES = 100_000_000  # of pasted text, as the browser encodes it
MOST_TEXTS = {"class": opening.MOST_FILES, "map": settings.MOST_TEXTS}  # by form
MOST_WAITING = 10  # jobs
MOST_DRAFTS = 100  # that no job was started from

TABLES = (".csv", ".tsv", ".jsonl", ".ndjson")
# These hold many texts.
BUNDLES = (".zip", *TABLES)


def suffix_of(name: str) -> str:
    """Returns a file name's suffix, in lower case."""
    return PurePosixPath(name).suffix.lower()


def file_limit(name: str) -> int:
    """Returns the size of the largest file of this name that is taken."""
    suffix = suffix_of(name)
    return MOST_BYTES if suffix in BUNDLES else byte_limit(suffix)
