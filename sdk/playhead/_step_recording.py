"""One step while it is being recorded: the machinery behind the decorators and the `with` blocks."""

import os
import time
import traceback
from collections.abc import Mapping
from typing import get_args

from opentelemetry import context, trace
from opentelemetry.context import Context

from playhead import _active, _scope, _tool_calls, _wire
from playhead._captures import Captures, attributes_from, capture
from playhead._problems import never_raises, problems, report_fault
from playhead._stragglers import refuse_straggler
from playhead._typed import describe_error, shape_of
from playhead._values import exact_json, to_json, to_text

_KINDS = frozenset(get_args(_wire.Kind))
# Without a version, so that a step which was open during `configure` is picked up like any library's span.
_global_tracer = trace.get_tracer(_wire.SCOPE_NAME)


def anyone_listens() -> bool:
    """False until Playhead or OpenTelemetry is set up, so that traced code then pays next to nothing."""
    if _active.recorder is not None or _active.was_asked_for:
        return _active.recorder is not None
    return not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)


class StepRecording:
    """Pairs an OpenTelemetry span, which gives ids, times and a place in the trace, with the step's payloads.

    Payloads stay off the span. The provider may be the application's: its limits would cut them, and its
    other exporters would receive them unmasked.
    """

    __slots__ = (
        "__weakref__",
        "_output_key",
        "_pid",
        "_recorder",
        "_report",
        "attributes",
        "captures",
        "defaults",
        "error",
        "input_key",
        "is_second_report",
        "name",
        "parent",
        "score",
        "span",
        "start_time",
        "wanted",
    )

    def __init__(self, name: object, kind: str, report: _tool_calls.Report = _tool_calls.BLOCK) -> None:
        refuse_straggler()
        if not (isinstance(kind, str) and kind in _KINDS):
            problems.warn(f"Playhead recorded an unknown kind as 'span'. The kinds: {', '.join(sorted(_KINDS))}.")
            kind = "span"
        self.name = to_text(name)
        self._report = report if kind == "tool.call" else None
        self.wanted = anyone_listens()
        self.is_second_report = False
        self.span: trace.Span | None = None
        self.defaults: Mapping[str, object] | None = None
        """What the arguments that a call leaves out stand for. It is not recorded."""
        self.error: dict[str, str] | None = None
        self.score: dict[str, str | float] | None = None
        self.attributes: dict[str, object] = {_wire.KIND: kind}
        self.captures: Captures = {}
        if operation := _wire.OPERATION_OF_KIND.get(kind):
            self.attributes[_wire.OPERATION] = operation
        if kind == "tool.call":
            self.attributes[_wire.TOOL_NAME] = self.name
            self.input_key, self._output_key = _wire.TOOL_ARGUMENTS, _wire.TOOL_RESULT
        else:
            self.input_key, self._output_key = _wire.INPUT, _wire.OUTPUT

    @never_raises
    def set_input(self, value: object) -> None:
        if self.wanted:
            self.attributes[self.input_key] = to_json(value)

    def set_arguments(self, arguments: dict[str, object]) -> None:
        """Set an input that nothing will read or replace before it is sent."""
        if not self._capture(self.input_key, arguments):
            self.set_input(arguments)

    @never_raises
    def set_output(self, value: object) -> None:
        if self.wanted:
            self.attributes[self._output_key] = to_json(value)

    @property
    def is_held(self) -> bool:
        """Whether a rerun answers it from the recording, rather than running it."""
        return self.attributes[_wire.KIND] in _wire.SERVED_KINDS

    @never_raises
    def set_returned(self, value: object) -> None:
        """Set the output, with what a rerun needs to return it again."""
        if not self.wanted or self._capture(self._output_key, value):
            return
        if text := exact_json(value):
            self.set_output_json(text)
            return
        self.set_output(value)
        if self.is_held:
            self.set_shape(value)

    def note_return_of(self, sort: str) -> None:
        if self.is_held:
            self.attributes[_wire.RETURNS] = sort

    @never_raises
    def set_shape(self, value: object) -> None:
        # A shape is never masked, so it names a time zone only where there is no mask.
        has_mask = _active.recorder is None or _active.recorder.sender.settings.mask is not None
        if self.wanted and (shape := shape_of(value, names_zones=not has_mask)):
            self.attributes[_wire.OUTPUT_SHAPE] = shape

    @never_raises
    def set_raised(self, error: BaseException) -> None:
        """Record what a rerun needs to raise it again."""
        if self.wanted:
            self.attributes[_wire.RAISED] = describe_error(error)

    def set_output_json(self, text: str) -> None:
        self.attributes[self._output_key] = text

    @never_raises
    def set_error(self, error: BaseException) -> None:
        if not self.wanted:
            return
        kind = type(error)
        module = "" if kind.__module__ == "builtins" else f"{kind.__module__}."
        self.error = {"exception.type": module + kind.__qualname__, "exception.message": to_text(error)}
        # Runaway recursion fails hundreds of nested steps, and formatting every frame for each would take seconds.
        frames = -20 if isinstance(error, RecursionError) else None
        self.error["exception.stacktrace"] = to_text("".join(traceback.format_exception(error, limit=frames)))

    def set_failure(self, kind: str, message: object = "") -> None:
        """Mark the step as failed by an answer, where nothing was raised."""
        self.error = {"exception.type": kind, "exception.message": to_text(message)}

    def adopt(self, identity: dict[str, str]) -> None:
        """Join a conversation that is opened inside this step, unless the step is in one already."""
        if self.span is not None and _wire.CONVERSATION_ID not in self.attributes:
            self.attributes.update({key: name for key, name in identity.items() if key not in self.attributes})

    def rename(self, name: str) -> None:
        self.name = to_text(name)
        if self.span is not None:
            self.span.update_name(self.name)

    @property
    def error_summary(self) -> str:
        error = self.error or {}
        return ": ".join(part for key in ("exception.type", "exception.message") if (part := error.get(key)))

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

    def _capture(self, key: str, value: object) -> bool:
        # A rerun reads the payloads as it goes.
        if _active.recorder is None or _active.rerun is not None or (data := capture(value)) is None:
            return False
        self.captures[key] = data
        return True

    def _end_with_payloads(self, span: trace.Span) -> None:
        """Without `configure`, the application's own exporters are the only way out."""
        span.set_attributes(self.attributes | attributes_from(self.captures, self.attributes[_wire.KIND]))  # type: ignore[arg-type]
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
