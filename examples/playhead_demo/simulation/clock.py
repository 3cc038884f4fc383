"""A tracer provider whose spans take their times from a simulated clock, and their ids from a seed."""

import functools
import random
from typing import Any

from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.id_generator import IdGenerator
from opentelemetry.sdk.trace.sampling import ALWAYS_ON


class SimulatedClock:
    def __init__(self) -> None:
        self.now_ns = 0

    def sleep(self, seconds: float) -> None:
        self.now_ns += round(seconds * 1e9)

    def read(self) -> int:
        # No two readings are equal, so that steps keep their order.
        self.now_ns += 50_000
        return self.now_ns


class SeededIds(IdGenerator):
    def __init__(self) -> None:
        self._random = random.Random()

    def restart(self, seed: str) -> None:
        self._random.seed(seed)

    def generate_trace_id(self) -> int:
        return self._random.randrange(1, 2**128)

    def generate_span_id(self) -> int:
        return self._random.randrange(1, 2**64)


class SimulatedProvider(TracerProvider):
    def __init__(self, clock: SimulatedClock, ids: SeededIds) -> None:
        super().__init__(sampler=ALWAYS_ON, resource=Resource({}), id_generator=ids)
        self._clock = clock

    def get_tracer(self, *args: Any, **kwargs: Any) -> trace.Tracer:
        return _SimulatedTracer(super().get_tracer(*args, **kwargs), self._clock)


class _SimulatedTracer(trace.Tracer):
    def __init__(self, tracer: trace.Tracer, clock: SimulatedClock) -> None:
        self._tracer = tracer
        self._clock = clock

    def start_span(self, *args: Any, **kwargs: Any) -> trace.Span:
        kwargs["start_time"] = self._clock.read()
        span = self._tracer.start_span(*args, **kwargs)
        span.end = functools.partial(self._end, span)  # type: ignore[method-assign]
        return span

    def start_as_current_span(self, *args: Any, **kwargs: Any) -> Any:
        return trace.use_span(self.start_span(*args, **kwargs), end_on_exit=True)

    def _end(self, span: trace.Span, end_time: int | None = None) -> None:
        type(span).end(span, self._clock.read())
