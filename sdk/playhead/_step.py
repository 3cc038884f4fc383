"""Record a block of code as one step."""

from collections.abc import Callable, Mapping
from types import TracebackType
from typing import ParamSpec, Self, SupportsFloat, TypeVar

from playhead import _active, _wire
from playhead._held_calls import held_call, in_a_step_of_its_own
from playhead._problems import never_raises, problems
from playhead._step_recording import StepRecording
from playhead._values import to_attribute, to_text

P = ParamSpec("P")
T = TypeVar("T")


class Step:
    """The handle of a step, for one `with` or `async with` block. Get one from `trace_span`.

    Every method copies its values at once, so changing them afterwards does not change the recording.
    """

    _is_after_the_fact = False

    def __init__(self, name: str, kind: _wire.Kind) -> None:
        self._recording = StepRecording(name, kind)
        self._kind = kind
        self._ended = False
        if kind in _wire.CALL_KINDS:
            self._recording.attributes[_wire.BLOCK] = "unheld"

    def hold(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call `function`, sync or async, and record its result so that a rerun can return it without calling it.

        A rerun finds the call by the step's name and input, which are these arguments unless it was recorded before.
        """
        recording = self._open_recording()
        if recording.span is None and not _active.rerun:
            return function(*args, **kwargs)
        if recording.span is None or recording.attributes.get(_wire.BLOCK) == "held":
            return in_a_step_of_its_own(Step(recording.name, self._kind), function, args, kwargs)
        return held_call(recording, function, args, kwargs, self._show_result)

    def record_input(self, value: object) -> None:
        """Record what the step was given. For a tool call, that is its arguments by name."""
        recording = self._open_recording()
        if recording.attributes.get(_wire.BLOCK) == "held" and recording.input_key in recording.attributes:
            recording.attributes.setdefault(_wire.HELD_INPUT, recording.attributes[recording.input_key])
        recording.set_input(value)

    def record_output(self, value: object) -> None:
        """Record what the step produced."""
        self._open_recording().set_output(value)

    def record_error(self, error: BaseException) -> None:
        """Mark the step as failed by an exception that the block handles itself."""
        self._open_recording().set_error(error)

    @never_raises
    def set_attribute(self, key: str, value: object) -> None:
        """Attach any other value. None is left out."""
        recording = self._open_recording()
        if recording.wanted and value is not None:
            recording.attributes[to_text(key)] = to_attribute(value)

    def record_messages(self, messages: object, *, model: str | None = None, provider: str | None = None) -> None:
        """Record the messages sent to a model, in OpenAI's, Anthropic's or OpenTelemetry's shape."""
        self.record_input(messages)
        self.set_attribute(_wire.REQUEST_MODEL, model)
        self.set_attribute(_wire.PROVIDER, provider)

    def record_response(
        self,
        response: object,
        *,
        model: str | None = None,
        input_tokens: int | None = None,
        output_tokens: int | None = None,
        cached_tokens: int | None = None,
        cost_usd: SupportsFloat | None = None,
        finish_reason: str | None = None,
    ) -> None:
        """Record a model's answer: text, a message, a list of messages or the provider's whole response.

        `input_tokens` includes `cached_tokens`.
        """
        self.record_output(response)
        self.set_attribute(_wire.RESPONSE_MODEL, model)
        self.set_attribute(_wire.INPUT_TOKENS, input_tokens)
        self.set_attribute(_wire.OUTPUT_TOKENS, output_tokens)
        self.set_attribute(_wire.CACHED_TOKENS, cached_tokens)
        if finish_reason is not None:
            self.set_attribute(_wire.FINISH_REASONS, [finish_reason])
        if cost_usd is not None:
            self._set_cost(cost_usd)

    def __enter__(self) -> Self:
        recording = self._open_recording()
        recording.enter()
        if _active.rerun and self._kind in _wire.CALL_KINDS and not self._is_after_the_fact:
            try:
                _active.rerun.open_block(recording)
            except BaseException as error:
                recording.exit(error)
                raise
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._ended = True
        self._recording.exit(error)

    async def __aenter__(self) -> Self:
        return self.__enter__()

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.__exit__(kind, error, traceback)

    def _show_result(self, result: object) -> None:
        self.record_output(result)

    @never_raises
    def _set_cost(self, cost_usd: SupportsFloat) -> None:
        self.set_attribute(_wire.COST_USD, float(cost_usd))

    @never_raises
    def _set_attributes(self, attributes: Mapping[str, object]) -> None:
        for key, value in attributes.items():
            self.set_attribute(key, value)

    def _open_recording(self) -> StepRecording:
        if self._ended:
            problems.warn("Playhead ignored the use of a step after its `with` block had ended.")
        return self._recording


def trace_span(name: str, *, kind: _wire.Kind = "span", attributes: Mapping[str, object] | None = None) -> Step:
    """Record a `with` or `async with` block as one step. An exception marks it as failed and passes through."""
    step = Step(name, kind)
    if attributes is not None:
        step._set_attributes(attributes)
    return step
