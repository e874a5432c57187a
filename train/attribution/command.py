"""The command `python -m train attribution`."""

import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from styleseam import atomic
from styleseam.console import PATH, Command
from train import ownership
from train.attribution import benchmark, methods
from train.attribution.learner import Settings
from train.attribution.sessions import build_sessions, parse_ratios, read_parts
from train.workspace import (
    COUNT,
    POSITIVE,
    Workspace,
    chosen,
    take_workspace_options,
    workspace_options,
)

log = logging.getLogger(__name__)


@click.command(cls=Command)
@click.option(
    "--data",
    type=PATH,
    required=True,
    help="A corpus as `authors add` takes it, or a folder with one.",
)
@click.option(
    "--sessions",
    default="6",
    show_default=True,
    help="6, 10, or each session's share, as 0.5,0.25,0.25.",
)
@click.option(
    "--method",
    "first",
    multiple=True,
    required=True,
    metavar="NAME...",
    help="FT, FT+, FZ, FZ+, LWF, EWC, MAS, FT-Ek, LWF-Ek, Style-NAME, closed-world or index.",
)
@click.argument("others", nargs=-1, metavar="")
@click.option(
    "--official-split",
    is_flag=True,
    help="Test on the corpus's own test part, not on a random fifth.",
)
@workspace_options(output="out/attribution")
@click.option("--backbone", help=f"A hub name or a folder.  [default: {Settings.backbone}]")
@click.option("--max-tokens", type=click.IntRange(8), help=f"[default: {Settings.max_tokens}]")
@click.option("--learning-rate", type=POSITIVE, help=f"[default: {Settings.learning_rate}]")
@click.option("--batch-size", type=COUNT, help=f"[default: {Settings.batch_size}]")
@click.option("--epochs", type=POSITIVE, help=f"[default: {Settings.epochs}]")
def attribution(
    data: Path,
    sessions: str,
    first: tuple[str, ...],
    others: tuple[str, ...],
    official_split: bool,
    **options: Any,
) -> None:
    """Compare learners on authors who arrive in sessions. Run it again to resume."""
    where = take_workspace_options(options)
    settings = Settings(**chosen(Settings, "paper", options))
    ratios = parse_ratios(sessions)
    names = first + others
    for name in names:
        if name.lower() != methods.INDEX:
            methods.parse(name)  # A mistyped name should not wait for hours of training.
    built = build_sessions(read_parts(data), ratios, where["seed"], official=official_split)
    space = Workspace.open(**where, writes=ownership.RESULTS)
    results = {}
    for name in names:
        log.info("%s", name)
        results[name] = benchmark.run(name, built, settings, space)

    record = {
        "data": str(data),
        "official_split": official_split,
        "sessions": ratios,
        "seed": space.seed,
        **asdict(settings),
        "methods": {name: result.summary() for name, result in results.items()},
    }
    table = benchmark.as_table(results, len(built))
    ownership.require_own(space.output, ownership.RESULTS)  # Hours may have passed.
    atomic.write_text(space.output / "results.json", json.dumps(record, indent=1))
    atomic.write_text(space.output / "results.md", table + "\n")
    benchmark.draw(space.output / "results.png", results, len(built))
    click.echo(table)
