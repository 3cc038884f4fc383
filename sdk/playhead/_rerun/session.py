"""A run, as the agent's process sees it. It is the same for every thread, since thread pools lose context."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

from opentelemetry.trace import Span

from playhead import _active, _wire
from playhead._export.masking import MaskFailed, mask_value
from playhead._providers.values import Object
from playhead._rerun import link
from playhead._rerun.calls import Call, Directive, Stop
from playhead._rerun.live_effects import LiveEffects
from playhead._rerun.marking import Mark, Marks, begin_anew, never_made
from playhead._rerun.recorded import decoded
from playhead._step_recording import StepRecording
from playhead._values import to_plain

T = TypeVar("T")


class Session:
    def __init__(
        self,
        address: str,
        on_stop: "Callable[[Session, Stop], None]",
        *,
        url: str,
        run_token: str,
        branch_name: str,
        taken_trace_ids: list[str],
        is_reconstructed: bool,
        is_verification: bool,
    ) -> None:
        """`on_stop` ends the process or raises."""
        self.url, self.run_token, self.is_reconstructed = url, run_token, is_reconstructed
        self.is_verification = is_verification
        self.marks = Marks(branch_name, taken_trace_ids)
        self.marks.has_left = is_verification
        self.live_effects = LiveEffects()
        self._address, self._on_stop = address, on_stop

    def experiment(self) -> Object:
        """As the API shows it."""
        experiment: Object = self._ask("experiment")
        return experiment

    def recording(self) -> tuple[Object, list[Object]]:
        """The head and the events of the parent's JSON export."""
        head, events = self._ask("recording")
        return head, events

    def inputs(self) -> list[Object]:
        inputs: list[Object] = self._ask("inputs")
        return inputs

    def start_after(self, event_ids: list[str]) -> None:
        """Say which recorded calls lie behind the point from which the agent starts."""
        self._ask("start_after", event_ids=event_ids)

    def decide(self, step: StepRecording, call: Call) -> Directive:
        """For a step that has started. It may wait long, at a pause."""
        directive = Directive(**self._ask("decide", step, **vars(call)))
        if directive.was_paused:
            begin_anew(step)
        mark = Mark(directive.provenance, was_sent=directive.runs and directive.provenance == "edited")
        self.marks.note_call(step.parent, mark)
        said = {_wire.SOURCE: directive.source, _wire.MATCH: directive.match, _wire.SKIPPED: directive.is_skipped}
        step.attributes.update({key: value for key, value in said.items() if value} | self.marks.attributes(mark))
        return directive

    def call_of(self, step: StepRecording, input_key: str, text: object, api: str | None = None) -> Call:
        """`text` is the input as it is recorded. What the recording has of it went through the mask."""
        attributes, mask = step.attributes, _active.recorder and _active.recorder.sender.settings.mask
        try:
            given = decoded(mask_value(mask, input_key, text) if mask else text)
        except MaskFailed as error:
            self.stop(Stop("fault", f"A call of {step.name} cannot be matched: {error}."), step)
        call_id, lane = (attributes.get(key) for key in (_wire.TOOL_CALL_ID, _wire.LANE))
        kind, is_retry = str(attributes[_wire.KIND]), _wire.RESEND_COUNT in attributes
        return Call(kind, step.name, given, api, _text(call_id), _text(lane), is_retry, to_plain(step.defaults))

    def open_block(self, step: StepRecording) -> None:
        block = step.attributes.pop(_wire.BLOCK)  # until it is let in
        self._ask("open_block", step, kind=step.attributes[_wire.KIND], name=step.name)
        step.attributes[_wire.BLOCK] = block

    def open_unheld_tool(self, name: str) -> None:
        """A framework is about to run a sort of tool that no hook records."""
        self._ask("open_block", kind="tool.call", name=name)
        self.tell("ran_unheld")

    def open_route(self, name: str) -> None:
        if not self.live_effects.is_within:
            self._ask("open_route", name=name)

    def compare(self, directive: Directive, results: list[Object]) -> None:
        self._ask("compare", source=directive.source, results=results)

    def finishing(self, step: StepRecording, span: Span) -> None:
        """Mark one of Playhead's own steps, unless a directive has."""
        attributes, marks = step.attributes, self.marks
        wrapped = marks.of_wrapper(span.get_span_context().span_id)
        if _wire.PROVENANCE not in attributes:
            mark = None
            if attributes.get(_wire.BLOCK) == "unheld":
                mark = wrapped if wrapped and attributes[_wire.KIND] == "llm.call" else Mark("live")
                if mark is not wrapped:
                    self.tell("ran_unheld")
                marks.note_call(step.parent, mark)
            attributes.update(marks.attributes(mark))
        # The application's own exporters get the bare span, and may send it to Playhead too.
        span.set_attributes({key: str(attributes[key]) for key in (_wire.PROVENANCE, _wire.BRANCH)})

    def stop(self, problem: Stop, step: StepRecording | None = None) -> NoReturn:
        self._stopped(Stop(**self._ask("stop", step, **problem.to_dict())), step)

    def wait_for_stop(self) -> None:
        self._ask("wait_for_stop")

    def tell(self, method: str) -> None:
        """If the run is over, the next call hears of it."""
        with suppress(Stop):
            link.ask(self._address, method)

    def _ask(self, method: str, step: StepRecording | None = None, /, **arguments: object) -> Any:
        try:
            return link.ask(self._address, method, **arguments)
        except Stop as problem:
            self._stopped(problem, step)

    def _stopped(self, problem: Stop, step: StepRecording | None) -> NoReturn:
        if step is not None:
            never_made(step)
        self._on_stop(self, problem)
        raise AssertionError("on_stop returned")


async def off_the_loop(function: Callable[..., T], *args: object) -> T:
    """A pause must not hold up the agent's other tasks."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:  # trio's
        return function(*args)
    return await asyncio.to_thread(function, *args)


def _text(value: object) -> str | None:
    return None if value is None else str(value)
