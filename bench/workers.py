"""Time one worker and two as they clear a backlog, and work out the most that one project can take.

python -m bench.workers [--conversations N]
"""

import argparse
import os
import signal
import statistics
import time
from contextlib import closing
from functools import partial
from uuid import UUID

import psycopg

from bench.ingest import NO_SEALING, WARM_UP_CONVERSATIONS, Load, await_events, make_load, post_all, scratch_folder
from bench.measures import machine, table
from tests.support.client import Project
from tests.support.services import Postgres
from tests.support.stack import Stack

_SAMPLE_SECONDS = 0.02
_WAITING_AND_LOCKED = """
    SELECT EXISTS (SELECT FROM ingest_batch), EXISTS (
        SELECT FROM pg_locks WHERE locktype = 'advisory' AND granted AND classid::bigint = %s
    )
"""


def _status(project: Project, body: bytes) -> int:
    return int(project.export(body).status)


def send(projects: list[Project], loads: list[Load]) -> None:
    for number, load in enumerate(loads):
        post_all(partial(_status, projects[number % len(projects)]), load)


def clear(stack: Stack, project: Project) -> tuple[float, float]:
    """The seconds until the inbox is empty, and the share of them in which this project's lock is held."""
    samples, began = [], time.monotonic()
    with psycopg.connect(stack.env["PLAYHEAD_DATABASE_URL"], autocommit=True) as connection:
        key = [int.from_bytes(UUID(project.id).bytes[:4])]
        while (seen := connection.execute(_WAITING_AND_LOCKED, key).fetchall()[0])[0]:
            samples.append(seen[1])
            time.sleep(_SAMPLE_SECONDS)
    return time.monotonic() - began, statistics.fmean(samples)


def measure(postgres: Postgres, workers: int, tenants: int, warm_up: list[Load], loads: list[Load]) -> list[object]:
    with scratch_folder() as home, Stack(home, postgres, **NO_SEALING) as stack:
        stack.serve()
        stack.spawn("scheduler")
        groups = []
        for number in range(workers):
            stack.spawn("worker", "--concurrency=1", "--queues=index")
            stack.processes[f"worker {number}"] = worker = stack.processes.pop("worker")
            groups.append(worker.pid)
        projects = [stack.project() for _ in range(tenants)]
        send(projects, warm_up)
        for project in projects:
            project.settle()
        expected = sum(load.spans for load in (*warm_up, *loads))
        for group in groups:
            os.killpg(group, signal.SIGSTOP)
        send(projects, loads)
        for group in groups:
            os.killpg(group, signal.SIGCONT)
        seconds, locked = clear(stack, projects[0])
        await_events(projects[0], expected - sum(other.stats()["events"] for other in projects[1:]))
    rate = sum(load.spans for load in loads) / seconds
    ceiling = round(rate / locked) if workers == tenants == 1 else ""
    return [f"{workers} for {tenants}", round(rate), f"{locked:.0%}", ceiling]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--conversations", type=int, default=2000)
    half = parser.parse_args().conversations // 2
    warm_up = [make_load(WARM_UP_CONVERSATIONS, seed) for seed in (0, 1)]
    loads = [make_load(half, seed) for seed in (2, 3)]
    with closing(Postgres()) as postgres:
        rows = [measure(postgres, *case, warm_up, loads) for case in ((1, 1), (2, 1), (2, 2))]
    heading = ["workers for projects", "spans a second", "a project is locked", "spans a second if always locked"]
    print(f"{machine()}\n\n{table([heading, *rows])}")


if __name__ == "__main__":
    main()
