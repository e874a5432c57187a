"""How every command behaves: results on stdout, messages on stderr, and one line for a fault."""

import io
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import click

from styleseam.errors import StyleseamError

T = TypeVar("T")
R = TypeVar("R")
PATH = click.Path(path_type=Path, readable=False)  # the library checks paths, and says what to do
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"], case_sensitive=False),
    default="auto",
    show_default=True,
    help="Where the transformer runs.",
)
threads_option = click.option("--threads", type=click.IntRange(1, 1024), help="CPU threads.  [default: the CPU quota]")


def progress(items: Iterable[T], **options: Any) -> Iterator[T]:
    """A bar on stderr, which a log file sees seldom."""
    from tqdm import tqdm

    return iter(tqdm(items, mininterval=0.2 if sys.stderr.isatty() else 10, **options))


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        prefix = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        tqdm.write(prefix + record.getMessage(), file=sys.stderr)


class Command(click.Command):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.context_settings.setdefault("help_option_names", ["-h", "--help"])

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # the terminal's encoding may lack a character of the user's text
            sys.stdout.reconfigure(errors="backslashreplace")
        handler, loggers = _Messages(), [logging.getLogger(name) for name in ("styleseam", "train", "pan_eval")]
        for logger in loggers:
            logger.addHandler(handler)
            logger.setLevel(logging.INFO)
        try:
            return super().invoke(ctx)
        except StyleseamError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError:
            raise click.ClickException("out of memory; split the input, or give the process more") from None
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
