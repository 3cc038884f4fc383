"""Fetch and authorise together. What belongs to another tenant looks as if it did not exist."""

from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from playhead_server.crypto.keyring import Keyring
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import ApiToken, Member, Project
from playhead_server.tenancy.roles import ABILITIES, READ_PAYLOADS, Ability, Role


@dataclass(frozen=True)
class Standing:
    """What the caller is within one tenant, or one of its projects."""

    member: Member
    role: Role | None
    tenant_role: Role | None
    """None for one who is limited to some projects."""

    def may(self, ability: Ability) -> bool:
        role = self.tenant_role if ability.is_tenant_wide else self.role
        return role is not None and role.includes(ability.least_role)

    @property
    def abilities(self) -> list[str]:
        return [ability.name for ability in ABILITIES if self.may(ability)]

    def require(self, ability: Ability) -> None:
        if not self.may(ability):
            raise _too_low(ability.least_role, self.tenant_role if ability.is_tenant_wide else self.role)

    def require_over(self, role: str | None) -> None:
        """Nobody gives or takes away more than they have."""
        if role is not None and not (self.tenant_role and self.tenant_role.includes(Role(role))):
            raise _too_low(Role(role), self.tenant_role)

    def keyring(self) -> Keyring | None:
        """The tenant's keys, unless the caller may see only timings."""
        return keyring_of(self.member.tenant_id) if self.may(READ_PAYLOADS) else None


@dataclass(frozen=True)
class Reach:
    """A member, or a token of theirs, which never outranks them."""

    member: Member
    token: ApiToken | None = None

    def standing(self, project_id: UUID | None = None) -> Standing:
        return Standing(self.member, self._role_in(project_id), self._role_in(None))

    def _role_in(self, project_id: UUID | None) -> Role | None:
        own = self.member.role or (self._granted.get(project_id) if project_id else None)
        if own is None or (self.token and self.token.project_id not in (None, project_id)):
            return None
        return min(Role(own), Role(self.token.role if self.token else own), key=lambda role: role.rank)

    @cached_property
    def _granted(self) -> dict[UUID, str]:
        return dict(self.member.grants.values_list("project_id", "role"))


def reaches(request: Request) -> dict[UUID, Reach]:
    """By tenant."""
    if isinstance(token := request.auth, ApiToken):
        return {token.member.tenant_id: Reach(token.member, token)}
    members = Member.objects.filter(user=request.user) if request.user.is_authenticated else ()
    return {member.tenant_id: Reach(member) for member in members}


def access_tenant(request: Request, tenant_id: UUID, *, need: Ability | None) -> Standing:
    """With no need, it is enough to belong to it."""
    if (reach := reaches(request).get(tenant_id)) is None:
        raise Http404
    standing = reach.standing()
    if need:
        standing.require(need)
    return standing


def access_project(request: Request, project_id: UUID, *, need: Ability) -> tuple[Project, Standing]:
    project = get_object_or_404(Project, id=project_id, is_deleted=False)
    reach = reaches(request).get(project.tenant_id)
    if reach is None or (standing := reach.standing(project.id)).role is None:
        raise Http404
    standing.require(need)
    return project, standing


def _too_low(needed: Role, held: Role | None) -> PermissionDenied:
    if held is None:
        return PermissionDenied(f"This needs the role {needed} in the whole tenant. You are limited to some projects.")
    return PermissionDenied(f"This needs the role {needed} or higher. Yours is {held}.")
