"""Pick up the spans of other libraries from a tracer provider."""

import os
import weakref
from typing import NamedTuple

from opentelemetry import context
from opentelemetry.context import Context
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor

from playhead import _scope, _wire
from playhead._export.ended import EndedSpan
from playhead._export.sender import Sender
from playhead._problems import never_raises


class _Origin(NamedTuple):
    identity: dict[str, str]
    pid: int
    while_sending: bool
    # Removes the entry of a span that is never ended.
    watch: "weakref.ref[Span]"


class ThirdPartySpans(SpanProcessor):
    """Identity is added to Playhead's copy only: the provider's limits and other exporters never meet it."""

    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._open: dict[tuple[int, int], _Origin] = {}

    @never_raises
    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        if _is_step(span):
            return
        current, key = context.get_current(), _key(span)
        identity = _scope.identity_in(parent_context or current) or _scope.identity_in(current)
        watch = weakref.ref(span, lambda _: self._open.pop(key, None))
        self._open[key] = _Origin(identity, os.getpid(), _scope.SENDING in current, watch)

    def on_end(self, span: ReadableSpan) -> None:
        try:
            if _is_step(span):
                return
            origin = self._open.pop(_key(span), None)
            if origin and (origin.while_sending or origin.pid != os.getpid()):
                return
            ended = EndedSpan.of(span)
            if origin:
                ended.attributes.update(origin.identity)
            self._sender.submit(ended)
        except Exception as error:
            self._sender.drop(1, f"reading it raised {type(error).__name__}")

    def force_flush(self, timeout_millis: int = 30_000) -> bool:
        return self._sender.wait(timeout_millis / 1000)

    def shutdown(self) -> None:
        self._sender.drain()


def _is_step(span: ReadableSpan) -> bool:
    """Playhead's own steps are sent by the recorder, with their payloads."""
    scope = span.instrumentation_scope
    return scope is not None and scope.name == _wire.SCOPE_NAME and scope.version == _wire.SCOPE_VERSION


def _key(span: ReadableSpan) -> tuple[int, int]:
    return span.context.trace_id, span.context.span_id
