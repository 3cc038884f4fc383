"""The commands. They import the rest only when they run, so that `--help` is quick."""

import sys
from pathlib import Path

import click


@click.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def import_(files: tuple[str, ...]) -> None:
    """Send OTLP files to a project.

    Reads traces and logs as protobuf, JSON or the Collector's JSON Lines, gzipped or not; - is standard input.
    Sends them to PLAYHEAD_URL with the ingest key in PLAYHEAD_API_KEY. Importing a file again adds nothing.
    """
    from playhead._files.importer import import_files

    if not import_files(files):
        sys.exit(1)


@click.command()
@click.argument("conversation")
@click.option(
    "--format",
    "form",
    type=click.Choice(["otlp", "otlp-logs"]),
    required=True,
    help="The spans, or the log records, as they were sent: one OTLP protobuf request.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    default="-",
    help="Where to write. Defaults to standard output.",
)
def export(conversation: str, form: str, output: Path) -> None:
    """Save a conversation as a file.

    CONVERSATION is Playhead's id for it. Reads from PLAYHEAD_URL with the API token in PLAYHEAD_API_TOKEN.
    """
    from playhead._files.download import download

    piped = output == Path("-")
    if piped and sys.stdout.isatty():
        raise click.UsageError(f"The {form} format is binary. Name a file with --output, or redirect the output.")
    # Whole before any of it is written, so that a failure leaves an earlier file as it was.
    content = download(conversation, form)
    if not content:
        click.echo(f"The conversation has no {'log records' if form == 'otlp-logs' else 'spans'}.", err=True)
    if piped:
        click.echo(content, nl=False)
        return
    try:
        output.write_bytes(content)
    except OSError as error:
        raise click.ClickException(f"{output} cannot be written: {error.strerror}.") from None
