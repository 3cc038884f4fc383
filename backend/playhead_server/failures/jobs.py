"""Give results to runs that nobody asks about, such as those armed in the browser."""

import logging
from collections.abc import Iterator
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404

from playhead_server.api.problems import Conflict
from playhead_server.db.batches import batched
from playhead_server.db.locks import project_lock
from playhead_server.experiments.models import Experiment, Status, is_armed, is_running
from playhead_server.failures.limits import RETRY_AFTER
from playhead_server.failures.models import Run
from playhead_server.failures.results import Gone, give_result_unasked

logger = logging.getLogger(__name__)
_RUNS_AT_ONCE = 20
_RELATED = ("failure__keep", "failure__project")


def judge_due(now: datetime) -> Iterator[None]:
    """The newest first, so that a failure with a thousand old experiments holds up nobody who is watching."""
    is_open = Exists(Experiment.objects.filter(is_armed() | is_running(), id=OuterRef("experiment_id")))
    due = Run.objects.filter(~is_open, due_at__lte=now, project__is_deleted=False).order_by("-due_at")
    keys = list(due.values_list("id", flat=True))
    for some in batched(keys, _RUNS_AT_ONCE):
        for run in due.filter(id__in=some).select_related(*_RELATED):
            _judge(run, now)
            yield


def forget_unlaunched(now: datetime) -> Iterator[None]:
    """They go when their experiments do."""
    is_planned = Exists(Experiment.objects.filter(id=OuterRef("experiment_id")))
    for run in Run.objects.filter(~is_planned, status=Status.EXPIRED, created_at__lte=now):
        _forget(run)
        yield


def _judge(run: Run, now: datetime) -> None:
    try:
        give_result_unasked(run.failure, run)
    except Gone:
        _forget(run)
    except (Conflict, Http404):
        pass  # It is still being indexed, was never launched, or has just been erased.
    except Exception:
        logger.exception("A run could not be judged, and will be tried again")
        _unjudged(run).exclude(due_at=None).update(due_at=now + RETRY_AFTER)


def _forget(run: Run) -> None:
    with project_lock(run.project_id):
        _unjudged(run).delete()


def _unjudged(run: Run) -> QuerySet[Run]:
    return Run.objects.filter(id=run.id, outcome=None)
