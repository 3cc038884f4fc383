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
from playhead_server.lifecycle.retention.due import DAY, counted_events, cutoff_of, is_kept, old_days, old_turns
from playhead_server.lifecycle.turn_taking import in_turns
from playhead_server.metrics.pruning import drop_rollups
from playhead_server.removal.turns import expire_turns, next_batch
from playhead_server.tenancy.models import Project

_ROWS_AT_ONCE = 500
# A day of one series is up to 1,609 rows.
_DAYS_AT_ONCE = 10
_PLAUSIBLE_SKEW = timedelta(days=1)


def expire_due(now: datetime) -> Iterator[None]:
    return in_turns(_expire(project, now) for project in _projects())


def prune_due(now: datetime) -> Iterator[None]:
    """What no index finds by its age, and so is looked for less often."""
    return in_turns(_prune(project, now) for project in _projects())


def _projects() -> QuerySet[Project]:
    return Project.objects.filter(is_deleted=False).select_related("tenant")


def _expire(project: Project, now: datetime) -> Iterator[None]:
    if (cutoff := cutoff_of(project.retention_seconds, now)) is None:
        return
    turns = old_turns(project, cutoff).filter(~is_kept()).order_by("received_at")
    yield from _in_steps(project, turns.exists, lambda: expire_turns(project, next_batch(turns)))
    # One whose turn is still stored goes with that turn.
    has_turn = Exists(Trace.objects.filter(key=OuterRef("trace_key")))
    yield from _delete(project, Quarantined.objects.filter(~has_turn, project=project, received_at__lte=cutoff))


def _prune(project: Project, now: datetime) -> Iterator[None]:
    if cutoff := cutoff_of(project.retention_seconds, now):
        # Scores of a turn that never came. They have only their sender's time, which may be wrong.
        is_old = Q(created_ns__lte=nanoseconds(cutoff)) | Q(created_ns__gt=nanoseconds(now + _PLAUSIBLE_SKEW))
        has_home = Exists(Conversation.objects.filter(id=OuterRef("conversation_id")))
        if not Batch.objects.filter(project=project, received_at__lte=now).exists():
            yield from _delete(project, Annotation.objects.filter(is_old, ~has_home, project=project))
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
