"""The span of a step while no processor but Playhead's would see it, which is how most applications run."""

import time
from typing import Any

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import Span, SpanLimits
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext

from playhead import _wire

SCOPE = InstrumentationScope(_wire.SCOPE_NAME, _wire.SCOPE_VERSION)


class LazySpan(Span):
    """Starting and ending one of OpenTelemetry's spans costs as much as all the rest of a step.

    Most steps need only the ids. So the span's state is made when something first asks for it, as code inside the step
    does that adds an attribute to the current span. From then on it is a span like any other.
    """

    is_untouched = True
    _ended_at: int | None = None

    def __init__(
        self, name: str, ids: SpanContext, parent: SpanContext | None, resource: Resource, limits: SpanLimits
    ) -> None:
        self._ids, self._given, self._started_at = ids, (name, parent, resource, limits), time.time_ns()

    def get_span_context(self) -> SpanContext:
        return self._ids

    def end(self, end_time: int | None = None) -> None:
        if self.is_untouched and end_time is None and self._ended_at is None:
            self._ended_at = time.time_ns()
        else:
            super().end(end_time)

    def __getattr__(self, attribute: str) -> Any:
        if self.is_untouched and not attribute.startswith("__"):
            self._make_state()
        return object.__getattribute__(self, attribute)

    def _make_state(self) -> None:
        name, parent, resource, limits = self._given
        whole = _WholeSpan(name, self._ids, parent, resource=resource, limits=limits, instrumentation_scope=SCOPE)
        whole.start(self._started_at)
        if self._ended_at is not None:
            whole.end(self._ended_at)
        # Two threads may be here at once, and the later must not undo what the earlier has recorded since.
        for attribute, value in vars(whole).items():
            vars(self).setdefault(attribute, value)
        self.is_untouched = False


class _WholeSpan(Span):
    """`Span` itself refuses to be made outside a tracer."""
