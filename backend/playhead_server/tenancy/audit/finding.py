from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from playhead_server.api.fields import time_at
from playhead_server.tenancy.audit.models import Entry

_AT_ONCE = 1000


def find_entries(tenant_id: UUID, filters: Mapping[str, Any]) -> QuerySet[Entry]:
    """The newest first."""
    entries = Entry.objects.filter(tenant_id=tenant_id).order_by("-id")
    if "from" in filters:
        entries = entries.filter(time__gte=time_at(filters["from"]))
    if "to" in filters:
        entries = entries.filter(time__lt=time_at(filters["to"]))
    if "actor" in filters:
        entries = entries.filter(actor=filters["actor"].lower())
    if "action" in filters:
        entries = entries.filter(Q(action=filters["action"]) | Q(action__startswith=f"{filters['action']}."))
    if "target" in filters:
        mentions = Q(written__contains=str(filters["target"]))
        entries = entries.alias(written=Cast("details", TextField())).filter(Q(target=filters["target"]) | mentions)
    return entries.filter(**{name: filters[name] for name in ("project_id", "token_id") if name in filters})


def in_batches(entries: QuerySet[Entry]) -> Iterator[list[Entry]]:
    """No query stays open between them, however slowly they are taken."""
    batch = list(entries[:_AT_ONCE])
    while batch:
        yield batch
        batch = list(entries.filter(id__lt=batch[-1].id)[:_AT_ONCE])
