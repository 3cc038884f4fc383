"""What docker-compose.yml runs before anything else. Both are safe to run again."""

import time
from pathlib import Path

import click

from playhead_server.config.commands.running import plain_errors


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@plain_errors()
def make_secrets(folder: Path) -> None:
    """Make the root key and passwords of docker-compose.yml in FOLDER. None is ever replaced."""
    from playhead_server.config import compose_secrets

    try:
        made = compose_secrets.make_secrets(folder)
    except OSError as error:
        raise click.ClickException(f"{error.filename or folder} cannot be written: {error.strerror}.") from None
    click.echo("\n".join(f"Made {path}" for path in made) or "The secrets are there already.")
    if any(path.name == "root.key" for path in made):
        click.echo("Keep a copy of root.key: without it nothing that is stored can be read.")


@click.command()
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600),
    default=0,
    metavar="SECONDS",
    help="How long to keep trying, for a store that is still starting.",
)
@plain_errors()
def create_bucket(timeout: float) -> None:
    """Create PLAYHEAD_S3_BUCKET, if it is missing."""
    from playhead_server.config.environment import read_environment
    from playhead_server.storage.objects.base import StoreTrouble
    from playhead_server.storage.objects.keys import Bucket
    from playhead_server.storage.objects.s3 import S3Store

    bucket = read_environment().cold_store
    if not isinstance(bucket, Bucket):
        raise click.ClickException("Set PLAYHEAD_S3_BUCKET.")
    store, deadline = S3Store(*bucket), time.monotonic() + timeout
    while True:
        try:
            is_new = store.create_bucket()
            break
        except StoreTrouble as trouble:
            if time.monotonic() >= deadline:
                raise click.ClickException(f"The bucket {bucket.name} cannot be created. {trouble}") from None
            time.sleep(1)
    click.echo(f"Created the bucket {bucket.name}." if is_new else f"The bucket {bucket.name} is there already.")
