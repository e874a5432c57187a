"""Tells the files that training wrote from the user's, so that training replaces only its own.

This is the one place that knows what a command writes into `--output`. A command names its
`Outputs` to `Workspace.open`, which refuses the run if one of those names is taken.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from styleseam import atomic
from styleseam.errors import StyleseamError
from styleseam.model import folder as model_folder
from styleseam.model.weights import PARTS

Outputs = Mapping[str, Callable[[Path], bool]]  # each name, and a test that training wrote it

CARD = "README.md"
TERMS = (
    "These weights are not under the code's licence. They carry the terms of the data and the "
    "backbone above."
)
SIGNATURE = re.compile(r"\n<!-- styleseam card, sha256 ([0-9a-f]{64}) -->\n")
UNSIGNED_HEADINGS = re.compile(
    "# (Change detector|Expert for shuffled problems|Features for author indexes)"
    "|# (Segmenter|Verifier)"
    "|## (Model|Data|Scores|Baselines|Everyday expert(, refitted)?|Segmenter|Command|Terms)"
)
CLAIM = ".styleseam"
PLOT_SIZE = (704, 418)


def require_own(folder: Path, outputs: Outputs) -> None:
    """Raises an error that names the outputs in `folder` which training did not write."""
    taken = [name for name, is_own in outputs.items() if _is_taken(folder / name, is_own)]
    if taken:
        raise StyleseamError(
            f"{folder}: training would replace {', '.join(taken)}, which it did not write; "
            "give another --output, or move what is yours"
        )


def signed(card: str) -> str:
    """Adds a checksum to a card, so that one which the user has edited is known to be theirs."""
    return f"{card}\n<!-- styleseam card, sha256 {_checksum(card)} -->\n"


def claimed(folder: Path) -> Path:
    """Marks a folder as training's before a library fills it, and returns it."""
    atomic.write_text(
        folder / CLAIM, "`python -m train` wrote this folder, and may replace its files.\n"
    )
    return folder


def model_with_transformers(names: Iterable[str]) -> Outputs:
    """Lists the outputs of a paper's recipe: a model, and a subfolder for each transformer."""
    return {**MODEL, **dict.fromkeys(names, _is_transformer)}


def _is_taken(path: Path, is_own: Callable[[Path], bool]) -> bool:
    if not os.path.lexists(path):
        return False
    if path.is_file() or path.is_dir():  # reading a pipe would wait for ever
        with suppress(OSError, ValueError, RecursionError, SafetensorError):
            return not is_own(path)
    return True


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8")).hexdigest()


def _read_object(path: Path) -> dict[str, Any]:
    content = json.loads(path.read_bytes())
    return content if isinstance(content, dict) else {}


def _is_config(path: Path) -> bool:
    return model_folder.is_config(_read_object(path))


def _is_weights(path: Path) -> bool:
    with safe_open(path, "numpy") as weights:
        return weights.metadata() == model_folder.WEIGHTS_MARK


def _is_card(path: Path) -> bool:
    """Knows a card by its checksum or, if it has none, by its headings and its end."""
    text = path.read_text(encoding="utf-8")
    signature = SIGNATURE.search(text)
    if signature:
        return text == signed(text[: signature.start()])
    headings = re.findall("^#.*", text, re.MULTILINE)
    return (
        text.startswith("# ")
        and text.endswith(f"\n## Terms\n\n{TERMS}\n")
        and all(map(UNSIGNED_HEADINGS.fullmatch, headings))
    )


def _is_transformer(folder: Path) -> bool:
    if (folder / CLAIM).is_file() or not any(folder.iterdir()):
        return True
    config = _read_object(folder.with_name("config.json"))
    names = config.get("levels", ["encoder"])
    return config.get("recipe") == "paper" and folder.name in names


def _is_results(path: Path) -> bool:
    return _read_object(path).keys() >= {"official_split", "sessions", "methods"}


def _is_results_table(path: Path) -> bool:
    text = path.read_text(encoding="utf-8")
    return bool(re.fullmatch(r"\| Accuracy, % \| s0 \|.*\n(\|.*\n)+", text))


def _is_results_plot(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(100)
    width = int.from_bytes(start[16:20])  # where a PNG file's header has them
    height = int.from_bytes(start[20:24])
    looks_like_ours = (width, height) == PLOT_SIZE and b"Matplotlib" in start
    return looks_like_ours and _is_results(path.with_suffix(".json"))


MODEL: Outputs = {
    "config.json": _is_config,
    **{f"{name}.safetensors": _is_weights for name in PARTS},
    CARD: _is_card,
}
RESULTS: Outputs = {
    "results.json": _is_results,
    "results.md": _is_results_table,
    "results.png": _is_results_plot,
}
