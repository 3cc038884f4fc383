"""Every change of who belongs to a tenant goes through here. A tenant always keeps an owner."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.models import Grant, Invitation, Member, Project, Tenant, User
from playhead_server.tenancy.roles import MANAGE_MEMBERS, Role


@dataclass(frozen=True)
class Place:
    """A role in the whole tenant, or else one in each of some projects."""

    role: Role | None
    projects: Mapping[UUID, Role] = field(default_factory=dict)

    @classmethod
    def of(cls, member: Member) -> "Place":
        grants = {grant.project_id: Role(grant.role) for grant in member.grants.all()}
        return cls(Role(member.role) if member.role else None, grants)

    @classmethod
    def from_json(cls, written: Mapping[str, Any]) -> "Place":
        grants = {UUID(str(grant["project_id"])): Role(grant["role"]) for grant in written.get("projects") or ()}
        return cls(Role(written["role"]) if written.get("role") else None, grants)

    def to_json(self) -> dict[str, Any]:
        grants = [{"project_id": str(key), "role": role.value} for key, role in sorted(self.projects.items())]
        return {"role": self.role and self.role.value, "projects": grants}

    def within(self, tenant_id: UUID) -> "Place":
        """Without the projects that the tenant does not have."""
        projects = Project.objects.filter(tenant_id=tenant_id, is_deleted=False, id__in=self.projects)
        return Place(self.role, {key: self.projects[key] for key in projects.values_list("id", flat=True)})


@contextmanager
def team_lock(tenant_id: UUID) -> Iterator[None]:
    """A transaction in which nobody else changes the tenant's members."""
    with transaction.atomic():
        Tenant.objects.select_for_update(no_key=True).get(id=tenant_id)
        yield


def set_member(caller: Caller, tenant_id: UUID, user: User, place: Place, **details: Any) -> Member:
    with team_lock(tenant_id):
        member = Member.objects.filter(tenant_id=tenant_id, user=user).first()
        before = member and Place.of(member)
        if member and before == place:
            return member
        if before and place.role is not Role.OWNER:
            _require_another_owner(member)
        member, _ = Member.objects.update_or_create(tenant_id=tenant_id, user=user, defaults={"role": place.role})
        member.grants.all().delete()
        Grant.objects.bulk_create(
            Grant(member=member, project_id=key, role=role) for key, role in place.projects.items()
        )
        _withdraw_invitations_beyond(member, place.role)
        _withdraw_invitations_met(member, place.role, by_groups="by_groups" in details)
        details |= {"email": user.email, **place.to_json()} | ({"before": before.to_json()} if before else {})
        record(caller, tenant_id, Action.MEMBER_CHANGED if before else Action.MEMBER_ADDED, member.id, **details)
    return member


def remove_member(caller: Caller, member: Member, **details: Any) -> None:
    """Their tokens and open invitations go too, and so does a login that leads nowhere else."""
    with team_lock(member.tenant_id):
        _require_another_owner(member)
        record(caller, member.tenant_id, Action.MEMBER_REMOVED, member.id, email=member.user.email, **details)
        if "by_groups" not in details:
            Invitation.objects.filter(tenant_id=member.tenant_id, email=member.user.email).delete()
        Member.objects.filter(id=member.id).delete()
        unneeded_users().filter(id=member.user_id).delete()


def unneeded_users() -> QuerySet[User]:
    return User.objects.filter(memberships=None, is_operator=False)


def _require_another_owner(member: Member | None) -> None:
    if member and list(member.tenant.members.filter(role=Role.OWNER).values_list("id", flat=True)[:2]) == [member.id]:
        raise ValidationError("A tenant needs an owner. Make someone else one first.")


def _withdraw_invitations_beyond(member: Member, role: Role | None) -> None:
    """Or someone who is demoted could keep a way back to the role that they had."""
    if role is None or not role.includes(MANAGE_MEMBERS.least_role):
        member.invitations.all().delete()
    else:
        member.invitations.filter(role__in=[higher for higher in Role if not role.includes(higher)]).delete()


def _withdraw_invitations_met(member: Member, role: Role | None, *, by_groups: bool) -> None:
    invitations = Invitation.objects.filter(tenant_id=member.tenant_id)
    own = invitations.filter(email=member.user.email)
    # Groups apply as someone signs on, which may be on their way to accept a higher role.
    higher = [one for one in Role if role is None or not role.includes(one)]
    (own.exclude(role__in=higher) if by_groups else own).delete()
    if role is Role.OWNER:
        # The operator has seen the first owner's link, and must not keep a way into a tenant that is in use.
        invitations.filter(inviter=None).delete()
