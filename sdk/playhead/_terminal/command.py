"""The command. It imports the rest only when it runs, so that `--help` is quick."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from playhead._console import explained, printing
from playhead._errors import AccessDenied, NotFound, Unavailable
from playhead._exit_status import ExitStatus

if TYPE_CHECKING:
    from playhead._replay.recording import Recording


@click.command()
@click.argument("source", metavar="CONVERSATION_OR_FILE")
@click.option("--speed", type=float, default=1.0, help="How fast to play; 2 is twice as fast.")
@click.option("--kind", "kinds", metavar="KIND", multiple=True, help="Show only this kind, such as tool.call.")
@click.option("--exclude", "excluded", metavar="KIND", multiple=True, help="Never show this kind.")
@click.option(
    "--break",
    "rules",
    metavar="RULE",
    multiple=True,
    help="Pause at: error, kind=KIND, tool=NAME, text=WORDS, or at least tokens=N, cost=USD or duration=MS.",
)
@click.option("--start", metavar="STEP", help="Begin at this step number or event id.")
def replay(
    source: str,
    speed: float,
    kinds: tuple[str, ...],
    excluded: tuple[str, ...],
    rules: tuple[str, ...],
    start: str | None,
) -> None:
    """Step through a conversation. Press ? for the keys.

    A file is a bundle or a JSON export, and needs no server; - is standard input. A conversation is named by
    Playhead's id or the agent's, and is read from PLAYHEAD_URL with the API token in PLAYHEAD_API_TOKEN. Without a
    terminal, every step is printed. --kind, --exclude and --break can be repeated.
    """
    from playhead._render.text import summary_text
    from playhead._replay.replayer import Replayer
    from playhead._terminal.breakpoints import breakpoint_of
    from playhead._terminal.finding import index_named

    try:
        with explained():
            predicates = [breakpoint_of(rule) for rule in rules]
            replayer = Replayer(_open(source), speed).add_filter(_split(kinds)).exclude(_split(excluded))
            first = 0 if start is None else index_named(replayer.recording, start)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    outline = replayer.recording._outline
    replayer.add_breakpoint(lambda event: any(holds(outline.by_id[event.id]) for holds in predicates))
    try:
        with printing():
            print(summary_text(outline))
            if os.name == "posix" and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
                from playhead._terminal.session import step_through

                step_through(replayer, first)
            else:
                for frame in replayer.play_range(first):
                    print(f"\n{frame.to_text()}")
                print(f"\n{replayer.stats.summary()}")
    except KeyboardInterrupt:
        sys.exit(ExitStatus.INTERRUPTED)


def _split(kinds: tuple[str, ...]) -> list[str]:
    return [kind.strip() for listed in kinds for kind in listed.split(",")]


def _open(source: str) -> "Recording":
    from playhead._replay.recording import Recording

    if source == "-":
        return Recording._read(sys.stdin.buffer)
    # Not Path.exists, which raises for an id that is too long to be a file's name.
    if os.path.exists(source) and not Path(source).is_dir():  # noqa: PTH110
        return Recording.load(source)
    from playhead._client import Client

    try:
        with Client() as client:
            return client.conversation(source)
    except (AccessDenied, NotFound, Unavailable) as error:
        raise type(error)(f"There is no file {source!r}, so it was taken for a conversation's id. {error}") from None
