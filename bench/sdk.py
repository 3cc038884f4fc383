"""Time what the SDK adds to a traced call that takes and returns 1 KB, and how soon the CLI prints its help.

python -m bench.sdk [--calls N]
"""

import argparse
import asyncio
import functools
import gzip
import itertools
import json
import multiprocessing
import random
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import pydantic
from opentelemetry import trace
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.trace import TracerProvider

import playhead

PAYLOAD_BYTES = 1024
HELP_COMMANDS = ("--help", "serve --help", "admin --help")
_HELP_RUNS = 11
_WORDS = "refund order parcel arrived damaged invoice please customer card delayed return label warehouse".split()  # noqa: SIM905


def text_payload(chance: random.Random) -> str:
    return " ".join(chance.choices(_WORDS, k=PAYLOAD_BYTES))[:PAYLOAD_BYTES]


def dict_payload(chance: random.Random) -> dict[str, Any]:
    """An order as an API returns it: 42 values of every JSON type, in 9 containers."""
    lines = [
        {
            "sku": f"SKU-{chance.randrange(10**6):06}",
            "title": " ".join(chance.choices(_WORDS, k=4)),
            "quantity": chance.randrange(1, 9),
            "price": round(chance.uniform(1, 500), 2),
            "in_stock": chance.random() < 0.8,
            "discount": None,
        }
        for _ in range(5)
    ]
    order = {
        "id": chance.randrange(10**9),
        "status": "shipped",
        "total": round(chance.uniform(1, 2000), 2),
        "customer": {"id": f"customer-{chance.randrange(10**5)}", "email": "kim@example.com", "is_member": True},
        "tags": chance.choices(_WORDS, k=5),
        "lines": lines,
        "note": "",
    }
    return order | {"note": text_payload(chance)[: PAYLOAD_BYTES - len(json.dumps(order, separators=(",", ":")))]}


@dataclass
class Order:
    id: int
    status: str
    total: float
    customer: dict[str, Any]
    tags: list[str]
    lines: list[dict[str, Any]]
    note: str


class Line(pydantic.BaseModel):
    sku: str
    title: str
    quantity: int
    price: float
    in_stock: bool
    discount: float | None


class OrderModel(pydantic.BaseModel):
    id: int
    status: str
    total: float
    customer: dict[str, Any]
    tags: list[str]
    lines: list[dict[str, Any]]
    note: str


class NestedOrderModel(OrderModel):
    lines: list[Line]  # type: ignore[assignment]


def record_payload(record: Callable[..., object], chance: random.Random) -> object:
    return record(**dict_payload(chance))


def echo(payload: object) -> object:
    return payload


async def echo_later(payload: object) -> object:
    return payload


def time_calls(function: Callable[[object], object], payloads: list[Any]) -> list[int]:
    times = []
    for payload in payloads:
        started = time.perf_counter_ns()
        function(payload)
        times.append(time.perf_counter_ns() - started)
    return times


def time_async_calls(function: Callable[[object], Awaitable[object]], payloads: list[Any]) -> list[int]:
    async def calls() -> list[int]:
        times = []
        for payload in payloads:
            started = time.perf_counter_ns()
            await function(payload)
            times.append(time.perf_counter_ns() - started)
        return times

    return asyncio.run(calls())


def cost_of(function: Any, payloads: list[Any]) -> tuple[float, float]:
    """Microseconds a call: the median that the caller waits, and the process's CPU until all is acknowledged."""
    timer: Any = time_async_calls if asyncio.iscoroutinefunction(function) else time_calls
    cpu_before = time.process_time_ns()
    with playhead.conversation("ticket-81", user_id="customer-7"):
        times = timer(function, payloads)
    if not playhead.force_flush(120):
        raise SystemExit("The SDK lost spans, or could not send them in time.")
    return statistics.median(times) / 1000, (time.process_time_ns() - cpu_before) / len(payloads) / 1000


