"""Redis carries the names of jobs and nothing else, so losing it loses no data."""

from typing import Any

from celery import Celery, signals
from django.conf import settings

from playhead_server.config.jobs import JOBS, Job

_SOCKET_SECONDS = 2
# A job finds its own work in the database, so an old request for it adds nothing to a newer one.
_STALE_SECONDS = 60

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
        job.name: {"task": job.name, "schedule": job.every_seconds, "options": {"expires": _STALE_SECONDS}}
        for job in JOBS
    },
)


def request_run(job: Job) -> None:
    app.tasks[job.name].apply_async(expires=_STALE_SECONDS)


def _register(job: Job) -> None:
    @app.task(name=job.name, lazy=False)
    def run() -> None:
        if job.run():
            request_run(job)


for _job in JOBS:
    _register(_job)


@signals.setup_logging.connect
def _keep_our_logging(**_: Any) -> None:
    """Celery's own set-up would replace the formatter that keeps payloads out of the log."""
