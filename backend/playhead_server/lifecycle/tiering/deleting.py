"""Delete the objects whose segments are gone."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from playhead_server.db.locks import sole_runner
from playhead_server.storage.models import DoomedObject, Segment
from playhead_server.storage.objects.base import AT_ONCE, StoreTrouble, side_by_side
from playhead_server.storage.objects.chosen import required_store
from playhead_server.storage.objects.keys import segment_id_in

_LONGEST_WAIT = timedelta(hours=1)


def delete_doomed(*, tenant_id: UUID | None = None, at_once: bool = False) -> Iterator[None]:
    """Tries each once, and notes on its row why it failed. With `at_once`, also those that wait after a failure."""
    doomed = DoomedObject.objects.filter(tenant_id=tenant_id) if tenant_id else DoomedObject.objects.all()
    due = doomed if at_once else doomed.filter(due_at__lte=timezone.now())
    failed: list[str] = []
    # Those that fail go to the back. After a batch's worth, the store itself is the likely cause.
    while len(failed) < AT_ONCE and (untried := due.exclude(key__in=failed)).exists():
        with sole_runner("objects", wait=True):
            failed += _delete_some(untried, timezone.now())
        yield


def require_deleted(left: QuerySet[DoomedObject]) -> None:
    if count := left.count():
        cause = left.exclude(problem=None).values_list("problem", flat=True).first() or ""
        raise StoreTrouble(f"{count:,} {'object' if count == 1 else 'objects'} could not be deleted. {cause}".strip())


def _delete_some(due: QuerySet[DoomedObject], now: datetime) -> list[str]:
    """Returns the keys that failed."""
    rows = list(due.order_by("due_at")[:AT_ONCE])
    # A restored database may have both the segment and the verdict on its object.
    living = Segment.objects.filter(id__in=filter(None, (segment_id_in(row.key) for row in rows)))
    in_use = set(living.values_list("object_key", flat=True))
    outcomes = side_by_side(lambda row: None if row.key in in_use else required_store().delete(row.key), rows)
    failures = {row: error for row, error in zip(rows, outcomes, strict=True) if isinstance(error, StoreTrouble)}
    with transaction.atomic():
        DoomedObject.objects.filter(key__in=[row.key for row in rows if row not in failures]).delete()
        for row, error in failures.items():
            wait = min(timedelta(seconds=2 ** min(row.attempts + 2, 12)), _LONGEST_WAIT)
            noted = {"attempts": row.attempts + 1, "problem": str(error), "due_at": now + wait}
            DoomedObject.objects.filter(key=row.key).update(**noted)
    return [row.key for row in failures]
