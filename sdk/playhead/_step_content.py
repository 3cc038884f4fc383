"""What a step has to tell: its payloads, its error and its other attributes."""

import traceback
from collections.abc import Mapping
from typing import get_args

from playhead import _active, _wire
from playhead._captures import Captures, capture
from playhead._problems import never_raises, problems
from playhead._typed import describe_error, shape_of
from playhead._values import exact_json, to_json, to_text

_KINDS = frozenset(get_args(_wire.Kind))


class StepContent:
    """Every value is copied as it is set. Unless the step is `wanted`, none is even read."""

    __slots__ = ("_output_key", "attributes", "captures", "defaults", "error", "input_key", "name", "score", "wanted")

    def __init__(self, name: object, kind: str, wanted: bool) -> None:
        if not (isinstance(kind, str) and kind in _KINDS):
            problems.warn(f"Playhead recorded an unknown kind as 'span'. The kinds: {', '.join(sorted(_KINDS))}.")
            kind = "span"
        self.name = to_text(name)
        self.wanted = wanted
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

    @property
    def error_summary(self) -> str:
        error = self.error or {}
        return ": ".join(part for key in ("exception.type", "exception.message") if (part := error.get(key)))

    def _capture(self, key: str, value: object) -> bool:
        # A rerun reads the payloads as it goes.
        if _active.recorder is None or _active.rerun is not None or (captured := capture(value)) is None:
            return False
        self.captures[key] = captured
        return True
