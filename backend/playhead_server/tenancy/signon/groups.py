"""Turn the provider's groups into memberships. Those that were made by hand are left alone."""

import logging
from collections.abc import Collection, Iterable
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest

from playhead_server.tenancy.models import Member, Project, Tenant, User
from playhead_server.tenancy.signon.options import GroupRole
from playhead_server.tenancy.team.members import Place, remove_member, set_member, team_lock

logger = logging.getLogger(__name__)


def places_for(groups: Collection[str], group_roles: Iterable[GroupRole]) -> dict[UUID, Place]:
    """By tenant. The highest role counts, and one in the whole tenant takes the place of any in its projects."""
    given = sorted((one for one in group_roles if one.group in groups), key=lambda one: one.role.rank)
    tenants = dict(Tenant.objects.filter(slug__in={one.tenant_slug for one in given}).values_list("slug", "id"))
    named = Project.objects.filter(
        tenant_id__in=tenants.values(), slug__in={one.project_slug or "" for one in given}, is_deleted=False
    )
    projects = {(tenant_id, slug): key for tenant_id, slug, key in named.values_list("tenant_id", "slug", "id")}
    places: dict[UUID, Place] = {}
    for one in given:
        tenant_id = tenants.get(one.tenant_slug)
        if tenant_id is None or (one.project_slug and (tenant_id, one.project_slug) not in projects):
            missing = "/".join(filter(None, (one.tenant_slug, one.project_slug)))
            logger.warning("PLAYHEAD_OIDC_GROUP_ROLES names %s, which does not exist.", missing)
        elif one.project_slug is None:
            places[tenant_id] = Place(one.role)
        elif (so_far := places.get(tenant_id, Place(None))).role is None:
            places[tenant_id] = Place(None, {**so_far.projects, projects[tenant_id, one.project_slug]: one.role})
    return places


def apply_places(request: HttpRequest, user: User, places: dict[UUID, Place]) -> None:
    """An account that is left with no membership is deleted, which is why gains come before losses."""
    lost = user.memberships.filter(is_from_groups=True).exclude(tenant_id__in=places)
    for tenant_id in [*places, *lost.values_list("tenant_id", flat=True)]:
        try:
            _apply(request, user, tenant_id, places.get(tenant_id))
        except ValidationError:
            logger.warning("The last owner of tenant %s stays one, though their groups no longer say so.", tenant_id)


def _apply(request: HttpRequest, user: User, tenant_id: UUID, place: Place | None) -> None:
    with team_lock(tenant_id):
        member = Member.objects.filter(tenant_id=tenant_id, user=user).first()
        if member and not member.is_from_groups:
            return
        if place:
            member = set_member(request, tenant_id, user, place, by_groups=True)
            Member.objects.filter(id=member.id, is_from_groups=False).update(is_from_groups=True)
        elif member:
            remove_member(request, member, by_groups=True)
