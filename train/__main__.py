"""`python -m train`."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's pool would fight the encoder's threads

import click

from train.attribution.command import attribution
from train.attribution.features import features
from train.changes.command import changes
from train.verifier.command import verifier


@click.group(
    commands=[attribution, changes, features, verifier], context_settings={"help_option_names": ["-h", "--help"]}
)
def main() -> None:
    """Train styleseam's models."""


if __name__ == "__main__":
    main()
