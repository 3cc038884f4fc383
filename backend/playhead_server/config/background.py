"""The threads that `serve` runs beside the receivers."""

import logging
import threading
import time

from django.conf import settings

from playhead_server.config.health import liveness
from playhead_server.config.jobs import INDEX, JOBS, Job
from playhead_server.config.memory import return_free_memory
from playhead_server.config.runs import count_run, expect_runs
from playhead_server.config.stopping import start_thread, stopping
from playhead_server.dialects.prices import load_price_list
from playhead_server.ingest.inbox import arrived

logger = logging.getLogger(__name__)
# Lets a stream of tiny requests be indexed a few at a time.
_GATHER_SECONDS = 0.05
_NUDGE_RETRY_SECONDS = 1


def start_jobs() -> list[threading.Thread]:
    """Returns the threads that end once the process is stopping. Each job has its own, and so delays no other."""
    if settings.REDIS_URL:
        start_thread("nudge", _nudge_workers)
        return []
    load_price_list()
    expect_runs(job.name for job in JOBS)
    start_thread("wake-index", _wake_to_stop)
    return [start_thread(job.name, _run_until_stopped, job) for job in JOBS]


def _run_until_stopped(job: Job) -> None:
    while True:
        if job is INDEX:
            arrived.clear()
        if stopping.is_set():
            return
        liveness.watch(job.name, f"the {job.name} job")
        run = job.run()
        liveness.excuse(job.name)
        count_run(run)
        if not run.has_more and (arrived if job is INDEX else stopping).wait(job.every_seconds):
            time.sleep(_GATHER_SECONDS)


def _wake_to_stop() -> None:
    stopping.wait()
    arrived.set()


def _nudge_workers() -> None:
    """Off the request's path, so that a slow or absent Redis never delays an acknowledgement."""
    from playhead_server.config.celery import request_run

    reachable = True
    arrived.set()  # for what the last run of this process left in the inbox
    while True:
        while not arrived.wait(INDEX.every_seconds):
            return_free_memory()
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
