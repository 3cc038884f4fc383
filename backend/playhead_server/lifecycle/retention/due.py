"""What a period leaves out. The job and the preview share these, so that they agree."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from playhead_server.conversations.keeps.models import Keep
from playhead_server.conversations.models import Event, Trace
from playhead_server.dialects.prices import NANO
from playhead_server.experiments.models import Purpose
from playhead_server.failures.models import Run
from playhead_server.metrics.models import RESOLUTIONS, Rollup
from playhead_server.tenancy.models import Project

DAY = RESOLUTIONS[-1]


def is_kept() -> Q:
    """A failure also keeps the recordings of its runs, other than regression runs that have ended."""
    runs = Run.objects.filter(branch_id=OuterRef("conversation_id")).exclude(purpose=Purpose.REGRESSION, due_at=None)
    return Q(Exists(Keep.objects.filter(conversation_id=OuterRef("conversation_id")))) | Q(Exists(runs), is_branch=True)


def old_turns(project: Project, cutoff: datetime) -> QuerySet[Trace]:
    """Pinned and held ones included."""
    return Trace.objects.filter(project=project, received_at__lte=cutoff)


def old_days(project: Project, cutoff: datetime) -> QuerySet[Rollup]:
    """Those that still count a stored event included."""
    return Rollup.objects.filter(project=project, seconds=DAY, changed_at__lte=cutoff.timestamp())


def counted_events(project: Project) -> QuerySet[Event]:
    """Those of the outer query's day and series."""
    within = {"start_ns__gte": OuterRef("start") * NANO, "start_ns__lt": (OuterRef("start") + DAY) * NANO}
    return Event.objects.filter(project=project, series_id=OuterRef("series_id"), **within)
