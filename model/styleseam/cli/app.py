"""`styleseam app`."""

import logging
from dataclasses import asdict

import click

from styleseam.cli.runtime import ModelOptions, with_model_options
from styleseam.console import Command

log = logging.getLogger(__name__)


@click.command(cls=Command)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    help="If it is taken, a free one is used.",
)
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@with_model_options
def app(port: int, no_browser: bool, model_options: ModelOptions) -> None:
    """Open styleseam in your browser: drop the files, and read the findings.

    It runs on this computer alone, and keeps no file once it stops.
    """
    from styleseam.app.server import serve

    if model_options.folder:
        model_options.load()  # A mistyped folder is refused now, and not by every job.
    model = asdict(model_options)
    model["model"] = model.pop("folder")
    serve(port, model, announce=_announce, browser=not no_browser)
    log.info("Stopped. Its files and results have been deleted.")


def _announce(link: str) -> None:
    click.echo(link)
    log.info("styleseam is running at that link, which is for you alone. Ctrl-C stops it.")
