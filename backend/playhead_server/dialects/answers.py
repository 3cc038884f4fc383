"""What a model call answered, without the cost of reading the history that it was sent."""

from bisect import bisect_left
from collections.abc import Sequence

from opentelemetry.proto.common.v1.common_pb2 import KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from playhead_server.dialects.interpret import read_content
from playhead_server.dialects.types import Message
from playhead_server.dialects.view import SpanView
from playhead_server.otlp.spans import RawLog
from playhead_server.otlp.values import Attributes, Origin

_FLATTENED_PROMPTS = ("llm.input_messages.", "gen_ai.prompt.")
_WHOLE_PROMPTS = frozenset(
    {
        *("gen_ai.input.messages", "gen_ai.prompt", "input.value", "playhead.input", "ai.prompt.messages"),
        *("langfuse.observation.input", "mlflow.spanInputs", "gcp.vertex.agent.llm_request", "request_data"),
    }
)


def read_answer(body: bytes, origin: Origin, logs: Sequence[RawLog]) -> list[Message]:
    span = Span.FromString(body)
    lean = SpanView(span, Attributes(_without_prompt(span.attributes)), origin, logs)
    # A sender that shuffles its attributes defeats the short cut.
    return read_content(lean).output_messages or read_content(SpanView.parse(body, origin, logs)).output_messages or []


def _without_prompt(pairs: Sequence[KeyValue]) -> list[KeyValue]:
    kept, at = [], 0
    while at < len(pairs):
        pair = pairs[at]
        if pair.key.startswith(_FLATTENED_PROMPTS):
            # Thousands of these stand together, so only their end is looked for.
            at = bisect_left(pairs, True, at + 1, key=lambda later: not later.key.startswith(_FLATTENED_PROMPTS))
            continue
        if pair.key not in _WHOLE_PROMPTS:
            kept.append(pair)
        at += 1
    return kept
