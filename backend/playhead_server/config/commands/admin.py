"""One-off commands. All of them work beside a running server."""

import json
from typing import TYPE_CHECKING

import click

from playhead_server.config.commands import data, doctor, first_start, keys, operators, receipts
from playhead_server.config.commands.options import EMAIL, PASSWORD, TENANT
from playhead_server.config.commands.running import started

if TYPE_CHECKING:
    from playhead_server.tenancy.models import User


@click.group()
def admin() -> None:
    """Set up and look after an install."""


for _command in (
    *(data.verify, data.backup, data.restore, data.move),
    doctor.doctor,
    *(first_start.make_secrets, first_start.create_bucket),
    *(keys.rotate_keys, keys.new_root_key, keys.rotate_root_key),
    *(operators.add_operator, operators.remove_operator),
    *(receipts.verify_receipt, receipts.receipt_key, receipts.receipt),
):
    admin.add_command(_command)


@admin.command()
@TENANT
@click.option("--project", required=True, metavar="SLUG")
@EMAIL
@PASSWORD
@started(migrate=True)
def bootstrap(tenant: str, project: str, email: str, password: str | None) -> None:
    """Create a tenant, a project and an owner, where missing.

    Prints their ids, a new ingest key and a new API token, as JSON.
    """
    from playhead_server.tenancy import provisioning

    click.echo(json.dumps(provisioning.bootstrap(tenant, project, email, password)))


@admin.command()
@TENANT
@EMAIL
@click.option("--role", required=True, help="owner, admin, member, viewer or analyst.")
@PASSWORD
@started()
def add_member(tenant: str, email: str, role: str, password: str | None) -> None:
    """Add a member to a tenant, or change their role."""
    from playhead_server.tenancy import provisioning

    member = provisioning.add_member(tenant, email, role, password)
    click.echo(f"{member.user.email} has the role {member.role} in {tenant}.")


@admin.command()
@EMAIL
@started()
def login_link(email: str) -> None:
    """Print a link that logs someone in, once."""
    from django.conf import settings

    from playhead_server.tenancy.credentials import create_login_link

    user = _user_with(email)
    if not settings.PUBLIC_URL:
        click.echo("PLAYHEAD_PUBLIC_URL is not set, so this link assumes the default host and port.", err=True)
    click.echo((settings.PUBLIC_URL or "http://127.0.0.1:4318") + create_login_link(user))


@admin.command()
@EMAIL
@started()
def reset_totp(email: str) -> None:
    """Turn off two-step login for someone who has lost their app and their recovery codes."""
    from playhead_server.tenancy.signon import totp

    user = _user_with(email)
    click.echo(f"Two-step login {'is now' if totp.disable(None, user) else 'was already'} off for {user.email}.")


@admin.command()
@started()
def maintain() -> None:
    """Do all background work that is due, then return."""
    from playhead_server.config import jobs
    from playhead_server.lifecycle.erasure.progress import NotYet
    from playhead_server.storage.objects.base import StoreTrouble

    try:
        jobs.maintain()
    except (StoreTrouble, NotYet) as trouble:
        raise click.ClickException(f"Some work is left, and the rest is done. {trouble}") from None


@admin.command()
@started()
def retry_quarantined() -> None:
    """Try again to index quarantined spans."""
    from playhead_server.ingest import quarantine
    from playhead_server.ingest.models import Quarantined
    from playhead_server.tenancy.models import Project

    projects = Project.objects.filter(id__in=Quarantined.objects.values("project_id"))
    click.echo(f"Spans returned to the inbox: {sum(map(quarantine.retry_quarantined, projects))}")


def _user_with(email: str) -> "User":
    from playhead_server.tenancy.models import User

    user = User.objects.filter(email=email.strip().lower()).first()
    if user is None:
        raise click.ClickException(f"Nobody has the address {email}.")
    return user
