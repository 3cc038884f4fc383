"""The long-running processes, and migration."""

import os
from typing import TYPE_CHECKING

import click

from playhead_server.config.commands.running import plain_errors

if TYPE_CHECKING:
    from celery import Celery

_PORT = click.IntRange(1, 65535)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=_PORT, default=4318, show_default=True, help="For the web app, the API and OTLP/HTTP.")
@click.option("--grpc-port", type=_PORT, default=4317, show_default=True, help="For OTLP/gRPC.")
@click.option("--demo", is_flag=True, help="Add a project of made-up conversations, and print a link that logs in.")
@plain_errors()
def serve(host: str, port: int, grpc_port: int, demo: bool) -> None:
    """Run the service.

    It migrates the database first. Without PLAYHEAD_REDIS_URL it runs the background jobs too.
    """
    from playhead_server.config import serve as server
    from playhead_server.config.startup import start
    from playhead_server.config.tls import load_certificate

    listeners = server.claim_ports(host, port, grpc_port)
    environment = start(migrate=True)
    certificate = load_certificate(environment.tls) if environment.tls else None
    from playhead_server.config.jobs import CATCH_UP
    from playhead_server.config.welcome import prepare_greeting

    # Before anyone can read a restored database.
    CATCH_UP.run()
    greet = prepare_greeting(demo=demo, embedded=environment.is_embedded)
    server.serve(listeners, certificate, greet=greet, demo=demo)


@click.command()
@click.option(
    "--concurrency",
    type=click.IntRange(1, 256),
    default=min(os.cpu_count() or 1, 4),
    help="How many processes.  [default: one a core, up to 4]",
)
@plain_errors()
def worker(concurrency: int) -> None:
    """Run background jobs as Redis asks for them."""
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app = _celery()
    import genai_prices.data  # noqa: F401 - loaded once, and shared by the processes that are forked

    app.start(["--quiet", "worker", f"--concurrency={concurrency}", *quiet])


@click.command()
@plain_errors()
def scheduler() -> None:
    """Ask the workers for periodic jobs."""
    _celery().start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler"])


@click.command()
@plain_errors()
def migrate() -> None:
    """Bring the database up to date."""
    from playhead_server.config.startup import start

    start(migrate=True)
    click.echo("The database is up to date.")


def _celery() -> "Celery":
    from django.db import connections

    from playhead_server.config.environment import read_environment
    from playhead_server.config.startup import start_once_migrated

    if not read_environment().redis_url:
        raise click.ClickException("Set PLAYHEAD_REDIS_URL. Without Redis, `playhead serve` runs the jobs itself.")
    start_once_migrated()
    connections.close_all()  # a worker forks
    from playhead_server.config.celery import app

    return app
