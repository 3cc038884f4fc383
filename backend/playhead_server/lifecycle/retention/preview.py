"""How much a period would remove now."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Sum

from playhead_server.conversations.models import Trace
from playhead_server.lifecycle.ages import cutoff_of
from playhead_server.lifecycle.retention.due import counted_events, is_kept, old_days, old_turns
from playhead_server.storage.models import Segment, SegmentPart
from playhead_server.tenancy.models import Project, Tenant


def preview_project(project: Project, seconds: int | None, now: datetime) -> Counter[str]:
    counts = _turns([project], seconds, now)
    counts["metric_days"] = _metric_days([(project, seconds)], project.tenant.metrics_retention_seconds, now)
    return counts


def preview_tenant(tenant: Tenant, now: datetime) -> Counter[str]:
    """With the periods that it has in memory."""
    projects = list(tenant.projects.filter(is_deleted=False))
    counts = _turns([one for one in projects if one.inherits_retention], tenant.retention_seconds, now)
    periods = [(project, project.retention_seconds) for project in projects]
    counts["metric_days"] = _metric_days(periods, tenant.metrics_retention_seconds, now)
    return counts


def _turns(projects: Iterable[Project], seconds: int | None, now: datetime) -> Counter[str]:
    cutoff = cutoff_of(seconds, now)
    return sum((_turns_of(project, cutoff) for project in projects if cutoff), Counter())


def _metric_days(periods: Iterable[tuple[Project, int | None]], seconds: int | None, now: datetime) -> int:
    """Of how many days some metrics would go, given each project's period for turns."""
    if (cutoff := cutoff_of(seconds, now)) is None:
        return 0
    days: set[int] = set()
    for project, turn_seconds in periods:
        staying = counted_events(project)
        if turn_cutoff := cutoff_of(turn_seconds, now):
            going = old_turns(project, turn_cutoff).filter(~is_kept(), id=OuterRef("trace_id"))
            staying = staying.filter(~Exists(going))
        days.update(old_days(project, cutoff).filter(~Exists(staying)).values_list("start", flat=True).distinct())
    return len(days)


def _turns_of(project: Project, cutoff: datetime) -> Counter[str]:
    old = old_turns(project, cutoff).filter(event_count__gt=0)
    going = old.filter(~is_kept())
    goes_on = Exists(Trace.objects.filter(conversation_id=OuterRef("conversation_id"), received_at__gt=cutoff))
    totals = going.aggregate(
        turns=Count("id"), events=Sum("event_count", default=0), touched=Count("conversation_id", distinct=True)
    )
    shortened = going.filter(goes_on).values("conversation_id").distinct().count()
    holding = SegmentPart.objects.filter(trace_key__in=going.values("key")).values("segment_id")
    segments = Segment.objects.filter(id__in=holding, received_at__lte=cutoff)
    return Counter(
        projects=int(totals["turns"] > 0),
        conversations=totals["touched"] - shortened,
        shortened_conversations=shortened,
        kept_conversations=old.filter(is_kept()).values("conversation_id").distinct().count(),
        turns=totals["turns"],
        events=totals["events"],
        stored_bytes=segments.aggregate(size=Sum("stored_bytes", default=0))["size"],
    )
