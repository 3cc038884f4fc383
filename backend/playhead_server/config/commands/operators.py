"""Who operates the install is decided only here, by someone with its settings."""

import click

from playhead_server.config.commands.options import EMAIL, PASSWORD
from playhead_server.config.commands.running import started


@click.command()
@EMAIL
@PASSWORD
@started(migrate=True)
def add_operator(email: str, password: str | None) -> None:
    """Let someone create tenants and set quotas."""
    from playhead_server.operators import actions

    click.echo(f"{actions.add_operator(email, password).email} is an operator.")


@click.command()
@EMAIL
@started()
def remove_operator(email: str) -> None:
    """Take that away. Their roles in tenants stay."""
    from playhead_server.operators import actions

    actions.remove_operator(email)
    click.echo(f"{email} is no longer an operator.")
