"""The one exception that users are meant to see."""


class StyleseamError(Exception):
    """A fault in the input or the set-up. The message is one line that names the cause."""


def missing_extra(feature: str, extra: str) -> StyleseamError:
    """Returns the error for a feature whose optional dependencies are not installed."""
    return StyleseamError(
        f"{feature} needs the {extra} extra; "
        f'in a checkout of styleseam, run pip install ".[{extra}]"'
    )
