"""Time a quiet tenant's turns, from sending until they can be queried, while another tenant floods.

python -m bench.fairness [--embedded] [--flood NAME] [--seconds N]
"""

import argparse
import itertools
import os
import statistics
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from opentelemetry.proto.trace.v1.trace_pb2 import Span

from bench import workload
from bench.ingest import running
from tests.support.client import Project

TARGET_SECONDS = 5
PROBE_EVERY_SECONDS = 0.5
_POLL_SECONDS = 0.1
_GIVE_UP_SECONDS = 120
# It stands for the part of each id that is made new for every request, so that no span is ever a repeat.
_MARK = bytes.fromhex("fa17f100d0")
_ENORMOUS_SPANS = 50_000


@dataclass(frozen=True)
class Flood:
    senders: int
    spans_a_request: int
    is_one_trace: bool = False


FLOODS = {
    "none": Flood(senders=0, spans_a_request=1),
    "large-batches": Flood(senders=4, spans_a_request=3000),
    "many-senders": Flood(senders=64, spans_a_request=256),
    "one-trace": Flood(senders=2, spans_a_request=2048, is_one_trace=True),
}


def template(flood: Flood) -> bytes:
    now = time.time_ns()
    if flood.is_one_trace:
        call = {"openinference.span.kind": "LLM", "llm.model_name": "gpt-4o", "llm.token_count.prompt": 100}
        spans = [
            Span(
                trace_id=b"\1" * 16,
                span_id=_MARK + number.to_bytes(3),
                parent_span_id=b"\1" * 8,
                name="ChatCompletion",
                start_time_unix_nano=now + number,
                end_time_unix_nano=now + number + workload.MS,
                attributes=workload.attributes(call),
            )
            for number in range(flood.spans_a_request)
        ]
    else:
        talks = workload.conversations(flood.spans_a_request, seed=1, start_ns=now, spread_s=1)
        spans = list(itertools.islice((span for talk in talks for span in talk.spans), flood.spans_a_request))
        for span in spans:
            span.trace_id = _MARK + span.trace_id[len(_MARK) :]
            for attribute in span.attributes:
                if attribute.key == "session.id":
                    attribute.value.string_value += _MARK.hex()
    return workload.request(spans).SerializeToString()


def renewed(body: bytes) -> bytes:
    mark = os.urandom(len(_MARK))
    return body.replace(_MARK, mark).replace(_MARK.hex().encode(), mark.hex().encode())


@contextmanager
def flooding(project: Project, flood: Flood) -> Iterator[Counter[int]]:
    """Each sender posts again as soon as it is answered, or when it is told to. Counts the answers by status."""
    body, statuses, stop = template(flood), Counter[int](), threading.Event()
    if flood.is_one_trace:
        grow_enormous(project, flood)

    def send() -> None:
        while not stop.is_set():
            try:
                answer = project.export(renewed(body))
            except ConnectionError:  # refused before its body was read
                statuses[503] += 1
                stop.wait(1)
            else:
                statuses[answer.status] += 1
                stop.wait(int(answer.headers.get("Retry-After", 0)))

    with ThreadPoolExecutor(flood.senders or 1) as threads:
        senders = [threads.submit(send) for _ in range(flood.senders)]
        try:
            yield statuses
        finally:
            stop.set()
    for sender in senders:
        sender.result()


def grow_enormous(project: Project, flood: Flood) -> None:
    body = template(flood)
    for _ in range(-(-_ENORMOUS_SPANS // flood.spans_a_request)):
        project.export(renewed(body))
    while project.stats()["pending"]:
        time.sleep(1)


def time_quiet_turns(project: Project, count: int, first: int) -> tuple[list[float], list[float]]:
    """Seconds until each of `count` conversations is acknowledged, and until the API lists it with all its steps.

    They are sent on a schedule, and timed from it: waiting for each would sample a long stall only once.
    """
    # Minutes apart, so that the list has them in this order.
    numbers, start_ns = range(first, first + count), time.time_ns() - 86_400 * 10**9
    talks = [next(workload.conversations(1, 1000 + number, start_ns + number * 180 * 10**9)) for number in numbers]
    bodies = [workload.request(talk.spans).SerializeToString() for talk in talks]
    began = time.monotonic()
    due = [began + number * PROBE_EVERY_SECONDS for number in range(count)]

    def send(number: int) -> float:
        time.sleep(max(0, due[number] - time.monotonic()))
        if (status := project.export(bodies[number]).status) != 200:
            raise SystemExit(f"The quiet tenant was refused with {status}.")
        return time.monotonic() - due[number]

    listed: dict[int, float] = {}
    with ThreadPoolExecutor(count) as threads:
        acknowledged = threads.map(send, range(count))
        while missing := [number for number in range(count) if number not in listed]:
            if time.monotonic() - due[missing[0]] > _GIVE_UP_SECONDS:
                list(acknowledged)
                raise SystemExit(f"A quiet conversation was not there after {_GIVE_UP_SECONDS} s.")
            time.sleep(_POLL_SECONDS)
            newest = 2 + sum(at < time.monotonic() for at in due[missing[0] :])
            found = project.get(f"/projects/{project.id}/conversations", limit=newest)["results"]
            steps, now = {row["external_id"]: row["event_count"] for row in found}, time.monotonic()
            listed |= {n: now - due[n] for n in missing if steps.get(talks[n].id) == len(talks[n].spans)}
        return list(acknowledged), list(listed.values())


def measure(flood: Flood, embedded: bool, seconds: int) -> dict[str, Any]:
    # The default settings, so that sealing and the other jobs compete too.
    with running(embedded, settings={}) as stack:
        loud, quiet = stack.project(), stack.project()
        time_quiet_turns(quiet, 1, first=0)
        with flooding(loud, flood) as statuses:
            time.sleep(5)
            before = backlog_of(loud)
            acknowledged, listed = time_quiet_turns(quiet, round(seconds / PROBE_EVERY_SECONDS), first=1)
            after = backlog_of(loud)
        return {
            "median s": round(statistics.median(listed), 2),
            "worst s": round(max(listed), 2),
            "worst s to be acknowledged": round(max(acknowledged), 2),
            "flood's backlog in spans, before and after": (before, after),
            "flood's spans indexed": loud.stats()["events"],
            "flood's answers": dict(statuses),
            "load average": round(os.getloadavg()[0], 1),
        }


def backlog_of(project: Project) -> int:
    return int(project.get(f"/projects/{project.id}/ingest")["backlog"]["spans"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--embedded", action="store_true", help="SQLite, instead of PostgreSQL with Celery")
    parser.add_argument("--flood", choices=FLOODS, action="append", help="all of them, unless given")
    parser.add_argument("--seconds", type=int, default=30)
    arguments = parser.parse_args()
    worst = 0.0
    for name in arguments.flood or FLOODS:
        results = measure(FLOODS[name], arguments.embedded, arguments.seconds)
        print(f"{name}: {results}", flush=True)
        worst = max(worst, results["worst s"])
    if worst > TARGET_SECONDS:
        raise SystemExit(f"The quiet tenant waited for more than {TARGET_SECONDS} s.")


if __name__ == "__main__":
    main()
