"""Fetch and authorise together. What belongs to another tenant looks as if it did not exist."""

from dataclasses import dataclass
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from playhead_server.crypto.keyring import Keyring
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import ApiToken, Member, Project
from playhead_server.tenancy.roles import READ_PAYLOADS, Role


@dataclass(frozen=True)
class Standing:
    """What the caller is within one tenant."""

    member: Member
    role: Role

    def require(self, need: Role) -> None:
        if not self.role.includes(need):
            raise PermissionDenied(f"This needs the role {need} or higher. Yours is {self.role}.")

    def keyring(self) -> Keyring | None:
        """The tenant's keys, unless the caller may see only timings."""
        return keyring_of(self.member.tenant_id) if self.role.includes(READ_PAYLOADS) else None


def standings(request: Request) -> dict[UUID, Standing]:
    """By tenant. A token reaches one tenant, and never outranks the member who made it."""
    if isinstance(token := request.auth, ApiToken):
        role = min(Role(token.role), Role(token.member.role), key=lambda role: role.rank)
        return {token.member.tenant_id: Standing(token.member, role)}
    members = Member.objects.filter(user=request.user) if request.user.is_authenticated else ()
    return {member.tenant_id: Standing(member, Role(member.role)) for member in members}


def access_tenant(request: Request, tenant_id: UUID, *, need: Role) -> Standing:
    standing = standings(request).get(tenant_id)
    if standing is None:
        raise Http404
    standing.require(need)
    return standing


def access_project(request: Request, project_id: UUID, *, need: Role) -> tuple[Project, Standing]:
    project = get_object_or_404(Project, id=project_id, is_deleted=False)
    return project, access_tenant(request, project.tenant_id, need=need)
