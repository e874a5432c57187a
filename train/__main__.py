"""`python -m train`."""

import click

from styleseam.console import Group
from styleseam.errors import missing_extra

try:
    from train.attribution.command import attribution
    from train.attribution.features import features
    from train.changes.command import changes
    from train.classroom.command import classroom
    from train.everyday.command import everyday
    from train.everyday.wording import router
    from train.machine.command import machine
    from train.rates.command import rates
    from train.segmentation.command import segmentation
    from train.shuffled.command import shuffled
    from train.verifier.command import verifier
except ModuleNotFoundError as error:
    raise SystemExit(
        f"Error: no module {error.name}: {missing_extra('training', 'train')}"
    ) from error


@click.group(
    cls=Group,
    commands=[
        attribution,
        changes,
        classroom,
        everyday,
        features,
        machine,
        rates,
        router,
        segmentation,
        shuffled,
        verifier,
    ],
)
def main() -> None:
    """Train styleseam's models."""


if __name__ == "__main__":
    main()
