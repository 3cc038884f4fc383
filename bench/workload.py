"""The reference workload: seeded support-agent traffic as OTLP, in OpenInference attributes.

As in real traffic, every model call resends the whole history, and a root span is exported after its children.
"""

import itertools
import json
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status

MS = 1_000_000
TOOLS = ["lookup_account", "get_order", "refund_order", "search_tickets", "send_email"]
MODELS = ["gpt-4o-mini", "gpt-4o", "claude-sonnet-4-5"]
INDEXES = ["kb-us", "kb-eu", "kb-ap"]


def _vocabulary(size: int = 30_000) -> tuple[list[str], list[float]]:
    """Made-up words with Zipf frequencies, so that fresh text compresses about as prose does."""
    rng = random.Random(0)
    syllables = [c + v for c in "bcdfghlmnprstvw" for v in "aeiou"] + list("nrst")
    words = ["".join(rng.choices(syllables, k=1 + min(3, rank.bit_length() // 4))) for rank in range(size)]
    return words, list(itertools.accumulate(1 / (rank + 2) ** 1.1 for rank in range(size)))


WORDS, WEIGHTS = _vocabulary()


def prose(rng: random.Random, words: int) -> str:
    return " ".join(rng.choices(WORDS, cum_weights=WEIGHTS, k=words)) + "."


SYSTEM_PROMPT = prose(random.Random(1), 350)


def any_value(value: Any) -> AnyValue:
    if isinstance(value, bool):
        return AnyValue(bool_value=value)
    if isinstance(value, int):
        return AnyValue(int_value=value)
    if isinstance(value, float):
        return AnyValue(double_value=value)
    return AnyValue(string_value=value)


def attributes(values: dict[str, Any]) -> list[KeyValue]:
    return [KeyValue(key=key, value=any_value(value)) for key, value in values.items()]


@dataclass
class Conversation:
    """One conversation under construction; `spans` is in export order."""

    id: str
    user: str
    clock: int
    rng: random.Random
    slow_index: str | None = None  # retrievals from this index take twelve times as long
    spans: list[Span] = field(default_factory=list)
    history: list[dict[str, Any]] = field(default_factory=list)

    def turn(self, tool_calls: int, question: str | None = None) -> None:
        rng = self.rng
        self._trace, self._root, started = rng.randbytes(16), rng.randbytes(8), self.clock
        model, index = rng.choice(MODELS), rng.choice(INDEXES)
        question = question or prose(rng, rng.randint(8, 40))
        documents = [prose(rng, rng.randint(60, 140)) for _ in range(4)]
        found: dict[str, Any] = {"input.value": question, "db.namespace": index}
        for i, text in enumerate(documents):
            prefix = f"retrieval.documents.{i}.document"
            found |= {
                f"{prefix}.id": f"doc-{rng.randrange(10**5)}",
                f"{prefix}.content": text,
                f"{prefix}.score": round(0.9 - i * 0.07, 2),
            }
        self._step("search_kb", "RETRIEVER", 80 * (12 if index == self.slow_index else 1), found)
        self.history.append({"role": "user", "content": "\n\n".join([*documents, question])})
        for _ in range(tool_calls):
            tool, call_id = rng.choice(TOOLS), f"call_{rng.randbytes(8).hex()}"
            arguments = json.dumps({"id": rng.randrange(10**6), "reason": prose(rng, 6)})
            call = {"id": call_id, "type": "function", "function": {"name": tool, "arguments": arguments}}
            self._model_call(model, {"role": "assistant", "content": "", "tool_calls": [call]})
            result = json.dumps({"rows": [{"id": rng.randrange(10**6), "note": prose(rng, 18)} for _ in range(4)]})
            self._step(
                tool,
                "TOOL",
                150,
                {"tool.name": tool, "input.value": arguments, "output.value": result},
                failed=rng.random() < 0.03,
            )
            self.history.append({"role": "tool", "tool_call_id": call_id, "content": result})
        answer = prose(rng, rng.randint(30, 120))
        self._model_call(model, {"role": "assistant", "content": answer})
        self.spans.append(
            Span(
                trace_id=self._trace,
                span_id=self._root,
                name="support_agent",
                start_time_unix_nano=started,
                end_time_unix_nano=self.clock,
                attributes=attributes(
                    {
                        "openinference.span.kind": "AGENT",
                        "session.id": self.id,
                        "user.id": self.user,
                        "input.value": question,
                        "output.value": answer,
                    }
                ),
            )
        )
        self.clock += rng.randint(2_000, 20_000) * MS

    def _model_call(self, model: str, reply: dict[str, Any]) -> None:
        messages = [{"role": "system", "content": SYSTEM_PROMPT}, *self.history]
        request, response = json.dumps({"model": model, "messages": messages}), json.dumps(reply)
        values: dict[str, Any] = {
            "llm.model_name": model,
            "input.value": request,
            "input.mime_type": "application/json",
            "output.value": response,
            "output.mime_type": "application/json",
            "llm.token_count.prompt": len(request) // 4,
            "llm.token_count.completion": len(response) // 4,
        }
        for side, group in (("input", messages), ("output", [reply])):
            for i, message in enumerate(group):
                prefix = f"llm.{side}_messages.{i}.message"
                values |= {f"{prefix}.{k}": v for k, v in message.items() if k != "tool_calls"}
                for j, call in enumerate(message.get("tool_calls", [])):
                    values[f"{prefix}.tool_calls.{j}.tool_call.id"] = call["id"]
                    for part, text in call["function"].items():
                        values[f"{prefix}.tool_calls.{j}.tool_call.function.{part}"] = text
        self._step("ChatCompletion", "LLM", 900, values)
        self.history.append(reply)

    def _step(self, name: str, kind: str, median_ms: float, values: dict[str, Any], failed: bool = False) -> None:
        started = self.clock + MS
        self.clock = started + int(median_ms * self.rng.lognormvariate(0, 0.4) * MS)
        self.spans.append(
            Span(
                trace_id=self._trace,
                span_id=self.rng.randbytes(8),
                parent_span_id=self._root,
                name=name,
                start_time_unix_nano=started,
                end_time_unix_nano=self.clock,
                status=Status(code=Status.STATUS_CODE_ERROR, message="upstream timed out") if failed else None,
                attributes=attributes({"openinference.span.kind": kind, **values}),
            )
        )


def conversations(count: int, seed: int, start_ns: int, spread_s: float = 3600) -> Iterator[Conversation]:
    """Conversations of 1 to 5 turns, begun evenly over `spread_s`; kb-eu is slow from 50% to 60% of it."""
    for n in range(count):
        rng = random.Random(f"{seed}-{n}")
        talk = Conversation(
            f"conv-{seed}-{n}",
            f"user-{seed}-{n % max(1, count // 4)}",
            start_ns + int(n / count * spread_s * 1e9),
            rng,
            slow_index="kb-eu" if 0.5 <= n / count < 0.6 else None,
        )
        for _ in range(rng.randint(1, 5)):
            talk.turn(tool_calls=rng.randint(0, 3))
        yield talk


def long_run(steps: int, seed: int, start_ns: int) -> Conversation:
    """One turn of about `steps` steps whose context only grows, as a coding agent's does."""
    talk = Conversation(f"long-{seed}", f"user-long-{seed}", start_ns, random.Random(f"long-{seed}"))
    talk.turn(tool_calls=steps // 2)
    return talk


def interleave(talks: Iterable[Conversation], at_once: int = 50) -> Iterator[Span]:
    """Spans as one process serving `at_once` conversations at a time would export them."""
    source = iter(talks)
    while group := list(itertools.islice(source, at_once)):
        for row in itertools.zip_longest(*(talk.spans for talk in group)):
            yield from (span for span in row if span is not None)


def request(spans: Iterable[Span], service: str = "support-agent") -> ExportTraceServiceRequest:
    export = ExportTraceServiceRequest()
    resource = export.resource_spans.add()
    resource.resource.attributes.extend(attributes({"service.name": service}))
    resource.scope_spans.add().spans.extend(spans)
    return export


def bodies(spans: Iterable[Span], most_spans: int = 512, most_bytes: int = 3_500_000) -> Iterator[bytes]:
    """Request bodies within the exporters' default batch size and gRPC's default message size."""
    batch: list[Span] = []
    size = 0
    for span in spans:
        if batch and (len(batch) == most_spans or size + span.ByteSize() > most_bytes):
            yield request(batch).SerializeToString()
            batch, size = [], 0
        batch.append(span)
        size += span.ByteSize()
    if batch:
        yield request(batch).SerializeToString()
