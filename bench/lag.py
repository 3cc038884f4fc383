"""Send at half of the top rate, and time requests from their 200 until their spans can be queried.

python -m bench.lag [--conversations N]
"""

import argparse
import statistics
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from bench.ingest import (
    SENDERS,
    WARM_UP_CONVERSATIONS,
    Load,
    await_events,
    ingest,
    make_load,
    scratch_folder,
    servers_of,
)
from bench.measures import cpu_seconds, machine, table
from tests.support.client import Project
from tests.support.processes import wait_for
from tests.support.services import Postgres
from tests.support.stack import Stack

# Asking after every request, ten times a second, would take a quarter of the embedded server's one core.
_POLL_SECONDS, _ONE_IN = 0.2, 3


def witnesses(load: Load) -> list[tuple[int, str | None]]:
    """For each request, its number of spans and a trace that no other has. A request is indexed all at once."""
    requests = [ExportTraceServiceRequest.FromString(body).resource_spans[0].scope_spans[0] for body in load.bodies]
    traces = [{span.trace_id for span in request.spans} for request in requests]
    own = (ids.difference(*traces[max(at - 8, 0) : at], *traces[at + 1 : at + 8]) for at, ids in enumerate(traces))
    return [(len(request.spans), min(ids).hex() if ids else None) for request, ids in zip(requests, own, strict=True)]


def lags(project: Project, load: Load, spans_a_second: float) -> list[float]:
    plan, expected = witnesses(load), project.stats()["events"] + load.spans

    def await_trace(trace_id: str, answered_at: float) -> float:
        wait_for(lambda: project.conversations(trace_id=trace_id), "a span", seconds=300, pause=_POLL_SECONDS)
        return time.monotonic() - answered_at

    def send(body: bytes, trace_id: str | None) -> Future[float] | None:
        if (status := project.export(body).status) != 200:
            raise SystemExit(f"A request was answered with {status}.")
        return watcher.submit(await_trace, trace_id, time.monotonic()) if trace_id else None

    # One watcher, since batches are indexed in order. Time that it spends on an earlier one counts against the next.
    with ThreadPoolExecutor(1) as watcher, ThreadPoolExecutor(SENDERS) as senders:
        due, sent = time.monotonic(), []
        for number, (body, (spans, trace_id)) in enumerate(zip(load.bodies, plan, strict=True)):
            time.sleep(max(due - time.monotonic(), 0))
            sent.append(senders.submit(send, body, None if number % _ONE_IN else trace_id))
            due += spans / spans_a_second
        seconds = [watched.result() for answer in sent if (watched := answer.result())]
    await_events(project, expected)
    return seconds


def measure(postgres: Postgres | None, loads: list[Load]) -> list[object]:
    warm_up, at_the_top, paced = loads
    with scratch_folder() as home, Stack(home, postgres) as stack:
        project = stack.start().project()
        ingest(stack, project, warm_up)
        rate = ingest(stack, project, at_the_top).spans_a_second / 2
        spent = cpu_seconds(*servers_of(stack))
        seconds = lags(project, paced, rate)
        efficiency = paced.spans / (cpu_seconds(*servers_of(stack)) - spent)
    name = "Celery" if postgres else "Embedded"
    waits = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1], max(seconds)
    return [name, round(rate), len(seconds), *(f"{wait:.2f}" for wait in waits), round(efficiency)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--conversations", type=int, default=2000)
    count = parser.parse_args().conversations
    loads = [make_load(size, seed) for seed, size in enumerate((WARM_UP_CONVERSATIONS, count, count))]
    with closing(Postgres()) as postgres:
        rows = [measure(postgres, loads), measure(None, loads)]
    heading = ["", "spans a second", "requests", "median s", "95th percentile", "slowest", "spans per CPU-second"]
    print(f"{machine()}\n\n{table([heading, *rows])}")


if __name__ == "__main__":
    main()
