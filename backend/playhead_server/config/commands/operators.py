"""Who operates the install is decided only here, by someone with its settings."""

import click

from playhead_server.config.commands.running import started

_EMAIL = click.option("--email", required=True, metavar="ADDRESS")


@click.command()
@_EMAIL
@click.option("--password", help="Sets the password. Without one, log in with `login-link`.")
@started(migrate=True)
def add_operator(email: str, password: str | None) -> None:
    """Let someone create tenants and set quotas."""
    from playhead_server.operators import actions

    click.echo(f"{actions.add_operator(email, password).email} is an operator.")


@click.command()
@_EMAIL
@started()
def remove_operator(email: str) -> None:
    """Take that away. Their roles in tenants stay."""
    from playhead_server.operators import actions

    actions.remove_operator(email)
    click.echo(f"{email} is no longer an operator.")
