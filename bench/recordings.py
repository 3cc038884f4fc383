"""The conversations that the replay is timed on, each with words by which its steps can be told on screen."""

import random
import re
from dataclasses import dataclass

from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

from bench import workload
from bench.workload import MS, attributes, prose
from tests.support.client import Project

STEPS_A_TURN = 50


@dataclass(frozen=True)
class Recording:
    path: str
    # In replay order.
    spans: list[Span]

    def words(self, number: int, attribute: str = "output.value") -> str:
        """Some of a step's payload that reads the same as JSON and as prose."""
        span = self.spans[number - 1]
        values = {pair.key: pair.value.string_value for pair in span.attributes}
        payload = values.get(attribute) or values["retrieval.documents.0.document.content"]
        return str(re.findall(r"[a-z]+(?: [a-z]+){4}", payload)[0])


def many_small_steps(count: int, seed: int, start_ns: int) -> list[Span]:
    """Turns of model calls and tools, some of them parallel and a few failed."""
    rng = random.Random(seed)
    spans: list[Span] = []
    clock = start_ns
    for number in range(count):
        values = {"session.id": f"small-{seed}", "input.value": prose(rng, 8), "output.value": prose(rng, 12)}
        span = Span(span_id=rng.randbytes(8), start_time_unix_nano=clock)
        if number % STEPS_A_TURN == 0:
            root, span.trace_id, span.name = span, rng.randbytes(16), "support_agent"
            span.start_time_unix_nano = clock = clock + 5000 * MS
            kind = {"openinference.span.kind": "AGENT"}
        else:
            span.trace_id, span.parent_span_id = root.trace_id, root.span_id
            span.name = "ChatCompletion" if number % 3 == 1 else rng.choice(workload.TOOLS)
            kind = {"openinference.span.kind": "LLM" if number % 3 == 1 else "TOOL"}
            if rng.random() < 0.003:
                span.status.code = Status.STATUS_CODE_ERROR
        span.attributes.extend(attributes(values | kind))
        span.end_time_unix_nano = clock + rng.randint(5, 400) * MS
        root.end_time_unix_nano = max(root.end_time_unix_nano, span.end_time_unix_nano)
        clock = clock + MS if span is root or number % 3 == 2 else root.end_time_unix_nano
        spans.append(span)
    return spans


def record(project: Project, spans: list[Span]) -> Recording:
    for body in workload.bodies(spans):
        if (status := project.export(body).status) != 200:
            raise SystemExit(f"The server answered {status} to the workload.")
    project.settle()
    [conversation] = project.conversations(trace_id=spans[0].trace_id.hex())
    path = f"/projects/{project.id}/conversations/{conversation['id']}"
    return Recording(path, sorted(spans, key=lambda span: span.start_time_unix_nano))
