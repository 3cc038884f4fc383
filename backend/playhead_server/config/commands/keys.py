"""Commands that make and replace keys."""

import click

from playhead_server.config.commands.options import TENANT
from playhead_server.config.commands.running import plain_errors, started


@click.command()
@TENANT
@started()
def rotate_keys(tenant: str) -> None:
    """Give a tenant a new data key, and re-encrypt what it has stored.

    If a rotation is under way or was interrupted, this finishes that one.
    """
    from playhead_server.lifecycle.rotation.data_keys import rotate_now
    from playhead_server.tenancy.provisioning import tenant_named

    rotation = rotate_now(tenant_named(tenant).id)
    click.echo(
        f"{tenant} now uses version {rotation.version} of its key. Values re-encrypted: {rotation.reencrypted:,}."
    )
    if rotation.unreadable:
        raise click.ClickException(
            f"Damaged values that could not be re-encrypted: {rotation.unreadable:,}. The log names their rows. "
            "Older versions of the key are kept until those are mended or deleted."
        )
    click.echo("Older versions are destroyed in a day, once a last check finds nothing under them.")


@click.command()
@click.option("--kms-key", metavar="ARN", help="Print it encrypted under this key of AWS KMS.")
@plain_errors()
def new_root_key(kms_key: str | None) -> None:
    """Print a new root key. Nothing is changed."""
    from playhead_server.config import kms, root_keys

    try:
        click.echo(root_keys.new_entry() if kms_key is None else kms.new_entry(kms_key))
    except ValueError as error:
        raise click.ClickException(f"--kms-key {error}.") from None


@click.command()
@plain_errors()
def rotate_root_key() -> None:
    """Replace the root key. Everyone must then log in again.

    With the data folder's root.key, this is all that it takes. Otherwise, first give every process the new key
    followed by the old one. If it is interrupted, run it again.
    """
    from playhead_server.config.startup import start

    environment = start(migrate=False)
    from playhead_server.config import root_rotation

    click.echo(root_rotation.rotate_root_key(environment))
