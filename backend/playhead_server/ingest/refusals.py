"""Remember why senders were turned away. Exporters often hide the answer, so the project's ingest page shows it."""

import logging
import time
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.db import Error, transaction
from django.db.models import F
from django.utils import timezone

from playhead_server.db import bulk
from playhead_server.ingest.models import Refusal

logger = logging.getLogger(__name__)

KEPT_DAYS = 7
UNKNOWN_PROJECT = UUID(int=0)
# Anyone can cause one of these, so they must not each cost a write.
_UNKNOWN_EVERY_SECONDS = 10
_next_unknown = 0.0


def note_refusal(project_ids: Sequence[UUID], code: str, message: str, count: int = 1) -> None:
    """Never raises: the sender's answer matters more."""
    if not project_ids:
        return
    now = timezone.now()
    today = {"code": code, "day": now.date()}
    rows = [Refusal(project_id=key, count=0, last_at=now, last_message=message, **today) for key in sorted(project_ids)]
    try:
        with transaction.atomic():
            bulk.upsert(rows, unique=["project_id", "code", "day"], update=["last_at", "last_message"])
            Refusal.objects.filter(project_id__in=[row.project_id for row in rows], **today).update(
                count=F("count") + count
            )
    except Error:
        logger.debug("A refusal was not noted")


def note_unknown_sender() -> None:
    global _next_unknown
    if time.monotonic() >= _next_unknown:
        _next_unknown = time.monotonic() + _UNKNOWN_EVERY_SECONDS
        note_refusal([UNKNOWN_PROJECT], "bad_key", "")


def recent_refusals(project_id: UUID) -> list[dict[str, Any]]:
    """By reason, the latest first."""
    by_code: dict[str, dict[str, Any]] = {}
    for row in Refusal.objects.filter(project_id=project_id, day__gt=_first_forgotten_day()).order_by("-last_at"):
        latest = {"code": row.code, "count": 0, "last_at": row.last_at, "message": row.last_message}
        by_code.setdefault(row.code, latest)["count"] += row.count
    return list(by_code.values())


def forget_old_refusals() -> None:
    Refusal.objects.filter(day__lte=_first_forgotten_day()).delete()


def _first_forgotten_day() -> date:
    return timezone.now().date() - timedelta(days=KEPT_DAYS)
