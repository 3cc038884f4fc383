"""Write entries. Record a change in its own transaction, and a reading before its answer leaves."""

import ipaddress
import threading
from time import monotonic
from typing import Any, Final, Literal
from uuid import UUID

from allauth.account.adapter import get_adapter
from django.http import HttpRequest
from django.utils import timezone
from rest_framework.request import Request

from playhead._recent import Recent
from playhead_server.tenancy.audit.models import Action, Entry
from playhead_server.tenancy.models import ApiToken, Member, Project, User

COMMAND_LINE = "command line"
SERVICE: Final = "service"
SAME_READING_SECONDS = 300
_recent = Recent[tuple[object, ...], float](20_000)
_recent_lock = threading.Lock()

Caller = Request | HttpRequest | Literal["service"] | None
"""None is someone at the server's command line, and SERVICE a background job."""


def record(caller: Caller, within: Project | UUID, action: Action, target: UUID, /, **details: Any) -> None:
    """Within a project, or the tenant with that id. Details are JSON, and never hold a payload or a search's words."""
    _entry(caller, within, action, target, details).save()


def record_reading(request: Request, project: Project, action: Action, target: UUID, /, **details: Any) -> None:
    """Once in five minutes for each process: a replay makes a request for every step, and a live list polls."""
    entry, now = _entry(request, project, action, target, details), monotonic()
    key = entry.actor, entry.token_id, entry.address, action, target, hash(repr(details))
    with _recent_lock:
        if (noted_at := _recent.get(key)) is not None and now - noted_at < SAME_READING_SECONDS:
            return
        _recent.put(key, now)
    try:
        entry.save()
    except BaseException:
        _recent.pop(key)
        raise


def record_for_account(caller: Caller, user: User, action: Action, /, **details: Any) -> None:
    """In each of the user's tenants. With nobody logged in, the actor is the user."""
    tenant_ids = Member.objects.filter(user=user).values_list("tenant_id", flat=True)
    entries = [_entry(caller, tenant_id, action, user.id, details) for tenant_id in tenant_ids]
    for entry in entries:
        entry.actor = entry.actor or user.email
    Entry.objects.bulk_create(entries)


def _entry(caller: Caller, within: Project | UUID, action: Action, target: UUID, details: dict[str, Any]) -> Entry:
    token = getattr(caller, "auth", None)
    request = None if isinstance(caller, str) else caller
    unnamed = COMMAND_LINE if caller is None else SERVICE
    return Entry(
        tenant_id=within.tenant_id if isinstance(within, Project) else within,
        project_id=within.id if isinstance(within, Project) else None,
        time=timezone.now(),
        actor=unnamed if request is None else getattr(getattr(caller, "user", None), "email", ""),
        token_id=token.id if isinstance(token, ApiToken) else None,
        address=None if request is None else _address(request),
        action=action,
        target=target,
        details=details,
    )


def _address(request: Request | HttpRequest) -> str | None:
    try:
        return str(ipaddress.ip_address(get_adapter().get_client_ip(request)))
    except (KeyError, ValueError):
        return None
