"""What the commands print. Messages and the progress bar share standard error."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

import click

from playhead._errors import PlayheadError
from playhead._render.visible import one_line


@contextmanager
def progress(file: BinaryIO, label: str) -> Iterator[Callable[[int], bytes]]:
    """The file's `read`, which on a terminal also moves a bar. A pipe has no length to measure it by."""
    size = os.fstat(file.fileno()).st_size if sys.stderr.isatty() and file.seekable() else 0
    if not size:
        yield file.read
        return
    with click.progressbar(length=size, label=label[-30:], file=sys.stderr, width=0) as bar:

        def read(count: int) -> bytes:
            data = file.read(count)
            bar.update(len(data))
            return data

        yield read


def tell(message: str) -> None:
    # On a terminal, the message replaces the progress bar, which is drawn again below it.
    click.echo(f"\r\x1b[K{message}" if sys.stderr.isatty() else message, err=True)


@contextmanager
def explained() -> Iterator[None]:
    """Ends the command with a failure's message rather than its traceback."""
    try:
        yield
    except PlayheadError as error:
        raise click.ClickException(one_line(error)) from None


@contextmanager
def printing() -> Iterator[None]:
    """Standard output takes any character in any encoding, and its reader may leave early, as `head` does."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
