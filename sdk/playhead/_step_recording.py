"""One step while it is being recorded: the machinery behind the decorators and the `with` blocks."""

import os
import time

from opentelemetry import context, trace
from opentelemetry.context import Context

from playhead import _active, _scope, _tool_calls, _wire
from playhead._captures import attributes_from
from playhead._problems import never_raises, report_fault
from playhead._step_content import StepContent
from playhead._stragglers import refuse_straggler
from playhead._values import to_text

# Without a version, so that a step which was open during `configure` is picked up like any library's span.
_global_tracer = trace.get_tracer(_wire.SCOPE_NAME)


def anyone_listens() -> bool:
    """False until Playhead or OpenTelemetry is set up, so that traced code then pays next to nothing."""
    if _active.recorder is not None or _active.was_asked_for:
        return _active.recorder is not None
    return not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)


class StepRecording(StepContent):
    """Pairs an OpenTelemetry span, which gives ids, times and a place in the trace, with the step's payloads.

    Payloads stay off the span. The provider may be the application's: its limits would cut them, and its
    other exporters would receive them unmasked.
    """

    __slots__ = ("__weakref__", "_pid", "_recorder", "_report", "is_second_report", "parent", "span", "start_time")

    def __init__(self, name: object, kind: str, report: _tool_calls.Report = _tool_calls.BLOCK) -> None:
        refuse_straggler()
        super().__init__(name, kind, anyone_listens())
        self._report = report if self.attributes[_wire.KIND] == "tool.call" else None
        self.is_second_report = False
        self.span: trace.Span | None = None

    def adopt(self, identity: dict[str, str]) -> None:
        """Join a conversation that is opened inside this step, unless the step is in one already."""
        if self.span is not None and _wire.CONVERSATION_ID not in self.attributes:
            self.attributes.update({key: name for key, name in identity.items() if key not in self.attributes})

    def rename(self, name: str) -> None:
        self.name = to_text(name)
        if self.span is not None:
            self.span.update_name(self.name)

    def start(self, outer: Context) -> Context:
        """Start the step, and return the context for whatever runs inside it."""
        if not self.wanted or _scope.SENDING in outer:
            return outer
        try:
            self._recorder = _active.recorder
            self._pid = os.getpid()
            self.attributes.update(_scope.identity_in(outer))
            if (graph := outer.get(_scope.GRAPH)) is not None:
                self.attributes.update(graph.describe_place())  # type: ignore[attr-defined]
            self.parent = trace.get_current_span(outer).get_span_context()
            if self._report is not None:
                if self._recorder is not None:
                    self._recorder.third_party.note_tool(self.parent, self.name)
                if (shared := _tool_calls.join(outer, self, self._report)) is not None:
                    self.wanted, self.is_second_report = False, True
                    return shared
            self.start_time = time.time_ns()
            if self._recorder is None:
                self.span = _global_tracer.start_span(self.name, outer)
            else:
                self.span = self._recorder.start_span(self.name, outer, self.parent)
            if session := _active.rerun:
                session.marks.opened(self.span, self)
            inner = Context({**outer, _scope.STEP: self, _tool_calls.CURRENT: _tool_calls.owned_by(self, self._report)})
            return trace.set_span_in_context(self.span, inner)
        except Exception as error:
            report_fault("start a step", error)
            return outer

    @never_raises
    def finish(self, raised: BaseException | None) -> None:
        if raised is not None and _is_failure(raised):
            self.set_error(raised)
            if self.is_held and _wire.BLOCK not in self.attributes:
                self.set_raised(raised)
        self.wanted = False
        span, self.span = self.span, None
        # A step that was open during a fork ends in both processes. It belongs to the one that started it.
        if span is None or self._pid != os.getpid():
            return
        if self._recorder is None:
            self._end_with_payloads(span)
            return
        try:
            if session := _active.rerun:
                session.finishing(self, span)
            if self.error:
                span.set_status(trace.StatusCode.ERROR, self.error["exception.type"])
            span.end()
        finally:
            # Also when one of the application's own span processors raised.
            self._recorder.send_step(self, span)

    def enter(self) -> None:
        _scope.enter(self, self.start(context.get_current()))

    def exit(self, raised: BaseException | None) -> None:
        _scope.leave(self)
        self.finish(raised)

    def _end_with_payloads(self, span: trace.Span) -> None:
        """Without `configure`, the application's own exporters are the only way out."""
        captured = attributes_from(self.captures, self.attributes[_wire.KIND])
        span.set_attributes(self.attributes | captured)  # type: ignore[arg-type]
        if self.score:
            span.add_event(_wire.SCORE_EVENT, self.score)
        if self.error:
            span.add_event("exception", self.error)
            span.set_status(trace.StatusCode.ERROR, self.error_summary)
        span.end()


def _is_failure(raised: BaseException) -> bool:
    """Cancellation counts, since that is how a time-out arrives. Closing a generator or a clean exit does not."""
    if isinstance(raised, SystemExit):
        return raised.code not in (None, 0)
    return not isinstance(raised, GeneratorExit)
