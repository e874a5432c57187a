"""The `styleseam` command. Each subcommand imports the models only once it runs."""

import click

from styleseam.cli.analyze import analyze
from styleseam.cli.authors import attribute, authors
from styleseam.cli.predict import predict
from styleseam.cli.verify import verify


@click.group(
    commands=[analyze, attribute, authors, predict, verify], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="styleseam")
def main() -> None:
    """Find where the author of a text changes, and who the author is."""
