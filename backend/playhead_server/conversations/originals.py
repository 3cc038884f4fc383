"""The spans behind steps, as the dialects see them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from uuid import UUID

from opentelemetry.proto.trace.v1.trace_pb2 import ResourceSpans, ScopeSpans, Span

from playhead_server.conversations import ids
from playhead_server.conversations.models import Trace
from playhead_server.conversations.timeline import Step
from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.dialects.answers import read_answer
from playhead_server.dialects.history import HistoryReader
from playhead_server.dialects.types import Content, Message
from playhead_server.dialects.view import SpanView
from playhead_server.otlp.spans import RawLog, RawSpan
from playhead_server.otlp.values import Origin
from playhead_server.storage.reading import SpanReader, read_traces

_NO_ORIGIN = ResourceSpans(scope_spans=[ScopeSpans()]).SerializeToString()


class Originals:
    """Can read any step in the turns of `steps`. Going through them in order opens each blob about once.

    A step whose payload is gone reads as a span with nothing but its name.
    """

    def __init__(self, keyring: Keyring, steps: Iterable[Step]) -> None:
        self._keyring = keyring
        self._trace_ids = {step.trace.key: bytes(step.trace.otlp_id) for step in steps}
        self._reader = SpanReader(keyring, self._trace_ids)
        self._losses: dict[UUID, tuple[str, set[bytes]]] = {}
        self._origin = cache(Origin.parse)
        self._history = HistoryReader()

    def raw(self, step: Step) -> tuple[RawSpan, list[RawLog]]:
        trace_id, span_id = bytes(step.trace.otlp_id), ids.span_bytes(step.event.span_id)
        if self.loss(step) is None:
            try:
                return self._reader.read(trace_id, span_id)
            except Unreadable:
                # Asked only now, so that whole recordings pay nothing, and payloads that have just gone are noticed.
                self._losses = _losses(self._keyring, self._trace_ids)
                if self.loss(step) is None:
                    raise
        bare = Span(trace_id=trace_id, span_id=span_id, name=step.event.name)
        return RawSpan(trace_id, span_id, _NO_ORIGIN, bare.SerializeToString()), []

    def loss(self, step: Step) -> str | None:
        """Why the payload of a step that has been read is gone."""
        why, later_spans = self._losses.get(step.trace.key, (None, ()))
        return None if why is None or ids.span_bytes(step.event.span_id) in later_spans else why

    def view(self, step: Step) -> SpanView:
        span, logs = self.raw(step)
        return SpanView.parse(span.body, self._origin(span.origin), logs)

    def content(self, view: SpanView) -> Content:
        """Quickest when model calls are read in order."""
        return self._history.read(view)

    def answer(self, step: Step) -> list[Message]:
        span, logs = self.raw(step)
        return read_answer(span.body, self._origin(span.origin), logs)


def _losses(keyring: Keyring, trace_ids: Mapping[UUID, bytes]) -> dict[UUID, tuple[str, set[bytes]]]:
    """The traces that lost their payloads: why, and the ids of the spans that have come since."""
    lost = dict(Trace.objects.filter(key__in=trace_ids, payload_loss__isnull=False).values_list("key", "payload_loss"))
    later = defaultdict(set)
    for record in read_traces(keyring, {key: trace_ids[key] for key in lost}):
        if isinstance(record, RawSpan):
            later[record.trace_id].add(record.span_id)
    return {key: (str(why), later[trace_ids[key]]) for key, why in lost.items()}
