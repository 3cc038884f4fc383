"""The commands. They import the rest only when they run, so that `--help` is quick."""

import sys
from pathlib import Path

import click

from playhead._console import explained, printing

_BINARY_FORMATS = ("bundle", "otlp", "otlp-logs")
_FORMAT_OF_SUFFIX = {".json": "json", ".md": "markdown", ".txt": "text", ".pb": "otlp"}


@click.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def import_(files: tuple[str, ...]) -> None:
    """Send bundles and OTLP files to a project.

    Reads a bundle with its notes, tags and scores; and traces and logs as protobuf, JSON or the Collector's JSON
    Lines, gzipped or not. - is standard input. Sends them to PLAYHEAD_URL with the ingest key in PLAYHEAD_API_KEY.
    Importing a file again adds nothing.
    """
    from playhead._files.importer import import_files

    with explained():
        if not import_files(files):
            sys.exit(1)


@click.command()
@click.argument("conversation")
@click.option(
    "--format",
    "form",
    type=click.Choice(["json", "text", "markdown", *_BINARY_FORMATS]),
    help="A bundle holds everything, for `playhead import` and `playhead replay`. Defaults to what the file's name "
    "ends in (.json, .txt, .md, .pb), or else to a bundle; on standard output, to JSON.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    default="-",
    help="Where to write. Defaults to standard output.",
)
def export(conversation: str, form: str | None, output: Path) -> None:
    """Save a conversation as a file.

    CONVERSATION is Playhead's id for it, or the one that the agent sent. Reads from PLAYHEAD_URL with the API token in
    PLAYHEAD_API_TOKEN.
    """
    from playhead._client import Client
    from playhead._render.visible import visible

    piped = output == Path("-")
    form = form or ("json" if piped else _FORMAT_OF_SUFFIX.get(output.suffix.lower(), "bundle"))
    if piped and sys.stdout.isatty() and form in _BINARY_FORMATS:
        raise click.UsageError(f"The {form} format is binary. Name a file with --output, or redirect the output.")
    # Whole before any of it is written, so that a failure leaves an earlier file as it was.
    with explained(), Client() as client:
        content = client.export(conversation, form)
    if not content:
        click.echo(f"The conversation has no {'log records' if form == 'otlp-logs' else 'spans'}.", err=True)
    if piped:
        with printing():
            click.echo(visible(content.decode(errors="replace")) if sys.stdout.isatty() else content, nl=False)
        return
    try:
        output.write_bytes(content)
    except OSError as error:
        raise click.ClickException(f"{output} cannot be written: {error.strerror}.") from None
