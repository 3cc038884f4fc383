"""Send the reference workload to Playhead and to MLflow, on one PostgreSQL, and print the ratios.

python -m bench.compare [--conversations N] [--alone]
"""

import argparse
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

import psycopg

from bench import mlflow
from bench.ingest import (
    NO_SEALING,
    WARM_UP_CONVERSATIONS,
    Cost,
    Load,
    cost_of,
    database_bytes,
    ingest,
    make_load,
    post_all,
    scratch_folder,
    seal,
)
from bench.measures import Root, machine, memory_mb, postgres_bytes, say, table
from tests.support.services import Postgres
from tests.support.stack import Stack

_SETTLE_SECONDS = 5
_CELERY, _EMBEDDED, _PEER = "Celery", "Embedded", "MLflow"


@dataclass(frozen=True)
class Run:
    cost: Cost
    start_seconds: float
    idle_mb: float
    idle_mb_afterwards: float
    bytes_a_span: float | None = None
    sealing_cpu_seconds_a_span: float | None = None

    @property
    def spans_per_cpu_second_sealed(self) -> float | None:
        if self.sealing_cpu_seconds_a_span is None:
            return None
        return 1 / (1 / self.cost.spans_per_cpu_second + self.sealing_cpu_seconds_a_span)


def run_playhead(postgres: Postgres | None, warm_up: Load, load: Load, *, to_the_end: bool) -> Run:
    with scratch_folder() as home, Stack(home, postgres, from_nothing=True, **NO_SEALING) as stack:
        began = time.monotonic()
        stack.start()
        start_seconds = time.monotonic() - began
        project = stack.project()
        idle_mb = _idle_mb(*stack.processes.values())
        ingest(stack, project, warm_up)
        cost, stored = ingest(stack, project, load), warm_up.spans + load.spans
        run = Run(cost, start_seconds, idle_mb, _idle_mb(*stack.processes.values()))
        if to_the_end:
            run = replace(run, sealing_cpu_seconds_a_span=seal(stack) / stored)
            run = replace(run, bytes_a_span=database_bytes(stack) / stored)
    if postgres:
        _drop(postgres, stack.env["PLAYHEAD_DATABASE_URL"])
    return run


def run_mlflow(postgres: Postgres, warm_up: Load, load: Load) -> Run:
    url, began = postgres.new_database(), time.monotonic()
    with scratch_folder() as home, closing(mlflow.MLflow(home, url)) as server:
        start_seconds = time.monotonic() - began
        idle_mb = _idle_mb(server.process)
        post_all(server.post, warm_up)
        # It answers once the spans are in its tables.
        cost = cost_of(lambda: post_all(server.post, load), load.spans, [server.process, postgres.process])
        if (stored := server.stored_spans()) != warm_up.spans + load.spans:
            raise SystemExit(f"MLflow stored {stored} of {warm_up.spans + load.spans} spans.")
        run = Run(cost, start_seconds, idle_mb, _idle_mb(server.process), postgres_bytes(url) / stored)
    _drop(postgres, url)
    return run


def _idle_mb(*roots: Root) -> float:
    time.sleep(_SETTLE_SECONDS)
    return memory_mb(*roots)


def _drop(postgres: Postgres, url: str) -> None:
    """So that no later run pays for its vacuuming or its unwritten pages."""
    with psycopg.connect(postgres.url("postgres"), autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)".encode())


def measure(postgres: Postgres, warm_up: Load, load: Load, *, with_peer: bool) -> dict[str, Run]:
    """Playhead runs before and after MLflow, and both runs count, so that a drift in the machine's speed cancels."""
    backends, runs = {_CELERY: postgres, _EMBEDDED: None}, {}
    for name, backend in backends.items():
        say(f"{name}, and sealing.")
        runs[name] = run_playhead(backend, warm_up, load, to_the_end=True)
    if with_peer:
        say(f"{_PEER}, which takes minutes.")
        runs[_PEER] = run_mlflow(postgres, warm_up, load)
        for name, backend in backends.items():
            say(f"{name} again.")
            again = run_playhead(backend, warm_up, load, to_the_end=False)
            runs[name] = replace(runs[name], cost=runs[name].cost + again.cost)
    return runs


def report(runs: dict[str, Run]) -> str:
    def row(label: str, figure: Callable[[Run], float | None], form: str = ",.0f") -> list[str]:
        return [label, *("" if (value := figure(run)) is None else format(value, form) for run in runs.values())]

    def ratio(label: str, of: Callable[[Run, Run], float]) -> list[list[str]]:
        peer = runs.get(_PEER)
        return [row(label, lambda run: None if run is peer else of(run, peer), ".1f")] if peer else []

    return table(
        [
            ["", *runs],
            row("Spans per CPU-second", lambda run: run.cost.spans_per_cpu_second),
            *ratio(
                "  times MLflow's", lambda run, peer: run.cost.spans_per_cpu_second / peer.cost.spans_per_cpu_second
            ),
            row("The same, with sealing", lambda run: run.spans_per_cpu_second_sealed),
            row("Spans a second", lambda run: run.cost.spans_a_second),
            row("Database bytes a span", lambda run: run.bytes_a_span),
            *ratio("  times fewer than MLflow's", lambda run, peer: (peer.bytes_a_span or 0) / (run.bytes_a_span or 1)),
            row("Idle memory, MB", lambda run: run.idle_mb),
            row("  after the load", lambda run: run.idle_mb_afterwards),
            row("First start, seconds", lambda run: run.start_seconds, ".1f"),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--conversations", type=int, default=3000)
    parser.add_argument("--alone", action="store_true", help="leave MLflow out")
    arguments = parser.parse_args()
    if not arguments.alone:
        mlflow.install()
    warm_up, load = make_load(WARM_UP_CONVERSATIONS, seed=0), make_load(arguments.conversations, seed=1)
    with closing(Postgres()) as postgres:
        runs = measure(postgres, warm_up, load, with_peer=not arguments.alone)
    print(f"{machine()}. MLflow {mlflow.VERSION}.")
    print(f"{load.spans:,} spans of {sum(map(len, load.bodies)) // load.spans:,} bytes.\n\n{report(runs)}")


if __name__ == "__main__":
    main()
