"""Give each combination of labels a number, within limits that keep ids in span names from flooding the rollups."""

from collections.abc import Collection
from datetime import timedelta
from hashlib import blake2b
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Q
from django.utils import timezone

from playhead_server.db import bulk
from playhead_server.metrics.models import Series

MAX_NEW_NAMES_A_DAY = 500
MAX_NEW_SERIES_A_DAY = 5000
OTHER = "(other)"


class Labels(NamedTuple):
    kind: str
    name: str
    model: str | None = None
    service: str | None = None
    environment: str | None = None
    release: str | None = None
    is_turn: bool = False


def series_ids(project_id: UUID, wanted: Collection[Labels]) -> dict[Labels, int]:
    """Call it under the project's lock."""
    found = _existing(project_id, wanted)
    if not (new := [labels for labels in wanted if labels not in found]):
        return found
    now, own = timezone.now(), Series.objects.filter(project_id=project_id)
    today = own.filter(created_at__gte=now - timedelta(days=1)).aggregate(
        series=Count("id"), names=Count("id", filter=Q(has_new_name=True))
    )
    names = {OTHER, *own.filter(name__in={labels.name for labels in new}).values_list("name", flat=True).distinct()}
    stand_ins: dict[Labels, Labels] = {}
    rows: dict[Labels, Series] = {}
    for labels in new:
        kept = labels
        if today["series"] + len(rows) >= MAX_NEW_SERIES_A_DAY:
            kept = Labels(labels.kind, OTHER, is_turn=labels.is_turn)
        elif labels.name not in names and today["names"] >= MAX_NEW_NAMES_A_DAY:
            kept = labels._replace(name=OTHER)
        stand_ins[labels], is_new_name = kept, kept.name not in names
        today["names"] += is_new_name
        names.add(kept.name)
        fields = {"digest": _digest(project_id, kept), "has_new_name": is_new_name, "created_at": now}
        rows.setdefault(kept, bulk.make(Series, project_id=project_id, **fields, **kept._asdict()))
    # Only those that are missing, since PostgreSQL uses up an id even for a row that it skips.
    known = _existing(project_id, rows)
    bulk.insert([row for labels, row in rows.items() if labels not in known])
    known = _existing(project_id, rows)
    return found | {labels: known[kept] for labels, kept in stand_ins.items()}


def _existing(project_id: UUID, wanted: Collection[Labels]) -> dict[Labels, int]:
    by_digest = {_digest(project_id, labels): labels for labels in wanted}
    rows = Series.objects.filter(digest__in=by_digest).values_list("digest", "id")
    return {by_digest[digest]: number for digest, number in rows}


def _digest(project_id: UUID, labels: Labels) -> UUID:
    # Labels hold no NUL, and none is empty but a name.
    text = "\0".join([*(label or "" for label in labels[:-1]), "turn" if labels.is_turn else ""])
    return UUID(bytes=blake2b(project_id.bytes + text.encode(), digest_size=16).digest())
