"""A global tracer provider for an application that has none yet, which steps aside when it sets its own."""

import os
import random
from collections.abc import Callable
from typing import Any

from opentelemetry import trace
from opentelemetry.sdk.trace import SpanLimits, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.id_generator import IdGenerator
from opentelemetry.sdk.trace.sampling import ALWAYS_ON
from opentelemetry.util._once import Once

from playhead._export.lazy_span import LazySpan

NO_LIMITS = SpanLimits(
    max_attributes=SpanLimits.UNSET,
    max_events=SpanLimits.UNSET,
    max_links=SpanLimits.UNSET,
    max_span_attributes=SpanLimits.UNSET,
    max_event_attributes=SpanLimits.UNSET,
    max_link_attributes=SpanLimits.UNSET,
    max_attribute_length=SpanLimits.UNSET,
    max_span_attribute_length=SpanLimits.UNSET,
)
# Newer versions of OpenTelemetry say so of a trace whose id is random.
_RANDOM_ID = getattr(trace.TraceFlags, "RANDOM_TRACE_ID", 0)
_OF_A_NEW_TRACE = trace.TraceFlags(trace.TraceFlags.SAMPLED | _RANDOM_ID)


class StandInProvider(TracerProvider):
    successor: trace.TracerProvider | None = None
    processor_count = 0

    def __init__(self) -> None:
        super().__init__(sampler=ALWAYS_ON, span_limits=NO_LIMITS, id_generator=_PrivateIds())

    def add_span_processor(self, span_processor: SpanProcessor) -> None:
        self.processor_count += 1
        super().add_span_processor(span_processor)

    def start_lazy_span(self, name: str, parent: trace.SpanContext) -> LazySpan:
        """With the ids that one of its tracers would give. No processor hears of it."""
        span_id = self.id_generator.generate_span_id()
        if not parent.is_valid:
            ids = trace.SpanContext(self.id_generator.generate_trace_id(), span_id, False, _OF_A_NEW_TRACE)
            return LazySpan(name, ids, None, self.resource, NO_LIMITS)
        flags = trace.TraceFlags(trace.TraceFlags.SAMPLED | parent.trace_flags & _RANDOM_ID)
        ids = trace.SpanContext(parent.trace_id, span_id, False, flags, parent.trace_state)
        return LazySpan(name, ids, parent, self.resource, NO_LIMITS)

    def install(self, on_replaced: Callable[[trace.TracerProvider], None]) -> None:
        """Become the global provider, so that other libraries' spans are recorded.

        `set_tracer_provider` works only once. Using it would silently disable a provider that the application
        sets later, and OpenTelemetry has no public way to leave that chance open.
        """

        def step_aside() -> None:
            successor = trace.get_tracer_provider()
            if successor is not self:
                self.successor = successor
                on_replaced(successor)

        if hasattr(trace, "_TRACER_PROVIDER") and hasattr(trace, "_TRACER_PROVIDER_SET_ONCE"):
            trace._TRACER_PROVIDER_SET_ONCE = _ObservedOnce(step_aside)
            trace._TRACER_PROVIDER = self
        else:
            trace.set_tracer_provider(self)

    def get_tracer(self, *args: Any, **kwargs: Any) -> trace.Tracer:
        own = self.get_own_tracer(*args, **kwargs)
        return _FollowingTracer(self, own, lambda successor: successor.get_tracer(*args, **kwargs))

    def get_own_tracer(self, *args: Any, **kwargs: Any) -> trace.Tracer:
        return super().get_tracer(*args, **kwargs)


class _FollowingTracer(trace.Tracer):
    """Libraries keep the tracer that they got at import. Its spans must reach the application's later provider."""

    def __init__(
        self, stand_in: StandInProvider, own: trace.Tracer, get: Callable[[trace.TracerProvider], trace.Tracer]
    ) -> None:
        self._stand_in = stand_in
        self._own = own
        self._get = get
        self._followed: trace.Tracer | None = None

    def _current(self) -> trace.Tracer:
        if self._followed is None and self._stand_in.successor is not None:
            self._followed = self._get(self._stand_in.successor)
        return self._followed or self._own

    def start_span(self, *args: Any, **kwargs: Any) -> trace.Span:
        return self._current().start_span(*args, **kwargs)

    def start_as_current_span(self, *args: Any, **kwargs: Any) -> Any:
        return self._current().start_as_current_span(*args, **kwargs)


class _ObservedOnce(Once):
    def __init__(self, afterwards: Callable[[], None]) -> None:
        super().__init__()
        self._afterwards = afterwards

    def do_once(self, func: Callable[[], None]) -> bool:
        done = super().do_once(func)
        if done:
            self._afterwards()
        return done


class _PrivateIds(IdGenerator):
    """OpenTelemetry shares `random` with the application. After `random.seed(0)`, every run would look resent."""

    def __init__(self) -> None:
        self._random = random.Random()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._random.seed)

    def generate_span_id(self) -> int:
        return self._random.getrandbits(64) or 1

    def generate_trace_id(self) -> int:
        return self._random.getrandbits(128) or 1

    def is_trace_id_random(self) -> bool:
        return True
