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
_FIRST_MESSAGES = tuple(prefix + "0." for prefix in _FLATTENED_PROMPTS)
_LONG_RUN = 100
_WHOLE_PROMPTS = frozenset(
    {
        *("gen_ai.input.messages", "gen_ai.prompt", "input.value", "playhead.input", "ai.prompt.messages"),
        *("langfuse.observation.input", "mlflow.spanInputs", "gcp.vertex.agent.llm_request", "request_data"),
    }
)


def read_answer(body: bytes, origin: Origin, logs: Sequence[RawLog]) -> list[Message]:
    span = Span.FromString(body)
    pairs = [pair for pair in _without_flattened_prompt(span.attributes) if pair.key not in _WHOLE_PROMPTS]
    return read_content(SpanView(span, Attributes(pairs), origin, logs)).output_messages or []


def _without_flattened_prompt(pairs: Sequence[KeyValue]) -> list[KeyValue]:
    """Thousands of attributes stand together there, so only their two ends are looked for."""
    start = next((at for at, pair in enumerate(pairs) if _is_flattened(pair)), len(pairs))
    end = bisect_left(pairs, True, start, key=lambda pair: not _is_flattened(pair))
    is_in_order = end - start > _LONG_RUN and all(
        pair.key.startswith(_FIRST_MESSAGES) for pair in pairs[start : start + 2]
    )
    return [pair for pair in ([*pairs[:start], *pairs[end:]] if is_in_order else pairs) if not _is_flattened(pair)]


def _is_flattened(pair: KeyValue) -> bool:
    return pair.key.startswith(_FLATTENED_PROMPTS)
