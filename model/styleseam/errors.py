"""The one exception that users are meant to see."""


class StyleseamError(Exception):
    """A fault in the input or the set-up. The message is one line that names the cause."""
