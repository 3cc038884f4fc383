"""Redis carries the names of jobs and nothing else, so losing it loses no data."""

from contextlib import suppress
from typing import Any
from uuid import uuid4

from celery import Celery, signals
from django.conf import settings

from playhead_server.config.jobs import INDEX, JOBS, Job
from playhead_server.ingest.standby import standing_by

_SOCKET_SECONDS = 2
# A job finds its own work in the database, so an old request for it adds nothing to a newer one.
_STALE_SECONDS = 60
# Names the request to index that is in the queue. It expires, in case that request is lost.
_QUEUED_KEY, _QUEUED_SECONDS = "playhead:index-is-queued", 5
_SWEEP = "sweep"

app = Celery("playhead", broker=settings.REDIS_URL, fixups=[])
app.conf.update(
    task_default_queue="playhead",
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_timeout=_SOCKET_SECONDS,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,
    broker_transport_options={
        "socket_timeout": _SOCKET_SECONDS,
        "socket_connect_timeout": _SOCKET_SECONDS,
        "max_retries": 0,
    },
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    beat_schedule={
        job.name: {
            "task": _SWEEP if job is INDEX else job.name,
            "schedule": job.every_seconds,
            "options": {"expires": _STALE_SECONDS},
        }
        for job in JOBS
    },
)


def request_run(job: Job) -> None:
    """One request to index is queued at a time. Under a flood each would take a whole slice, ahead of other jobs."""
    request_id = str(uuid4())
    with app.producer_or_acquire() as producer:
        if job is not INDEX or producer.channel.client.set(_QUEUED_KEY, request_id, nx=True, ex=_QUEUED_SECONDS):
            app.tasks[job.name].apply_async(expires=_STALE_SECONDS, task_id=request_id, producer=producer)


def _note_taken(request_id: str) -> None:
    with app.producer_or_acquire() as producer:
        redis = producer.channel.client
        if redis.get(_QUEUED_KEY) == request_id.encode():
            redis.delete(_QUEUED_KEY)


@app.task(name=_SWEEP, lazy=False)
def _sweep() -> None:
    request_run(INDEX)


def _register(job: Job) -> None:
    @app.task(name=job.name, lazy=False, bind=True)
    def run(task: Any) -> None:
        if job is INDEX:
            with suppress(Exception):  # the key expires by itself
                _note_taken(task.request.id)
        with standing_by():
            has_more = job.run()
        if has_more:
            request_run(job)


for _job in JOBS:
    _register(_job)


@signals.setup_logging.connect
def _keep_our_logging(**_: Any) -> None:
    """Celery's own set-up would replace the formatter that keeps payloads out of the log."""
