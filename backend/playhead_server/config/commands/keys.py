"""Commands that make and replace keys."""

import click

from playhead_server.config.commands.running import started


@click.command()
@click.option("--tenant", required=True, metavar="SLUG")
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
