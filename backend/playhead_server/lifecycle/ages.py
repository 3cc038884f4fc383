"""Find the projects that have something due in one query, however many have nothing."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery


def cutoff_of(seconds: int | None, now: datetime) -> datetime | None:
    return None if seconds is None else now - timedelta(seconds=seconds)


def earliest(rows: QuerySet[Any], column: str = "received_at") -> Subquery:
    """Among the rows of the outer query's project."""
    return Subquery(rows.filter(project_id=OuterRef("id")).order_by(column).values(column)[:1])


def has_outlived(seconds: int | None, now: datetime, *times: datetime | None) -> bool:
    cutoff = cutoff_of(seconds, now)
    return cutoff is not None and any(time is not None and time <= cutoff for time in times)
