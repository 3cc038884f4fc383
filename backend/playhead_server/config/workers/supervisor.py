"""The first process of a worker. It runs no job: it starts those that do, replaces them, and answers for them."""

import logging
import multiprocessing
import time
from collections.abc import Sequence
from multiprocessing.connection import wait

from playhead_server.config.celery import broker, note_present, queue_key
from playhead_server.config.health import liveness
from playhead_server.config.health.port import MetricsPort
from playhead_server.config.jobs import JOBS
from playhead_server.config.runs import Run, count_run, expect_runs
from playhead_server.config.stopping import GRACE_SECONDS, on_stop_signal, start_thread, stopping
from playhead_server.config.workers.consumer import consume
from playhead_server.dialects.prices import load_price_list
from playhead_server.monitoring.instruments import WORKER_RESTARTS

logger = logging.getLogger(__name__)
_TICK_SECONDS = 0.25
_REPLACE_AFTER_SECONDS = 2
_WATCH_SECONDS = 2


def share_out(queues: Sequence[str], concurrency: int) -> list[Sequence[str]]:
    """The queues of each process. Every queue has one to itself, so that no other queue can hold it up."""
    return [*([queue] for queue in queues), *[queues] * (concurrency - 1)]


class _Child:
    def __init__(self, name: str, queues: Sequence[str]) -> None:
        self.name, self.queues = name, queues
        self._start(multiprocessing.get_context("fork"))

    def replace(self) -> None:
        """Not by a fork, since there are threads by now."""
        logger.error("A process for %s ended with %s, and is replaced.", ", ".join(self.queues), self.process.exitcode)
        WORKER_RESTARTS.inc()
        if self.job:
            count_run(Run(self.job, time.monotonic() - self._job_began, failed=True, has_more=False))
        self.process.close()
        self._start(multiprocessing.get_context("spawn"))

    def _start(self, context: multiprocessing.context.ForkContext | multiprocessing.context.SpawnContext) -> None:
        self.reports, theirs = context.Pipe(duplex=False)
        with theirs:
            self.process = context.Process(target=consume, args=(self.queues, theirs), daemon=True)
            self.process.start()
        self.job: str | None = None
        self.started_at = self._job_began = time.monotonic()
        self.watch_idle()

    def watch_idle(self) -> None:
        liveness.watch(self.name, f"a process that takes nothing from {', '.join(self.queues)}")

    def hear(self) -> None:
        try:
            report = self.reports.recv()
        except (EOFError, OSError):
            self.reports.close()
            return
        if isinstance(report, Run):
            self.job = None
            count_run(report)
            self.watch_idle()
        else:
            self.job, self._job_began = report, time.monotonic()
            liveness.watch(self.name, f"the {report} job")


def supervise(queues: Sequence[str], concurrency: int, port: MetricsPort) -> None:
    # Loaded once, and shared by the processes that are forked.
    import celery.worker.consumer  # noqa: F401
    import kombu.transport.redis  # noqa: F401

    load_price_list()
    on_stop_signal(stopping.set)
    children = [_Child(f"process {number}", own) for number, own in enumerate(share_out(queues, concurrency))]
    expect_runs(job.name for job in JOBS if job.queue in queues)
    port.serve(needs_redis=True)
    start_thread("queues", _watch_queues, queues, children)
    logger.info("The worker has started %s processes for %s.", len(children), ", ".join(queues))
    while not stopping.is_set():
        _listen(children)
        for child in children:
            is_gone = child.reports.closed and not child.process.is_alive()
            if is_gone and time.monotonic() > child.started_at + _REPLACE_AFTER_SECONDS and not stopping.is_set():
                child.replace()
    _stop(children)


def _listen(children: list[_Child]) -> None:
    ready = wait([child.reports for child in children if not child.reports.closed], _TICK_SECONDS)
    for child in children:
        if child.reports in ready:
            child.hear()


def _stop(children: list[_Child]) -> None:
    deadline = time.monotonic() + GRACE_SECONDS
    while (left := [child for child in children if child.process.is_alive()]) and time.monotonic() < deadline:
        # Again and again: a process that had only just been forked may have missed it.
        for child in left:
            child.process.terminate()
        _listen(children)
    for child in left:
        logger.warning("A process did not stop in time, and is killed. Its job (%s) will be done again.", child.job)
        child.process.kill()


def _watch_queues(queues: Sequence[str], children: list[_Child]) -> None:
    """An idle process is stuck only if work waits for it all the while. A restart would not bring Redis back."""
    while not stopping.is_set():
        try:
            note_present(queues)
            with broker() as redis:
                waiting = {queue for queue in queues if redis.llen(queue_key(queue))}
        except Exception:
            waiting = set()
        for child in children:
            if child.job is None and waiting.isdisjoint(child.queues):
                child.watch_idle()
        time.sleep(_WATCH_SECONDS)
