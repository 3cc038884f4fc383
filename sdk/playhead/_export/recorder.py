"""Connect the sender to a tracer provider. A process has one recorder, however often it is configured."""

import time
import weakref

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import Event, ReadableSpan

from playhead import _active, _wire
from playhead._export.ended import EndedSpan
from playhead._export.lazy_span import SCOPE, LazySpan
from playhead._export.process import follow_process
from playhead._export.processor import ThirdPartySpans
from playhead._export.sender import Sender
from playhead._export.settings import Settings
from playhead._export.stand_in import StandInProvider
from playhead._problems import never_raises, problems
from playhead._step_recording import StepRecording

_UNSET = trace.Status()


class Recorder:
    def __init__(self, settings: Settings) -> None:
        self.sender = Sender(settings)
        self.third_party = ThirdPartySpans(self.sender)
        self._joined: weakref.WeakSet[trace.TracerProvider] = weakref.WeakSet()
        self._stand_in = StandInProvider()
        self.provider: trace.TracerProvider | None = None
        """The one that was asked for, rather than the global one."""
        self._use(self._stand_in)
        follow_process(self.sender)
        # Now, because the first span may come during exit, when Python no longer starts threads.
        self.sender.start()

    def configure(self, settings: Settings, provider: trace.TracerProvider | None) -> None:
        self.sender.settings = settings
        self.provider, self.third_party.is_on = provider, True
        provider = provider or trace.get_tracer_provider()
        if isinstance(provider, trace.ProxyTracerProvider):
            self._stand_in.install(self._global_provider_was_set)
            provider = self._stand_in
        self._use(provider)

    def start_span(self, name: str, outer: Context, parent: trace.SpanContext) -> trace.Span:
        # A rerun follows every span, and so would a processor that the application has added to the stand-in.
        if self._is_standing_in and self._stand_in.processor_count == 1 and _active.rerun is None:
            return self._stand_in.start_lazy_span(name, parent)
        return self._tracer.start_span(name, outer)

    def send_step(self, step: StepRecording, span: trace.Span) -> None:
        try:
            if type(span) is LazySpan and span.is_untouched:
                ended = self._from_step_alone(step, span.get_span_context())
            elif isinstance(span, ReadableSpan):
                # It may carry attributes and events that were added through OpenTelemetry's own API.
                ended = EndedSpan.of(span)
                ended.attributes.update(step.attributes)
            else:
                ended = self._unsampled(step, span.get_span_context())
            ended.captures = step.captures
            if step.score:
                ended.events = (*ended.events, Event(_wire.SCORE_EVENT, step.score, ended.end_time))
            if step.error:
                ended.status = trace.Status(trace.StatusCode.ERROR, step.error_summary)
                ended.events = (*ended.events, Event("exception", step.error, ended.end_time))
            self.sender.submit(ended)
        except Exception as error:
            self.sender.drop(1, f"reading it raised {type(error).__name__}")

    def _unsampled(self, step: StepRecording, context: trace.SpanContext) -> EndedSpan:
        """Sampling is meant for the application's performance traces. A conversation is recorded regardless."""
        if not context.is_valid or context.span_id == step.parent.span_id:
            # A tracer that is switched off hands out no ids.
            ids = self._stand_in.id_generator
            trace_id = step.parent.trace_id if step.parent.is_valid else ids.generate_trace_id()
            context = trace.SpanContext(trace_id, ids.generate_span_id(), is_remote=False)
        return self._from_step_alone(step, context)

    def _from_step_alone(self, step: StepRecording, context: trace.SpanContext) -> EndedSpan:
        return EndedSpan(
            step.name,
            context,
            step.parent if step.parent.is_valid else None,
            step.start_time,
            time.time_ns(),
            self._resource,
            SCOPE,
            step.attributes.copy(),
            _UNSET,
        )

    @never_raises
    def _global_provider_was_set(self, provider: trace.TracerProvider) -> None:
        if self.provider is None:
            self._use(provider)

    def _use(self, provider: trace.TracerProvider) -> None:
        if not hasattr(provider, "add_span_processor"):
            problems.warn(f"Playhead cannot join a {type(provider).__name__}, so it records only its own steps.")
            provider = self._stand_in
        if provider not in self._joined:
            provider.add_span_processor(self.third_party)
            self._joined.add(provider)
        # Such an application exports to Playhead itself, and its bare copy of a step could be the one that is kept.
        is_withheld = _active.rerun is not None and _active.rerun.is_reconstructed
        source = self._stand_in.get_own_tracer if provider is self._stand_in or is_withheld else provider.get_tracer
        self._is_standing_in = provider is self._stand_in
        self._tracer = source(SCOPE.name, SCOPE.version)
        resource = getattr(provider, "resource", None)
        self._resource = resource if isinstance(resource, Resource) else self._stand_in.resource
