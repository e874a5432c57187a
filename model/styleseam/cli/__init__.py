"""The `styleseam` command. Each subcommand imports the models only once it runs."""

import click

from styleseam.cli.analyze import analyze
from styleseam.cli.app import app
from styleseam.cli.authors import attribute, authors
from styleseam.cli.compare import compare
from styleseam.cli.contrast import contrast
from styleseam.cli.imposters import imposters
from styleseam.cli.predict import predict
from styleseam.cli.rolling import rolling
from styleseam.cli.verify import verify
from styleseam.console import Group


@click.group(
    cls=Group,
    commands=[
        analyze,
        app,
        attribute,
        authors,
        compare,
        contrast,
        imposters,
        predict,
        rolling,
        verify,
    ],
)
@click.version_option(package_name="styleseam")
def main() -> None:
    """Find where the author of a text changes, and who the author is."""
