"""Mark every span of the process as the branch's, whichever provider made it and whichever exporter sends it.

An application may send spans to Playhead by an exporter of its own, under its conversation's own id. Unmarked, they
would be added to the parent.
"""

import secrets
import time
import weakref
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from opentelemetry.sdk.trace import Span
from opentelemetry.trace import SpanContext, Status, StatusCode

from playhead import _wire
from playhead._rerun.calls import Stop

if TYPE_CHECKING:
    from playhead._step_recording import StepRecording

_OF_A_CALL = (_wire.OPERATION, _wire.TOOL_NAME, _wire.BLOCK, _wire.PROVENANCE)


class Mark(NamedTuple):
    provenance: str
    was_sent: bool = False


class Marks:
    def __init__(self, branch_name: str, taken_trace_ids: Collection[str]) -> None:
        self.has_left = False
        """Whether any call so far was edited or live."""
        self._branch_name = branch_name
        self._taken = {int(trace_id, 16) for trace_id in taken_trace_ids}
        self._salt = secrets.randbits(128)
        self._below: dict[int, list[Mark]] = defaultdict(list)
        self._open: weakref.WeakKeyDictionary[Any, weakref.ref[StepRecording] | None] = weakref.WeakKeyDictionary()

    def opened(self, span: object, step: "StepRecording | None" = None) -> None:
        self._open[span] = weakref.ref(step) if step else None

    def note_call(self, parent: SpanContext | None, mark: Mark) -> None:
        self.has_left |= mark.provenance != "recorded"
        if parent is not None and parent.is_valid:
            self._below[parent.span_id].append(mark)

    def of_wrapper(self, span_id: int) -> Mark | None:
        """What a span is that did no more than wrap calls of one provenance."""
        below = set(self._below.pop(span_id, ()))
        return below.pop() if len(below) == 1 else None

    def attributes(self, mark: Mark | None) -> dict[str, Any]:
        """A step that is no call counts as recorded for as long as the whole run is."""
        mark = mark or Mark("live" if self.has_left else "recorded")
        sent = {_wire.WAS_SENT: True} if mark.was_sent else {}
        return {_wire.PROVENANCE: mark.provenance, **sent, _wire.BRANCH: self._branch_name}

    def attributes_of_live(self) -> dict[str, Any]:
        return self.attributes(Mark("live"))

    def ending(self, span: Span) -> None:
        if self._open.pop(span, None) is None:
            if mark := self.of_wrapper(span.context.span_id):
                self.note_call(span.parent, mark)
            span.set_attributes(self.attributes(mark))
        if span.context.trace_id in self._taken:
            # The application fixes its trace ids, and this span would join one of the parent's turns.
            span._context = self._moved(span.context)
            span._parent = span.parent and self._moved(span.parent)

    def end_open_steps(self, problem: Stop) -> None:
        """So that the branch shows how far it came."""
        for span, step in reversed(list(self._open.items())):
            with suppress(Exception):
                if recording := step and step():
                    if _awaits_decision(recording):
                        never_made(recording)
                    recording.set_failure("Stopped", problem.message)
                    recording.finish(None)
                else:
                    span.set_status(Status(StatusCode.ERROR, "Stopped"))
                    span.end()

    def _moved(self, context: SpanContext) -> SpanContext:
        trace_id = context.trace_id ^ self._salt
        return SpanContext(trace_id, context.span_id, context.is_remote, context.trace_flags, context.trace_state)


def begin_anew(step: "StepRecording") -> None:
    """The wait at a pause was for a person, and is no part of the call."""
    step.start_time = time.time_ns()
    if isinstance(step.span, Span):
        step.span._start_time = step.start_time


def never_made(step: "StepRecording") -> None:
    """A call at which the run stopped must not pass for one in the branch."""
    if step.attributes.get(_wire.KIND) in _wire.CALL_KINDS:
        step.attributes = {key: value for key, value in step.attributes.items() if key not in _OF_A_CALL}
        step.attributes[_wire.KIND] = "span"
        step.rename(f"Stopped before {step.name}")


def _awaits_decision(step: "StepRecording") -> bool:
    return _wire.PROVENANCE not in step.attributes and step.attributes.get(_wire.BLOCK) != "unheld"
