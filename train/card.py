"""Writes a model folder's card."""

import platform
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from styleseam import atomic
from styleseam.formats.text import read_text
from train.workspace import Workspace, command_line

PAN = "Reddit comments, compiled for PAN {} by Zangerle, Mayerl, Potthast and Stein (Zenodo {}); for research use"
CREDITS = {
    "pan25": PAN.format(2025, 14891299),
    "pan24": PAN.format(2024, 10677876),
    "pan23": PAN.format(2023, 7729178),
    "blog": "the Blog Authorship Corpus (Schler, Koppel, Argamon and Pennebaker 2006); for non-commercial research",
    "fiction": "Project Gutenberg, LitBank, ELTeC (CC BY 4.0) and 100 English Novels",
    "ling582": "the LING 582 class competition, University of Arizona, from Project Gutenberg; for research use",
}


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows])


def settings(values: Any) -> str:
    return "Settings: " + ", ".join(f"{k} `{v}`" for k, v in asdict(values).items() if v is not None) + "."


def credit(corpus: str) -> str:
    return CREDITS.get(corpus, "supplied by whoever trained this model; its terms apply")


def hardware(space: Workspace) -> str:
    if space.device.type == "cuda":
        return torch.cuda.get_device_name()
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    name = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())
    flags = next((line for line in lines if line.startswith("flags")), "vnni")
    return f"{name}{'' if 'vnni' in flags else ' (no VNNI)'}, {space.threads} thread{'s' * (space.threads > 1)}"


def read_card(folder: Path) -> dict[str, str]:
    """Each section's text, by its heading."""
    text = read_text(folder / "README.md") if (folder / "README.md").is_file() else ""
    return {name: body.strip() for name, _, body in (part.partition("\n") for part in text.split("\n## ")[1:])}


def write_card(space: Workspace, title: str, sections: dict[str, str], *, start: Path | None = None) -> None:
    """A model that went on from `start` lists that one's commands before its own."""
    made = f"```sh\n{command_line()}\n```\n\nSeed {space.seed}, on {hardware(space)}."
    if start and (earlier := read_card(start).get("Command")):
        made = f"{earlier} Then:\n\n{made}"
    terms = "These weights are not under the code's licence. They carry the terms of the data and the backbone above."
    body = "".join(f"\n## {name}\n\n{text}\n" for name, text in {**sections, "Command": made, "Terms": terms}.items())
    atomic.write_text(space.output / "README.md", f"# {title}\n{body}")
