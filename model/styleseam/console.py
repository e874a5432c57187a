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
    """A bar on stderr, if that is a terminal."""
    from tqdm import tqdm

    return iter(tqdm(items, mininterval=0.2, disable=disable or None, **options))


def listing(names: Sequence[str], most: int = 10) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def shown(text: object) -> str:
    """One line for a terminal. What would move the cursor, recolour or reorder the line is spelt out, as `\\x1b`."""
    return CONTROLS.sub(lambda match: ascii(match[0])[1:-1], str(text))


def echo_data(text: str) -> None:
    """A file or a pipe gets exactly `text`, and a terminal gets its lines as `shown`."""
    if sys.stdout and sys.stdout.isatty():
        text = "\n".join(map(shown, text.split("\n")))
    click.echo(text, nl=False, color=True)  # or click would take escape codes out of a user's ids


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        prefix = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        tqdm.write(prefix + shown(record.getMessage()), file=sys.stderr)


class _Program(click.Command):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.context_settings.setdefault("help_option_names", ["-h", "--help"])

    def main(self, *args: Any, **options: Any) -> Any:
        """The system may refuse any use of a path, even the question whether it exists, and any print, even of help."""
        for stream in (sys.stdout, sys.stderr):
            if isinstance(
                stream, io.TextIOWrapper
            ):  # the locale's encoding may lack a letter of a name
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().main(*args, **options)
        except OSError as error:
            if error.filename:
                message = f"{error.filename}: cannot use this path ({error.strerror})"
            elif error.errno in WRITE_FAULTS:
                message = (
                    f"cannot write the output ({error.strerror}); send it where there is free space"
                )
            else:
                raise
        try:
            sys.stdout.flush()
        except OSError:
            with suppress(OSError):  # or Python would try again as it exits, and complain
                sys.stdout.close()
        click.ClickException(shown(message)).show()
        sys.exit(1)


class Group(_Program, click.Group):
    pass


class Command(_Program):
    def invoke(self, ctx: click.Context) -> Any:
        if "threads" in ctx.params:
            ctx.with_resource(limited(ctx.params["threads"]))
        handler, loggers = (
            _Messages(),
            [logging.getLogger(name) for name in ("styleseam", "train", "pan_eval")],
        )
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
    """Names each bad item as it is met, so that the rest can still be done, and then fails the command."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, error: StyleseamError | str) -> None:
        self.count += 1
        logging.getLogger(__name__).error("%s", error)

    def surviving(self, read: Callable[[T], R], items: Iterable[T]) -> Iterator[tuple[T, R]]:
        """Each item that can be read, with what it holds."""
        for item in items:
            try:
                yield item, read(item)
            except StyleseamError as error:
                self.report(error)

    def finish(self) -> None:
        if self.count:
            raise click.exceptions.Exit(1)