def cases() -> Iterator[tuple[str, Callable[[random.Random], object], Any, Any]]:
    """A name, the maker of payloads, a decorator and the function to trace."""
    makers = {"text": text_payload, "dict": dict_payload}
    decorators: list[Any] = [playhead.trace_tool, playhead.trace_agent]
    functions = {"sync": echo, "async": echo_later}
    for sort, decorator, manner in itertools.product(makers, decorators, functions):
        yield f"{decorator.__name__}, {manner}, {sort}", makers[sort], decorator, functions[manner]
    for sort, record in {
        "dataclass": Order,
        "Pydantic model": OrderModel,
        "six nested models": NestedOrderModel,
    }.items():
        yield f"trace_tool, sync, {sort}", functools.partial(record_payload, record), playhead.trace_tool, echo
    # From here on, each step is also a whole span for the application's own processors.
    trace.set_tracer_provider(TracerProvider())
    yield "trace_tool, sync, dict, own provider", dict_payload, playhead.trace_tool, echo


def measure_calls(calls: int) -> dict[str, dict[str, float]]:
    chance, figures, spans = random.Random(1), {}, 0
    with counting_receiver() as (url, count_spans):
        playhead.configure(service_name="bench", url=url, api_key="bench")
        for name, make, decorator, function in cases():
            payloads, traced = [make(chance) for _ in range(calls)], decorator(function)
            warm_up = payloads[:200]
            cost_of(traced, warm_up)
            (waited, cpu), (bare_waited, bare_cpu) = cost_of(traced, payloads), cost_of(function, payloads)
            spans += len(warm_up) + calls
            figures[name] = {"added_us": round(waited - bare_waited, 1), "process_cpu_us": round(cpu - bare_cpu, 1)}
        if (arrived := count_spans()) != spans:
            raise SystemExit(f"{arrived:,} of {spans:,} spans arrived with both of their payloads.")
    return figures


def measure_help() -> dict[str, int]:
    """The median milliseconds from starting the command until it has exited."""

    def once(arguments: str) -> float:
        started = time.perf_counter()
        subprocess.run(
            [Path(sys.executable).with_name("playhead"), *arguments.split()], check=True, capture_output=True
        )
        return time.perf_counter() - started

    return {
        f"playhead {arguments}": round(statistics.median(once(arguments) for _ in range(_HELP_RUNS)) * 1000)
        for arguments in HELP_COMMANDS
    }


@contextmanager
def counting_receiver() -> Iterator[tuple[str, Callable[[], int]]]:
    """An OTLP receiver in another process: its URL, and a function that counts the whole spans that it got."""
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe()
    process = spawning.Process(target=_receive, args=(theirs,), daemon=True)
    process.start()

    def count_spans() -> int:
        ours.send("count")
        return int(ours.recv())

    try:
        yield f"http://127.0.0.1:{ours.recv()}", count_spans
    finally:
        process.terminate()
        process.join()


def _receive(parent: Connection) -> None:
    bodies: list[bytes] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            # Read later, so that this process competes little with the one that is timed.
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response_only(200)
            self.end_headers()

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    parent.send(server.server_port)
    parent.recv()
    parent.send(len({span_id for body in bodies for span_id in _whole_spans(body)}))


def _whole_spans(body: bytes) -> Iterator[bytes]:
    for group in ExportTraceServiceRequest.FromString(gzip.decompress(body)).resource_spans:
        for span in itertools.chain.from_iterable(scope.spans for scope in group.scope_spans):
            if sum(len(pair.value.string_value) >= PAYLOAD_BYTES for pair in span.attributes) == 2:
                yield span.span_id


def measure(calls: int = 5000) -> dict[str, Any]:
    return {"calls": measure_calls(calls), "help_ms": measure_help()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--calls", type=int, default=5000, help="for each case")
    figures = measure(parser.parse_args().calls)
    print(f"{'':38}{'µs added to a call':>20}{'µs of CPU, with export':>26}")
    for case, cost in figures["calls"].items():
        print(f"{case:38}{cost['added_us']:20.0f}{cost['process_cpu_us']:26.0f}")
    print()
    for command, milliseconds in figures["help_ms"].items():
        print(f"{command:38}{milliseconds:17} ms")


if __name__ == "__main__":
    main()
