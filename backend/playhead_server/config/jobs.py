"""The background work. Celery workers, `serve` and `admin maintain` all run these same functions."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from django.contrib.sessions.backends.db import SessionStore
from django.db import close_old_connections
from django.db.models import Max
from django.utils import timezone

from playhead_server.alerts.delivery import deliver_due, start_deliveries
from playhead_server.alerts.evaluation import evaluate_due
from playhead_server.alerts.history import forget_old_history
from playhead_server.db.locks import sole_runner
from playhead_server.ingest.indexer import index_round
from playhead_server.ingest.models import Batch
from playhead_server.ingest.refusals import forget_old_refusals
from playhead_server.lifecycle.sealing import seal_due
from playhead_server.lifecycle.selective.deciding import select_due

logger = logging.getLogger(__name__)
# After this long a job gives way to others, and is asked for again.
_SLICE_SECONDS = 5


@dataclass(frozen=True)
class Job:
    name: str
    every_seconds: float
    work: Callable[[float], bool]
    """Takes a deadline on the monotonic clock, and returns whether it left work undone."""

    def run(self) -> bool:
        """A failure is logged, and the next period tries again."""
        try:
            close_old_connections()
            return self.work(time.monotonic() + _SLICE_SECONDS)
        except Exception:
            logger.exception("The %s job failed", self.name)
            return False


def _index(deadline: float) -> bool:
    while index_round():
        if time.monotonic() > deadline:
            return True
    return False


def _seal(deadline: float) -> bool:
    with sole_runner("seal") as alone:
        return alone and any(time.monotonic() > deadline for _ in seal_due(timezone.now()))


def _select(deadline: float) -> bool:
    with sole_runner("select") as alone:
        return alone and any(time.monotonic() > deadline for _ in select_due(timezone.now()))


def _evaluate(deadline: float) -> bool:
    with sole_runner("evaluate") as alone:
        return alone and any(time.monotonic() > deadline for _ in evaluate_due(timezone.now()))


def _deliver(deadline: float) -> bool:
    start_deliveries()
    return False


def _tidy(deadline: float) -> bool:
    SessionStore.clear_expired()
    forget_old_refusals()
    forget_old_history(timezone.now())
    return False


INDEX = Job("index", 2, _index)
JOBS = (
    INDEX,
    Job("seal", 10, _seal),
    Job("select", 10, _select),
    Job("evaluate", 2, _evaluate),
    Job("deliver", 2, _deliver),
    Job("tidy", 3600, _tidy),
)


def maintain() -> None:
    """Finish all the work that is due now, whoever else is working on it. Failures are raised."""
    newest = Batch.objects.aggregate(newest=Max("id", default=0))["newest"]
    while Batch.objects.filter(id__lte=newest).exists():
        if not index_round():
            time.sleep(0.05)  # the rest is claimed by a worker
    for _ in seal_due(timezone.now()):
        pass
    for _ in select_due(timezone.now()):
        pass
    for _ in evaluate_due(timezone.now(), everything=True):
        pass
    deliver_due()
