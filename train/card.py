"""Writes a model folder's card."""

import platform
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from styleseam import atomic
from styleseam.formats.text import read_text
from styleseam.model_folder import SHIPPED
from styleseam.trunk.backbone import Backbone
from train import ownership
from train.corpus.writers import Writers
from train.workspace import Workspace, command_line

PAN = "Reddit comments, compiled for PAN {} by Zangerle, Mayerl, Potthast and Stein (Zenodo {}); for research use"
RESEARCH = "; for non-commercial research"
REBUILT = "`make weights` rebuilds every shipped model. For this one it runs:"
CREDITS = {
    "pan25": PAN.format(2025, 14891299),
    "pan24": PAN.format(2024, 10677876),
    "pan23": PAN.format(2023, 7729178),
    "blog": "the Blog Authorship Corpus (Schler, Koppel, Argamon and Pennebaker 2006); for non-commercial research",
    "fiction": "Project Gutenberg, LitBank, ELTeC (CC BY 4.0) and 100 English Novels",
    "ling582": "the LING 582 class competition, University of Arizona, from Project Gutenberg; for research use",
    "abstracts": f"the ACL Anthology{RESEARCH}",
    "answers": f"Stack Exchange (CC BY-SA){RESEARCH}",
    "email": f"Enron mail, from AESLC (Zhang and Tetreault 2019){RESEARCH}",
    "essays": f"the Uppsala Student English Corpus (Axelsson and Berglund){RESEARCH}",
    "fanfiction": f"the PAN 2019 attribution task (Kestemont and others){RESEARCH}",
    "forum": f"20 Newsgroups (Lang){RESEARCH}",
    "learners": f"ELLIPSE (Crossley and others; CC BY-NC-SA 4.0){RESEARCH}",
    "news": f"Baly, Da San Martino, Glass and Nakov 2020{RESEARCH}",
    "papers": f"MICUSP (the Regents of the University of Michigan){RESEARCH}",
    "reviews": f"TripAdvisor reviews (Wang, Lu and Zhai 2010){RESEARCH}",
    "technical": f"Python's PEPs, the Rust blog and the Programming Historian{RESEARCH}",
}


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(
        "| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows]
    )


def settings(values: Any) -> str:
    return (
        "Settings: "
        + ", ".join(f"{k} `{v}`" for k, v in asdict(values).items() if v not in (None, ()))
        + "."
    )


def credit(corpus: str) -> str:
    return CREDITS.get(corpus, "supplied by whoever trained this model; its terms apply")


def trunk(backbone: Backbone) -> str:
    revision = f" at revision `{backbone.revision}`" if backbone.revision else ""
    return f"The trunk is the first {backbone.depth} layers of `{backbone.name}`{revision}."


def writers_table(writers: Writers) -> str:
    fit, held_out = (
        Counter(writer.genre for writer in part) for part in (writers.fit, writers.held_out)
    )
    return table(
        ["Genre", "Writers fitted", "Held out, for calibration and thresholds", "Credit and terms"],
        (
            [f"`{genre}`", fit[genre], held_out[genre], credit(genre)]
            for genre in sorted(fit | held_out)
        ),
    )


def hardware(space: Workspace) -> str:
    if space.device.type == "cuda":
        return torch.cuda.get_device_name()
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    name = next(
        (line.partition(": ")[2] for line in lines if line.startswith("model name")),
        platform.machine(),
    )
    flags = next((line for line in lines if line.startswith("flags")), "vnni")
    return f"{name}{'' if 'vnni' in flags else ' (no VNNI)'}, {space.threads} thread{'s' * (space.threads > 1)}"


def read_card(folder: Path) -> dict[str, str]:
    """Each section's text, by its heading."""
    text = read_text(folder / "README.md") if (folder / "README.md").is_file() else ""
    return {
        name: body.strip()
        for name, _, body in (part.partition("\n") for part in text.split("\n## ")[1:])
    }


def write_card(
    space: Workspace, title: str, sections: dict[str, str], *, start: Path | None = None
) -> None:
    """A model that went on from `start` lists that one's commands before its own."""
    made = f"```sh\n{command_line()}\n```\n\nSeed {space.seed}, on {hardware(space)}."
    if space.output.resolve().parent == SHIPPED.resolve():
        made = f"{REBUILT}\n\n{made}"
    if start and (earlier := read_card(start).get("Command")):
        made = f"{earlier} Then:\n\n{made}"
    sections = {**sections, "Command": made, "Terms": ownership.TERMS}
    body = "".join(f"\n## {name}\n\n{text}\n" for name, text in sections.items())
    card = f"# {title}\n{body}".encode(
        "utf-8", "backslashreplace"
    ).decode()  # a path need not be UTF-8
    ownership.require_own(
        space.output, ownership.MODEL
    )  # the user may have written one since the start
    atomic.write_text(space.output / ownership.CARD, ownership.signed(card))
