"""Commands for all of an install's data at once."""

import json
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from playhead_server.config.commands.running import plain_errors, started

_FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@started()
def verify(as_json: bool) -> None:
    """Check that everything stored opens, and agrees with the index.

    It changes nothing. It exits with 1 if something is damaged or missing, or could not be checked.
    """
    from playhead_server.upkeep.verifying import everything

    report = everything.verify()
    click.echo(json.dumps(report.as_json(), default=str) if as_json else report.as_text())
    if report.status != "ok":
        sys.exit(1)


@click.command()
@click.argument("folder", type=_FOLDER)
@plain_errors()
def backup(folder: Path) -> None:
    """Copy the database and the object store into a new FOLDER, beside a running server.

    The root key is not in it: keep that apart.
    """
    from playhead_server.config.environment import read_environment
    from playhead_server.config.startup import start

    # Starting would make an empty one, whose backups would pass for good ones.
    if (environment := read_environment()).lacks_embedded_database:
        raise click.ClickException(f"{environment.data_dir} has no install. Give this the server's settings.")
    start(migrate=False)
    from django.template.defaultfilters import filesizeformat

    from playhead_server.upkeep.backups.taking import take_backup

    with _refusals("No backup was made."):
        taken = take_backup(folder)
    click.echo(
        f"{folder} has everything up to {taken.manifest.taken_at:%Y-%m-%d %H:%M:%S} UTC, in "
        f"{filesizeformat(taken.size)}.\nRestoring it needs the root key {taken.manifest.root_key}, which is not in it."
    )
    faults = {
        "Objects that the store has lost, and the backup lacks too": taken.missing,
        "Objects that are damaged, in the backup too": taken.damaged,
    }
    if found := " ".join(f"{fault}: {count:,}." for fault, count in faults.items() if count):
        raise click.ClickException(
            f"{found} It is whole otherwise. `playhead admin verify` names them. Keep the older backups, which may "
            "have them."
        )


@click.command()
@click.argument("folder", type=_FOLDER)
@click.option("--same-store", is_flag=True, help="The object store is the old install's, which is stopped for good.")
@click.option(
    "--erasures-from",
    metavar="PLACE",
    help="What knows of erasures since the backup: the old data folder, s3://BUCKET/PREFIX, or a later backup.",
)
@click.option("--erasures-unknown", is_flag=True, help="Nothing does. What was erased since the backup comes back.")
@plain_errors()
def restore(folder: Path, same_store: bool, erasures_from: str | None, erasures_unknown: bool) -> None:
    """Restore the backup in FOLDER into an empty install, and verify it.

    Give it the settings that the server will have, with the root key of the backup's day. If it is interrupted before
    it says "Restored", run it again.
    """
    if erasures_unknown and (same_store or erasures_from):
        raise click.UsageError("--erasures-unknown is for when there is neither --same-store nor --erasures-from.")
    _load_settings()
    from playhead_server.config.startup import start
    from playhead_server.upkeep.backups import restoring

    with _refusals("Nothing was restored."):
        manifest, caveat = restoring.put_back(
            folder, same_store=same_store, erasures_from=erasures_from, erasures_unknown=erasures_unknown
        )
    click.echo(f"Restored to {manifest.taken_at:%Y-%m-%d %H:%M:%S} UTC.")
    click.echo("Keys, tokens, passwords, members and holds are as they were then: repeat any change made since.")
    if caveat:
        click.echo(caveat)
    click.echo("If this is interrupted now, finish with `playhead migrate`, `admin maintain` and `admin verify`.")
    start(migrate=True)
    with _refusals("Later erasures are not carried out yet. Mend this, and run `playhead admin maintain` first."):
        erasures, damaged = restoring.erase_again()
    click.echo(f"Erasures that the backup lacked, and were carried out again: {erasures:,}.")
    for key in damaged:
        click.echo(f"{key} is damaged, so an erasure since the backup may have been undone.", err=True)
    if not _verified() or damaged:
        sys.exit(1)


@click.command()
@click.option("--from", "folder", type=_FOLDER, help="The embedded data folder.  [default: PLAYHEAD_DATA_DIR]")
@click.option("--same-store", is_flag=True, help="The embedded install already uses this object store.")
@plain_errors()
def move(folder: Path | None, same_store: bool) -> None:
    """Copy a stopped embedded install to PostgreSQL and a bucket, and verify it.

    PLAYHEAD_DATABASE_URL and PLAYHEAD_S3_BUCKET name where it goes. The data folder is left as it is. If this is
    interrupted, run it again.
    """
    from playhead_server.config.environment import read_environment
    from playhead_server.config.startup import start

    if (environment := read_environment()).is_embedded:
        raise click.ClickException("Set PLAYHEAD_DATABASE_URL to the empty PostgreSQL database to move to.")
    folder = folder or environment.data_dir
    key_file = folder / environment.root_key_file.name
    if environment.root_keys is None and key_file.exists():
        os.environ["PLAYHEAD_ROOT_KEY_FILE"] = str(key_file)
    _load_settings()
    from playhead_server.upkeep.moving.installs import move_install

    with _refusals("Nothing was moved."):
        was_there = move_install(folder / "playhead.sqlite3", same_store=same_store)
    click.echo(f"{folder} {'had already been' if was_there else 'is'} moved, and every row reads back the same.")
    start(migrate=True)
    if not _verified():
        sys.exit(1)
    key = "" if environment.root_keys else f"\n  - PLAYHEAD_ROOT_KEY_FILE: a copy of {key_file}. Do not make a new key."
    click.echo(
        "\nNext, start `playhead serve` with:\n"
        f"  - the database, bucket and other settings that this command had{key}\n"
        "  - PLAYHEAD_REDIS_URL, if `playhead worker` and `playhead scheduler` are to run the jobs\n"
        f"Keys, tokens and logins go on working. Do not start the embedded install again. Later erasures do not reach "
        f"{folder}, so delete it once you have a backup and a copy of the root key."
    )


def _load_settings() -> None:
    """Without `start`, which would make a root key and a database where there are none."""
    from playhead_server.config.environment import read_environment
    from playhead_server.config.startup import set_up_django

    read_environment()
    set_up_django()


def _verified() -> bool:
    from playhead_server.upkeep.verifying import everything

    report = everything.verify()
    click.echo(report.as_text())
    return report.status == "ok"


@contextmanager
def _refusals(outcome: str) -> Iterator[None]:
    from django.db import DatabaseError

    from playhead_server.storage.objects.base import StoreTrouble
    from playhead_server.upkeep.errors import Refused

    try:
        yield
    except (Refused, StoreTrouble) as error:
        raise click.ClickException(f"{outcome} {error}") from None
    except OSError as error:
        raise click.ClickException(f"{outcome} {error.filename or 'A file'}: {error.strerror}.") from None
    except (DatabaseError, sqlite3.Error) as error:
        # Later lines may quote a row.
        raise click.ClickException(f"{outcome} A database failed: {str(error).partition(chr(10))[0]}") from None
