"""Fetch and authorise."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import exceptions
from rest_framework.request import Request

from playhead_server.tenancy.access import Standing, access_tenant
from playhead_server.tenancy.models import Member
from playhead_server.tenancy.roles import MANAGE_MEMBERS
from playhead_server.tenancy.team.members import Place


def access_member(request: Request, member_id: UUID) -> tuple[Member, Standing]:
    """One whom the caller may manage."""
    member = get_object_or_404(Member, id=member_id)
    standing = access_tenant(request, member.tenant_id, need=MANAGE_MEMBERS)
    standing.require_over(member.role)
    return member, standing


def place_to_give(standing: Standing, sent: dict[str, Any]) -> Place:
    place = Place.from_json(sent)
    standing.require_over(place.role)
    if place.within(standing.member.tenant_id) != place:
        raise exceptions.ValidationError("projects: One of these is not a project of this tenant.")
    return place
