"""What the operator has set up. Django's settings are made from these, so nothing here touches a model."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from playhead_server.tenancy.roles import Role

# A session names the backend that began it, and counts only while that one is listed.
PASSWORD_BACKEND = "allauth.account.auth_backends.AuthenticationBackend"
PASSWORDLESS_BACKEND = "playhead_server.tenancy.signon.backends.PasswordlessBackend"
MOST_GROUP_ROLES = 5000
_GROUP_ROLE = re.compile(r"([\w-]{1,50})(?:/([\w-]{1,50}))?:(\w+)", re.ASCII)


@dataclass(frozen=True)
class GroupRole:
    group: str
    tenant_slug: str
    project_slug: str | None
    role: Role


@dataclass(frozen=True)
class Oidc:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str
    scopes: tuple[str, ...]
    groups_claim: str
    group_roles: tuple[GroupRole, ...]


def backends(*, password_login: bool) -> list[str]:
    return [PASSWORD_BACKEND, PASSWORDLESS_BACKEND] if password_login else [PASSWORDLESS_BACKEND]


def is_private_channel(url: str) -> bool:
    """An ID token is believed because of where it was fetched from, so nobody may be able to come between."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")
    return bool(parts.hostname) and (parts.scheme == "https" or (parts.scheme == "http" and is_local))


def parse_group_roles(text: str) -> tuple[GroupRole, ...]:
    """JSON, because a group's name may hold any separator. Raises ValueError."""
    try:
        written = json.loads(text)
    except (ValueError, RecursionError):
        written = None
    if not isinstance(written, Mapping):
        raise ValueError('must be a JSON object, such as {"support": "acme:viewer"}')
    found = tuple(
        _group_role(group, place)
        for group, places in written.items()
        for place in (places if isinstance(places, list) else [places])
    )
    if len(found) > MOST_GROUP_ROLES:
        raise ValueError(f"may give at most {MOST_GROUP_ROLES:,} roles")
    return found


def _group_role(group: str, place: object) -> GroupRole:
    gives = f"gives {group[:80]!r} {str(place)[:120]!r}"
    if not isinstance(place, str) or (match := _GROUP_ROLE.fullmatch(place)) is None:
        raise ValueError(f"{gives}. Write tenant:role or tenant/project:role")
    tenant_slug, project_slug, role = match.groups()
    if role not in Role.values:
        raise ValueError(f"{gives}. The role must be one of: {', '.join(Role.values)}")
    if project_slug and role == Role.OWNER:
        raise ValueError(f"{gives}. Only a whole tenant has owners")
    return GroupRole(group, tenant_slug, project_slug, Role(role))
