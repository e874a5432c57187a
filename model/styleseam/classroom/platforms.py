"""Reads whose work a file is from the names that learning platforms give their downloads."""

import itertools
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from styleseam.classroom.files import File, Reader
from styleseam.classroom.names import Name
from styleseam.errors import StyleseamError
from styleseam.formats.text import decode

CANVAS = re.compile(
    r"(?P<name>[^\W\d_A-Z][^\s_A-Z]*)(?:_LATE|_late)?_(?P<user>\d+)"
    r"_(?:(?P<file>\d{3,})_.+|(?:text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_.*")
BLACKBOARD = re.compile(
    r"(?P<attempt>(?P<owner>.+_.+?)_attempt_\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|_.+)"
)
TURNITIN = re.compile(r"\d{6,} - (?P<name>.+?) - .+")
# The first line of Blackboard's receipt, whose first word is in the course's language
RECEIPT = re.compile(r"\s*[^:\r\n]{1,30}:\s*(?P<name>[^\r\n]+) \((?P<user>[^\s()]+)\)")
LONE_RECEIPT = "Blackboard's receipt for an attempt without a file; save any essay in it as a file"


def names_in(files: Sequence[File], reader: Reader) -> dict[str, Name]:
    """Returns the name in each part of the files' paths that a platform wrote, by that part."""
    parts = sorted({part for file in files for part in file.name.split("/")})
    names = _canvas(parts) | _blackboard(parts, _receipts(files, reader))
    for part in parts:
        if match := MOODLE.fullmatch(part):
            names[part] = Name(match["name"], number=match["number"])
        elif match := TURNITIN.fullmatch(part):
            names[part] = Name(match["name"])
    return names


def paperwork(files: Sequence[File]) -> dict[File, str]:
    """Finds the files that a platform adds, which are nobody's work, and says what each is."""
    last_parts = {file: PurePosixPath(file.name).name for file in files}
    attempts = {file: BLACKBOARD.fullmatch(part) for file, part in last_parts.items()}
    with_files = {match["attempt"] for match in attempts.values() if match and not match["receipt"]}
    is_turnitin = any(map(TURNITIN.fullmatch, last_parts.values()))
    found = {}
    for file, match in attempts.items():
        if match and match["receipt"]:
            found[file] = "Blackboard's receipt" if match["attempt"] in with_files else LONE_RECEIPT
        elif is_turnitin and last_parts[file].lower() == "manifest.txt":
            found[file] = "Turnitin's list of the papers"
    return found


def _canvas(parts: Sequence[str]) -> dict[str, Name]:
    """Reads Canvas's names. Dates look like its ids, but no id is that of two pupils or files."""
    matches = [match for match in map(CANVAS.fullmatch, parts) if match]
    users = {match["user"] for match in matches}
    pupils = {(match["name"], match["user"]) for match in matches}
    file_ids = [match["file"] for match in matches if match["file"]]
    if len(users) < len(pupils) / 2 + 0.5 or len(set(file_ids)) < len(file_ids):
        return {}
    return {match[0]: Name(match["name"], account=f"Canvas {match['user']}") for match in matches}


def _blackboard(parts: Sequence[str], receipts: Mapping[str, Name]) -> dict[str, Name]:
    """Reads Blackboard's names. Both the assignment and the user's name may hold underscores."""
    matches = [match for match in map(BLACKBOARD.fullmatch, parts) if match]
    owners = [match["owner"].split("_") for match in matches]
    columns = zip(*(words[:-1] for words in owners), strict=False)
    assignment = list(itertools.takewhile(lambda column: len(set(column)) == 1, columns))
    names = {}
    for match, words in zip(matches, owners, strict=True):
        user = "_".join(words[len(assignment) or -1 :])
        names[match[0]] = receipts.get(match["owner"], Name(user, account=f"Blackboard {user}"))
    return names


def _receipts(files: Sequence[File], reader: Reader) -> dict[str, Name]:
    """Returns the full name on each of Blackboard's receipts, by the assignment and the user."""
    names = {}
    for file in files:
        attempt = BLACKBOARD.fullmatch(PurePosixPath(file.name).name)
        if not attempt or not attempt["receipt"]:
            continue
        with suppress(StyleseamError):  # The user's name is in the file's name too.
            line = RECEIPT.match(decode(reader.read(file), file.location)[:300])
            if line and attempt["owner"].endswith(f"_{line['user']}"):
                names[attempt["owner"]] = Name(line["name"], account=f"Blackboard {line['user']}")
    return names
