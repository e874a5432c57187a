"""How every command behaves: results on stdout, messages on stderr, and one line for a fault."""

import errno
import io
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from styleseam.errors import StyleseamError
from styleseam.threads import limited

T = TypeVar("T")
R = TypeVar("R")
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
WRITE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
LOGGERS = ("styleseam", "train", "pan_eval")
PATH = click.Path(path_type=Path, readable=False)  # the library checks paths, and says what to do
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"], case_sensitive=False),
    default="auto",
    show_default=True,
    help="Where the transformer runs.",
)
threads_option = click.option(
    "--threads", type=click.IntRange(1, 1024), help="CPU threads.  [default: the CPU quota]"
)


def progress(items: Iterable[T], *, disable: bool = False, **options: Any) -> Iterator[T]:
    """Yields the items, and shows a progress bar on stderr if that is a terminal."""
    from tqdm import tqdm

    return iter(tqdm(items, mininterval=0.2, disable=disable or None, **options))


def listing(names: Sequence[str], most: int = 10) -> str:
    """Joins the first `most` names with commas, and says how many more there are."""
    listed = ", ".join(names[:most])
    if len(names) > most:
        return f"{listed} and {len(names) - most:,} more"
    return listed


def shown(text: object) -> str:
    """Returns a text as one line that is safe to print to a terminal.

    What would move the cursor, recolour or reorder the line is spelt out, as in `\\x1b`.
    """
    return CONTROLS.sub(lambda match: ascii(match[0])[1:-1], str(text))


def echo_data(text: str) -> None:
    """Prints exactly `text` to a file or a pipe. A terminal gets each line through `shown`."""
    if sys.stdout and sys.stdout.isatty():
        text = "\n".join(map(shown, text.split("\n")))
    # Without `color`, click would take escape codes out of a user's ids.
    click.echo(text, nl=False, color=True)


class _MessageHandler(logging.Handler):
    """A log handler that prints to stderr, above any progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        prefix = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        tqdm.write(prefix + shown(record.getMessage()), file=sys.stderr)


class _Program(click.Command):
    """What a group and a command share: `-h`, UTF-8 output, and one line for a system fault."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.context_settings.setdefault("help_option_names", ["-h", "--help"])

    def main(self, *args: Any, **options: Any) -> Any:
        """Runs the program, and turns a refused path or a full disk into one line.

        This wraps everything, because the system may refuse any use of a path, even the question
        whether it exists, and any print, even of help.
        """
        _print_in_utf8()
        try:
            return super().main(*args, **options)
        except OSError as error:
            message = _explain(error)
            if message is None:
                raise
        _flush_or_close_stdout()
        click.ClickException(shown(message)).show()
        sys.exit(1)


def _print_in_utf8() -> None:
    """Sets both streams to UTF-8, because the locale's encoding may lack a letter of a name."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _explain(error: OSError) -> str | None:
    """Returns the message for a fault that the user can mend, or None for any other."""
    if error.filename:
        return f"{error.filename}: cannot use this path ({error.strerror})"
    if error.errno in WRITE_FAULTS:
        return f"cannot write the output ({error.strerror}); send it where there is free space"
    return None


def _flush_or_close_stdout() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):  # or Python would try again as it exits, and complain
            sys.stdout.close()


class Group(_Program, click.Group):
    """A group of commands."""


class Command(_Program):
    """A command that keeps to `--threads`, logs to stderr, and ends a fault with one line."""

    def invoke(self, ctx: click.Context) -> Any:
        if "threads" in ctx.params:
            ctx.with_resource(limited(ctx.params["threads"]))
        handler = _MessageHandler()
        loggers = [logging.getLogger(name) for name in LOGGERS]
        for logger in loggers:
            logger.addHandler(handler)
            logger.setLevel(logging.INFO)
        try:
            return super().invoke(ctx)
        except StyleseamError as error:
            raise click.ClickException(shown(error)) from error
        except MemoryError:
            raise click.ClickException(
                "out of memory; split the input, or give the process more"
            ) from None
        finally:
            for logger in loggers:
                logger.removeHandler(handler)


class Faults:
    """A count of bad items, which fails the command once the other items are done."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, error: StyleseamError | str) -> None:
        """Prints a fault at once, and counts it."""
        self.count += 1
        logging.getLogger(__name__).error("%s", error)

    def read_each(self, read: Callable[[T], R], items: Iterable[T]) -> Iterator[tuple[T, R]]:
        """Yields each item that can be read, with what it holds, and reports the others."""
        for item in items:
            try:
                yield item, read(item)
            except StyleseamError as error:
                self.report(error)

    def finish(self) -> None:
        """Exits with status 1 if any fault was reported."""
        if self.count:
            raise click.exceptions.Exit(1)
