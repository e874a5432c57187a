"""Writes a model folder's card, which has a chapter for each part, and the terms of them all."""

import platform
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from styleseam import atomic
from styleseam.formats.text import read_text
from styleseam.model.weights import PARTS, Part
from styleseam.trunk.backbone import Backbone
from train import ownership
from train.corpus.writers import Writers
from train.credits import credit
from train.workspace import Workspace, command_line

Chapter = dict[str, str]  # the text of each section, by its heading

TITLE = "# Model card"
CHAPTER_HEADING = re.compile(r"The `(\w+)` part")
RESTRICTED = re.compile("non-commercial|research use")
RESTRICTED_TERMS = (
    "Some of that data is for research only, and some is under share-alike licences. So use these "
    "weights, and any that are derived from them, for non-commercial research alone, and credit "
    "the corpora that this card names."
)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Returns a Markdown table."""
    rule = ["---" for _ in header]
    lines = (" | ".join(map(str, row)) for row in [header, rule, *rows])
    return "\n".join(f"| {line} |" for line in lines)


def settings(values: Any) -> str:
    """Lists the fields of a recipe's settings that are set."""
    given = {name: value for name, value in asdict(values).items() if value not in (None, ())}
    return "Settings: " + ", ".join(f"{name} `{value}`" for name, value in given.items()) + "."


def trunk(backbone: Backbone) -> str:
    """Says which layers of which backbone a part reads."""
    return f"The trunk is the first {backbone.depth} layers of {named(backbone)}."


def named(backbone: Backbone) -> str:
    """Returns a backbone's name, with its revision."""
    revision = f" at revision `{backbone.revision}`" if backbone.revision else ""
    return f"`{backbone.name}`{revision}"


def writers_table(writers: Writers) -> str:
    """Returns a table of each genre's writers and terms."""
    fitted = Counter(writer.genre for writer in writers.fit)
    held_out = Counter(writer.genre for writer in writers.held_out)
    genres = sorted(fitted | held_out)
    return table(
        ["Genre", "Writers fitted", "Held out, for calibration and thresholds", "Credit and terms"],
        ([f"`{genre}`", fitted[genre], held_out[genre], credit(genre)] for genre in genres),
    )


def hardware(space: Workspace) -> str:
    """Names the graphics card, or the processor and the number of threads."""
    if space.device.type == "cuda":
        return torch.cuda.get_device_name()
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    fields = {}
    for line in lines:
        key, _, value = line.partition(": ")
        fields[key.strip()] = value
    name = fields.get("model name", platform.machine())
    if "vnni" not in fields.get("flags", "vnni"):
        name += " (no VNNI)"
    threads = "1 thread" if space.threads == 1 else f"{space.threads} threads"
    return f"{name}, {threads}"


def command(space: Workspace, earlier: Chapter | None = None) -> str:
    """Returns a chapter's last section. A part that went on from an `earlier` one lists both."""
    made = f"```sh\n{command_line()}\n```\n\nSeed {space.seed}, on {hardware(space)}."
    if earlier and "Command" in earlier:
        return f"{earlier['Command']} Then:\n\n{made}"
    return made


def continued(earlier: Chapter, sections: Chapter, space: Workspace) -> Chapter:
    """Returns the chapter of a derived part: the `earlier` one, these sections and this command."""
    kept = {heading: text for heading, text in earlier.items() if heading != "Command"}
    return kept | sections | {"Command": command(space, earlier)}


def appended(chapter: Chapter, heading: str, text: str) -> Chapter:
    """Adds text under a heading. What was there stays, for the terms of its data still apply."""
    if heading in chapter:
        text = f"{chapter[heading]}\n\nThen:\n\n{text}"
    return chapter | {heading: text}


def chapter_of(part: Part) -> Chapter:
    """Returns what the card beside a part says of it, so that a derived part can carry it on."""
    return chapter_in(part.folder, part.name)


def chapter_in(folder: Path, name: str) -> Chapter:
    """Returns what a folder's card says of one part."""
    sections = _sections(_read(folder), "##")
    chapters = _chapters(sections)
    if chapters:
        return chapters.get(name, {})
    # A card without chapters speaks of its whole folder.
    return {heading: text for heading, text in sections.items() if heading != "Terms"}


def write(folder: Path, new_chapters: Mapping[str, Chapter]) -> None:
    """Writes these parts' chapters, and keeps those of the folder's other parts."""
    chapters = _chapters(_sections(_read(folder), "##")) | dict(new_chapters)
    blocks = [TITLE]
    for name in sorted(chapters, key=PARTS.index):
        blocks.append(f"## The `{name}` part")
        blocks += [f"### {heading}\n\n{text}" for heading, text in chapters[name].items()]
    is_restricted = any(map(RESTRICTED.search, blocks))
    blocks += ["## Terms", ownership.TERMS]
    if is_restricted:
        blocks.append(RESTRICTED_TERMS)
    text = "\n\n".join(blocks) + "\n"
    printable = text.encode("utf-8", "backslashreplace").decode()  # A path need not be UTF-8.
    atomic.write_text(folder / ownership.CARD, ownership.signed(printable))


def _read(folder: Path) -> str:
    path = folder / ownership.CARD
    return read_text(path) if path.is_file() else ""


def _sections(text: str, marks: str) -> dict[str, str]:
    """Returns the text under each heading of one rank."""
    sections = {}
    for section in f"\n{text}".split(f"\n{marks} ")[1:]:
        heading, _, body = section.partition("\n")
        sections[heading.strip()] = body.strip()
    return sections


def _chapters(sections: Mapping[str, str]) -> dict[str, Chapter]:
    chapters = {}
    for heading, text in sections.items():
        match = CHAPTER_HEADING.fullmatch(heading)
        if match and match[1] in PARTS:
            chapters[match[1]] = _sections(text, "###")
    return chapters
