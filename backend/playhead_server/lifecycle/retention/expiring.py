"""The jobs. Each step is one small transaction, and none is taken once an admin has changed the period."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from playhead_server.api.fields import nanoseconds
from playhead_server.conversations.annotations.models import Annotation
from playhead_server.conversations.models import Conversation, Trace
from playhead_server.db.locks import project_lock
from playhead_server.ingest.models import Batch, Quarantined
from playhead_server.lifecycle.ages import cutoff_of, earliest, has_outlived
from playhead_server.lifecycle.retention.due import DAY, counted_events, is_kept, old_days, old_turns
from playhead_server.lifecycle.round_robin import round_robin
from playhead_server.metrics.models import Rollup
from playhead_server.metrics.pruning import drop_rollups
from playhead_server.removal.turns import expire_turns, next_batch
from playhead_server.tenancy.models import Project

_ROWS_AT_ONCE = 500
# A day of one series is up to 1,609 rows.
_DAYS_AT_ONCE = 10
_PLAUSIBLE_SKEW = timedelta(days=1)


def expire_due(now: datetime) -> Iterator[None]:
    projects = _projects().annotate(turn_at=earliest(Trace.objects.filter(~is_kept())), stray_at=earliest(_strays()))
    due = (one for one in projects if has_outlived(one.retention_seconds, now, one.turn_at, one.stray_at))
    return round_robin(_expire(project, now) for project in due)


def prune_due(now: datetime) -> Iterator[None]:
    """What no index finds by its age, and so is looked for less often."""
    projects = _projects().annotate(
        has_homeless=Exists(_homeless_scores().filter(project_id=OuterRef("id"))),
        day_changed_at=earliest(Rollup.objects.filter(seconds=DAY), "changed_at"),
    )
    due = (one for one in projects if one.has_homeless or _is_an_old_day(one, one.day_changed_at, now))
    return round_robin(_prune(project, now) for project in due)


def _projects() -> QuerySet[Project]:
    return Project.objects.filter(is_deleted=False).select_related("tenant")


def _strays() -> QuerySet[Quarantined]:
    """One whose turn is still stored goes with that turn."""
    return Quarantined.objects.filter(~Exists(Trace.objects.filter(key=OuterRef("trace_key"))))


def _homeless_scores() -> QuerySet[Annotation]:
    """Those of a turn that never came."""
    return Annotation.objects.filter(~Exists(Conversation.objects.filter(id=OuterRef("conversation_id"))))


def _is_an_old_day(project: Project, changed_at: int | None, now: datetime) -> bool:
    cutoff = cutoff_of(project.tenant.metrics_retention_seconds, now)
    return cutoff is not None and changed_at is not None and changed_at <= cutoff.timestamp()


def _expire(project: Project, now: datetime) -> Iterator[None]:
    if (cutoff := cutoff_of(project.retention_seconds, now)) is None:
        return
    turns = old_turns(project, cutoff).filter(~is_kept()).order_by("received_at")
    yield from _in_steps(project, turns.exists, lambda: expire_turns(project, next_batch(turns)))
    yield from _delete(project, _strays().filter(project=project, received_at__lte=cutoff))


def _prune(project: Project, now: datetime) -> Iterator[None]:
    if cutoff := cutoff_of(project.retention_seconds, now):
        # They have only their sender's time, which may be wrong.
        is_old = Q(created_ns__lte=nanoseconds(cutoff)) | Q(created_ns__gt=nanoseconds(now + _PLAUSIBLE_SKEW))
        if not Batch.objects.filter(project=project, received_at__lte=now).exists():
            yield from _delete(project, _homeless_scores().filter(is_old, project=project))
    if cutoff := cutoff_of(project.tenant.metrics_retention_seconds, now):
        days = old_days(project, cutoff).filter(~Exists(counted_events(project))).values_list("start", "series_id")
        yield from _in_steps(
            project, days.exists, lambda: drop_rollups(project.id, [(DAY, *day) for day in days[:_DAYS_AT_ONCE]])
        )


def _delete(project: Project, rows: QuerySet[Any]) -> Iterator[None]:
    return _in_steps(project, rows.exists, lambda: rows.filter(id__in=rows.values("id")[:_ROWS_AT_ONCE]).delete())


def _in_steps(project: Project, has_more: Callable[[], bool], step: Callable[[], object]) -> Iterator[None]:
    while has_more():
        with project_lock(project.id):
            if list(map(_periods, _projects().filter(id=project.id))) != [_periods(project)]:
                return
            step()
        yield


def _periods(project: Project) -> tuple[int | None, int | None]:
    return project.retention_seconds, project.tenant.metrics_retention_seconds
