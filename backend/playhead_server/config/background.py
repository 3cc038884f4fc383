"""The threads that `serve` runs beside the receivers."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext

from django.conf import settings

from playhead_server.config.jobs import INDEX, JOBS, Job
from playhead_server.ingest.inbox import arrived
from playhead_server.ingest.standby import standing_by

logger = logging.getLogger(__name__)
# Lets a stream of tiny requests be indexed a few at a time.
_GATHER_SECONDS = 0.05
_NUDGE_RETRY_SECONDS = 1


def start_thread(name: str, target: Callable[..., object], *arguments: object) -> None:
    # Jobs are safe to kill at any point, so none is waited for at exit.
    threading.Thread(target=target, args=arguments, name=name, daemon=True).start()


def start_jobs() -> None:
    if settings.REDIS_URL:
        start_thread("nudge", _nudge_workers)
        return
    for job in JOBS:
        start_thread(job.name, _run_forever, job, arrived if job is INDEX else threading.Event())


def _run_forever(job: Job, wake: threading.Event) -> None:
    while True:
        wake.clear()
        # Every other job has a thread of its own, and so keeps no tenant from being indexed.
        with standing_by() if job is INDEX else nullcontext():
            has_more = job.run()
        if not has_more and wake.wait(job.every_seconds):
            time.sleep(_GATHER_SECONDS)


def _nudge_workers() -> None:
    """Off the request's path, so that a slow or absent Redis never delays an acknowledgement."""
    from playhead_server.config.celery import request_run

    reachable = True
    arrived.set()  # for what the last run of this process left in the inbox
    while arrived.wait():
        arrived.clear()
        try:
            request_run(INDEX)
        except Exception as error:
            if reachable:
                logger.warning("Redis is unreachable (%s). Spans are stored, and wait to be indexed.", error)
            reachable = False
            arrived.set()
        else:
            if not reachable:
                logger.info("Redis is reachable again.")
            reachable = True
        time.sleep(_GATHER_SECONDS if reachable else _NUDGE_RETRY_SECONDS)
