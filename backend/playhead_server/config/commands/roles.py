"""The long-running processes, and migration."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from playhead_server.config.commands.running import plain_errors
from playhead_server.config.queues import QUEUES

if TYPE_CHECKING:
    from playhead_server.config.health.port import MetricsPort

logger = logging.getLogger(__name__)
_PORT = click.IntRange(1, 65535)


@contextmanager
def _role(name: str) -> Iterator[None]:
    """With JSON logs, even a refusal to start is a line of JSON."""
    is_json = False
    try:
        with plain_errors():
            from playhead_server.config import logs
            from playhead_server.config.environment import read_log_options

            options = read_log_options()
            logs.take_over(name, options)
            is_json = options.is_json
            yield
    except click.ClickException as error:
        if not is_json:
            raise
        logger.critical("%s", error.message)
        sys.exit(error.exit_code)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=_PORT, default=4318, show_default=True, help="For the web app, the API and OTLP/HTTP.")
@click.option("--grpc-port", type=_PORT, default=4317, show_default=True, help="For OTLP/gRPC.")
@click.option("--demo", is_flag=True, help="Add a project of made-up conversations, and print a link that logs in.")
@click.option("--no-migrate", is_flag=True, help="Wait for `playhead migrate` to update the database.")
@_role("serve")
def serve(host: str, port: int, grpc_port: int, demo: bool, no_migrate: bool) -> None:
    """Run the service.

    It migrates the database first. Without PLAYHEAD_REDIS_URL it runs the background jobs too.
    """
    metrics_port = _begin()
    from playhead_server.config import serve as server
    from playhead_server.config.startup import start, start_once_migrated
    from playhead_server.config.tls import load_certificate

    listeners = server.claim_ports(host, port, grpc_port)
    with metrics_port.starting():
        environment = start_once_migrated() if no_migrate else start(migrate=True)
        certificate = load_certificate(environment.tls) if environment.tls else None
        from playhead_server.config.jobs import CATCH_UP
        from playhead_server.config.welcome import prepare_greeting

        # Before anyone can read a restored database.
        CATCH_UP.run()
        greet = prepare_greeting(demo=demo, embedded=environment.is_embedded)
    server.serve(listeners, certificate, metrics_port, greet=greet, demo=demo)


def _parse_queues(context: click.Context, parameter: click.Parameter, text: str) -> list[str]:
    names = {name.strip() for name in text.split(",")}
    if unknown := names.difference(QUEUES):
        raise click.BadParameter(f"There is no queue {min(unknown)[:40]!r}. Choose from {', '.join(QUEUES)}.")
    return [queue for queue in QUEUES if queue in names]


@click.command()
@click.option(
    "--queues",
    default=",".join(QUEUES),
    show_default=True,
    callback=_parse_queues,
    help="Which to serve. Each gets a process of its own.",
)
@click.option(
    "--concurrency",
    type=click.IntRange(1, 256),
    default=lambda: min(os.cpu_count() or 1, 4),
    help="How many processes serve a queue: its own, and others that all share.  [default: one a core, up to 4]",
)
@_role("worker")
def worker(queues: list[str], concurrency: int) -> None:
    """Run background jobs as Redis asks for them."""
    metrics_port = _start_beside_redis()
    from playhead_server.config.workers.supervisor import supervise

    supervise(queues, concurrency, metrics_port)


@click.command()
@_role("scheduler")
def scheduler() -> None:
    """Ask the workers for periodic jobs."""
    metrics_port = _start_beside_redis()
    from playhead_server.config.workers.scheduler import schedule

    schedule(metrics_port)


@click.command()
@_role("migrate")
def migrate() -> None:
    """Bring the database up to date."""
    from playhead_server.config.startup import announce, start

    start(migrate=True)
    announce("The database is up to date.")


def _begin() -> "MetricsPort":
    from playhead_server.config.environment import read_metrics_address
    from playhead_server.config.health.port import MetricsPort
    from playhead_server.config.stopping import on_stop_signal

    # Until there is work to finish. A container's first process would otherwise ignore the signal.
    on_stop_signal(sys.exit)
    return MetricsPort(read_metrics_address())


def _start_beside_redis() -> "MetricsPort":
    from django.db import connections

    from playhead_server.config.environment import read_environment
    from playhead_server.config.startup import start_once_migrated

    if not read_environment().redis_url:
        raise click.ClickException("Set PLAYHEAD_REDIS_URL. Without Redis, `playhead serve` runs the jobs itself.")
    metrics_port = _begin()
    with metrics_port.starting():
        start_once_migrated()
    connections.close_all()  # a worker forks
    return metrics_port
