from django.core.exceptions import ValidationError
from django.db import transaction

from playhead_server.tenancy.accounts import clean_email, ensure_user
from playhead_server.tenancy.audit.recording import Caller
from playhead_server.tenancy.models import Invitation, Tenant, User
from playhead_server.tenancy.provisioning import ensure_project, ensure_tenant
from playhead_server.tenancy.roles import Role
from playhead_server.tenancy.team.invitations import invite, revoke_invitation
from playhead_server.tenancy.team.members import Place, team_lock, unneeded_users


@transaction.atomic
def create_tenant(
    caller: Caller, slug: str, project_slug: str, owner_email: str, name: str | None = None
) -> tuple[Invitation, str]:
    """Returns its first owner's invitation, and the path of the link."""
    tenant = ensure_tenant(slug, name, caller=caller, must_be_new=True)
    ensure_project(tenant, project_slug, caller=caller, must_be_new=True)
    return invite_first_owner(caller, tenant, owner_email)


def invite_first_owner(caller: Caller, tenant: Tenant, email: str) -> tuple[Invitation, str]:
    """Only until there is one, or an operator could invite themselves to read any tenant."""
    with team_lock(tenant.id):
        if tenant.members.filter(role=Role.OWNER).exists():
            raise ValidationError("This tenant has an owner. Only its own admins can invite people now.")
        # Members who came from the provider's groups may have been at work without an owner.
        if tenant.projects.exclude(last_received_at=None).exists():
            raise ValidationError(
                "This tenant has recordings. Give it an owner by a group, or with `playhead admin add-member`."
            )
        # An earlier link may have gone to the wrong address, and must not outlive the one that is used.
        for earlier in Invitation.objects.filter(tenant=tenant, inviter=None):
            revoke_invitation(caller, earlier)
        return invite(caller, tenant.id, None, email, Place(Role.OWNER))


@transaction.atomic
def add_operator(email: str, password: str | None) -> User:
    user = ensure_user(email, password)
    User.objects.filter(id=user.id).update(is_operator=True)
    return user


@transaction.atomic
def remove_operator(email: str) -> None:
    """A login that leads nowhere else goes too."""
    email = clean_email(email)
    if not User.objects.filter(email=email, is_operator=True).update(is_operator=False):
        raise ValidationError(f"{email} is not an operator.")
    unneeded_users().filter(email=email).delete()
