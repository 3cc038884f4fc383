"""Pure: one recorded step, as something that a rerun can serve."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, cast

from playhead import _wire
from playhead._providers import Api
from playhead._providers.answers import Answer, answer_of_messages, read_answer
from playhead._providers.values import Object, as_object, objects_in
from playhead._render.outline import Fields, moment_of
from playhead._wire import MODEL

_CLOCK_TICK = 2e-6


class Form(Enum):
    REQUEST = auto()
    """An exchange with a model's API, recorded whole."""
    HOOKED = auto()
    """A function that Playhead stands in front of."""
    BLOCK = auto()
    """A `with` block, or something reported after the fact. Nothing can keep it from running."""
    FOREIGN = auto()
    """Recorded by other instrumentation."""


@dataclass(eq=False)
class RecordedCall:
    event: Fields
    number: int
    form: Form
    enclosing: "RecordedCall | None" = None

    @property
    def event_id(self) -> str:
        return str(self.event["id"])

    @property
    def kind(self) -> str:
        return str(self.event["kind"])

    @property
    def name(self) -> str:
        return str(self.event.get("tool_name") or self.event["name"])

    @property
    def attributes(self) -> Object:
        return as_object(self.event.get("attributes"))

    @property
    def title(self) -> str:
        return f"step {self.number} ({self.name})"

    @property
    def is_request(self) -> bool:
        return self.kind == MODEL and self.form in (Form.REQUEST, Form.FOREIGN)

    @property
    def api(self) -> Api | None:
        return cast(Api | None, self.attributes.get(_wire.API))

    @cached_property
    def start(self) -> float:
        return moment_of(self.event["start_time"]).timestamp()

    @property
    def end(self) -> float:
        return self.start + float(self.event.get("duration_ms") or 0) / 1000

    @cached_property
    def input(self) -> Any:
        if self.form is not Form.FOREIGN:
            return decoded(self._first(_wire.HELD_INPUT, _wire.TOOL_ARGUMENTS, _wire.INPUT))
        given = self.event.get("input")
        # LangChain tells its instrumentors a tool's arguments as a Python literal.
        if isinstance(given, str) and given.startswith("{"):
            with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
                return json.loads(json.dumps(ast.literal_eval(given)))
        return given

    @property
    def output(self) -> Any:
        if self.form is not Form.FOREIGN:
            return decoded(self._first(_wire.HELD, _wire.TOOL_RESULT, _wire.OUTPUT))
        if self.event.get("documents") is not None:
            return self.event["documents"]
        told = self.event.get("output")
        if self.kind == "query.execute" and told == {"documents": []}:
            return []
        message = as_object(as_object(told).get("data") or as_object(told).get("kwargs") or told)
        return message["content"] if message.keys() >= {"tool_call_id", "content"} else told

    @property
    def raised(self) -> Object | None:
        error, description = as_object(self.event.get("error")), self.attributes.get(_wire.RAISED)
        if _wire.HELD in self.attributes or not (description or error.get("stacktrace")):
            return None
        said = {"type": error.get("type") or "", "message": error.get("message") or ""}
        return said | {"description": description, "seconds": self.end - self.start}

    @property
    def answer(self) -> Answer:
        if self.api:
            return read_answer(self.api, as_object(self.output))
        return answer_of_messages(self.event.get("output_messages") or [])

    @property
    def editable_input(self) -> Any:
        return None if self.is_request and self.form is Form.FOREIGN else self.input

    @property
    def editable_output(self) -> Any:
        """What the call gave, without the wrapping that an edit gets back by itself."""
        if self.is_request:
            return self.answer
        output = self.output
        if self.attributes.get(_wire.TOOL_SOURCE) == "mcp":
            return _within_mcp_result(output)
        if self.attributes.get(_wire.RESULT_TYPE) == "ToolMessage":
            parsed = decoded(output)
            is_stringified = isinstance(parsed, (dict, list)) and json.dumps(parsed, ensure_ascii=False) == output
            return parsed if is_stringified else output
        return output

    @property
    def why_not_editable(self) -> str | None:
        if self.event.get("payload_loss"):
            return "Its payload is no longer stored."
        if self.form is Form.BLOCK:
            return "It was recorded as a block, which a rerun cannot stand in for. Make the call with `step.hold(...)`."
        return None

    def makes(self, inner: "RecordedCall") -> bool:
        """For a call in a step below this one. A block goes on around the function that it holds."""
        match decoded(self.attributes.get(_wire.HELD_DURING)):
            case [float(began), float(ended)]:
                return began - _CLOCK_TICK <= inner.start <= ended
        return True

    def outer_calls(self) -> Iterator["RecordedCall"]:
        """Those that it lies within, the innermost first."""
        outer = self.enclosing
        while outer is not None:
            yield outer
            outer = outer.enclosing

    def _first(self, *keys: str) -> Any:
        return next((self.attributes[key] for key in keys if key in self.attributes), None)


def decoded(text: Any) -> Any:
    if isinstance(text, str):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return text


def _within_mcp_result(result: Any) -> Any:
    if isinstance(structured := as_object(result).get("structuredContent"), dict):
        return structured["result"] if structured.keys() == {"result"} else structured
    parts = objects_in(as_object(result).get("content"))
    return parts[0]["text"] if len(parts) == 1 and "text" in parts[0] else result
