"""The background work. Celery workers, `serve` and `admin maintain` all run these same functions."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from django.contrib.sessions.backends.db import SessionStore
from django.db import close_old_connections
from django.db.models import Max
from django.utils import timezone

from playhead_server.alerts.delivery import deliver_due, start_deliveries
from playhead_server.alerts.evaluation import evaluate_due
from playhead_server.alerts.history import forget_old_history
from playhead_server.config.logs import errors_logged
from playhead_server.config.memory import return_free_memory
from playhead_server.config.queues import ALERTS, INDEXING, LIFECYCLE
from playhead_server.config.runs import Run
from playhead_server.config.stopping import stopping
from playhead_server.db.locks import sole_runner
from playhead_server.db.silence import ended_if_silent
from playhead_server.experiments.tidying import tidy_experiments
from playhead_server.failures.jobs import forget_unlaunched, judge_due
from playhead_server.ingest.indexer import index_round
from playhead_server.ingest.models import Batch
from playhead_server.ingest.refusals import forget_old_refusals
from playhead_server.ingest.standby import serve_alone, standing_by
from playhead_server.lifecycle.erasure.progress import NotYet, erase_due
from playhead_server.lifecycle.erasure.restoring import catch_up
from playhead_server.lifecycle.retention.expiring import expire_due, prune_due
from playhead_server.lifecycle.rewriting import rewrite_due
from playhead_server.lifecycle.rotation import data_keys
from playhead_server.lifecycle.sealing import seal_due
from playhead_server.lifecycle.selective.deciding import select_due
from playhead_server.lifecycle.tiering.deleting import delete_doomed, require_deleted
from playhead_server.lifecycle.tiering.moving import tier_due
from playhead_server.lifecycle.tiering.orphans import sweep_orphans
from playhead_server.quotas.measuring import measure_due
from playhead_server.storage.models import DoomedObject
from playhead_server.storage.objects.base import StoreTrouble

logger = logging.getLogger(__name__)
# After this long a job gives way to others, and is asked for again.
_SLICE_SECONDS = 5


@dataclass(frozen=True)
class Job:
    name: str
    every_seconds: float
    work: Callable[[float], bool | None]
    """Takes a deadline on the monotonic clock. Returns whether it left work undone, or None if another has the job."""
    queue: str = LIFECYCLE

    def run(self) -> Run:
        """A failure is logged, and the next period tries again."""
        began, errors_before = time.monotonic(), errors_logged()
        has_more: bool | None = False
        failed = True
        try:
            close_old_connections()
            has_more = self.work(began + _SLICE_SECONDS)
            failed = errors_logged() > errors_before
        except StoreTrouble as trouble:
            logger.warning("The %s job will try again: %s", self.name, trouble)
        except Exception:
            logger.exception("The %s job failed", self.name)
        return Run(self.name, time.monotonic() - began, failed, has_more)


def _must_give_way(deadline: float) -> bool:
    return stopping.is_set() or time.monotonic() > deadline


def _index(deadline: float) -> bool:
    worked = False
    with standing_by():
        while index_round(lambda tenant_id: not stopping.is_set() and serve_alone(tenant_id)):
            if _must_give_way(deadline):
                return True
            worked = True
    if not worked:
        return_free_memory()
    return False


def _stepwise(
    name: str, every_seconds: float, *works: Callable[[datetime], Iterator[None]], queue: str = LIFECYCLE
) -> Job:
    """Run by one process at a time, which may stop after any step."""

    def work(deadline: float) -> bool | None:
        with ended_if_silent(), sole_runner(name) as alone:
            return any(_must_give_way(deadline) for due in works for _ in due(timezone.now())) if alone else None

    return Job(name, every_seconds, work, queue)


def _catch_up(deadline: float) -> bool:
    catch_up()
    return False


def _deliver(deadline: float) -> bool:
    start_deliveries()
    return False


def _tidy(deadline: float) -> bool:
    SessionStore.clear_expired()
    forget_old_refusals()
    forget_old_history(timezone.now())
    return False


INDEX = Job("index", 2, _index, INDEXING)
CATCH_UP = Job("catch-up", 60, _catch_up)
JOBS = (
    INDEX,
    _stepwise("seal", 10, seal_due),
    _stepwise("select", 10, select_due),
    _stepwise("expire", 20, expire_due),
    _stepwise("prune", 3600, prune_due, tidy_experiments, forget_unlaunched),
    _stepwise("judge", 1, judge_due, queue=ALERTS),
    _stepwise("erase", 2, lambda _: erase_due()),
    CATCH_UP,
    _stepwise("tier", 20, rewrite_due, lambda _: delete_doomed(), tier_due, sweep_orphans),
    _stepwise(data_keys.JOB, 2, data_keys.rotate_due),
    _stepwise("measure", 5, measure_due),
    _stepwise("evaluate", 2, evaluate_due, queue=ALERTS),
    Job("deliver", 2, _deliver, ALERTS),
    Job("tidy", 3600, _tidy),
)


def maintain() -> None:
    """Finish all the work that is due now, whoever else is working on it.

    Failures are raised: the object store's, once all that needs no object store is done.
    """
    steps: list[Callable[[], Iterable[None] | None]] = [
        catch_up,
        _index_all,
        lambda: judge_due(timezone.now()),
        lambda: seal_due(timezone.now()),
        lambda: select_due(timezone.now()),
        _erase_all,
        lambda: expire_due(timezone.now()),
        lambda: prune_due(timezone.now()),
        lambda: tidy_experiments(timezone.now()),
        lambda: forget_unlaunched(timezone.now()),
        lambda: rewrite_due(timezone.now()),
        lambda: tier_due(timezone.now()),
        lambda: sweep_orphans(timezone.now(), at_once=True),
        _delete_all,
        _rotate_all,
        lambda: measure_due(timezone.now(), everything=True),
        lambda: evaluate_due(timezone.now(), everything=True),
        deliver_due,
    ]
    troubles = []
    for step in steps:
        try:
            deque(step() or (), maxlen=0)
        except (StoreTrouble, NotYet) as trouble:
            troubles.append(trouble)
    if troubles:
        raise troubles[0]


def _index_all() -> None:
    newest = Batch.objects.aggregate(newest=Max("id", default=0))["newest"]
    while Batch.objects.filter(id__lte=newest).exists():
        if not index_round():
            time.sleep(0.05)  # the rest is claimed by a worker


def _erase_all() -> Iterator[None]:
    with sole_runner("erase", wait=True):
        yield from erase_due(at_once=True)


def _rotate_all() -> Iterator[None]:
    with sole_runner(data_keys.JOB, wait=True):
        yield from data_keys.rotate_due(timezone.now())


def _delete_all() -> Iterator[None]:
    yield from delete_doomed(at_once=True)
    require_deleted(DoomedObject.objects.exclude(problem=None))
