"""Find text within one conversation."""

import re
import time
from collections.abc import Iterator
from typing import Any

from playhead_server.analysis.pieces import pieces_of
from playhead_server.analysis.skeletons import unescaped
from playhead_server.conversations.inspection.replay import Replay
from playhead_server.conversations.timeline import Step
from playhead_server.dialects.coerce import as_text
from playhead_server.dialects.interpret import read_failure
from playhead_server.dialects.types import Kind, Message

MAX_TEXT_LENGTH = 500
_SECONDS_A_PAGE = 2
_AROUND = 60


class Search:
    def __init__(self, replay: Replay, text: str) -> None:
        self._replay = replay
        self._pattern = re.compile(r"\s+".join(map(re.escape, text.split())), re.IGNORECASE)
        # Escaping leaves a run of plain letters alone, so a span without the longest one need not be parsed.
        self._plain_word = max(re.findall("[A-Za-z]+", text), key=len, default="").lower().encode()
        if self._plain_word in b"true false null none nan infinity":
            self._plain_word = b""
        self._matches_carried: dict[str, int] = {}

    def page(self, start: int, limit: int) -> tuple[list[dict[str, Any]], int | None]:
        """Hits from the step at `start` on, and where to go on."""
        steps, deadline = self._replay.steps, time.monotonic() + _SECONDS_A_PAGE
        latest_calls = {self._replay.lane(one): one for one in steps[:start] if one.event.kind == Kind.LLM_CALL}
        for call in list(latest_calls.values())[-8:]:
            self._hit(call)
        hits: list[dict[str, Any]] = []
        for position in range(start, len(steps)):
            if len(hits) == limit or (position > start and time.monotonic() > deadline):
                return hits, position
            if hit := self._hit(steps[position]):
                hits.append(hit)
        return hits, None

    def _hit(self, step: Step) -> dict[str, Any] | None:
        is_call, lane = step.event.kind == Kind.LLM_CALL, self._replay.lane(step)
        carried = self._matches_carried.pop(lane, 0) if is_call else 0
        found: dict[str, list[re.Match[str]]] = {}
        for field, text in self._texts(step):
            if field == "attributes" and found:
                break
            readings = dict.fromkeys((text, unescaped(text)))
            if matches := max((list(self._pattern.finditer(reading)) for reading in readings), key=len):
                found[field] = matches
        if not found:
            return None
        in_input = len(found.get("input", ()))
        if is_call:
            self._matches_carried[lane] = in_input + len(found.get("output", ()))
        is_old = is_call and 0 < in_input <= carried
        field = next((name for name in found if not (is_old and name == "input")), "input")
        # The newest message is the last.
        match = found[field][-1 if is_call and field == "input" else 0]
        return {
            "event_id": step.id,
            "field": field,
            "before": match.string[max(match.start() - _AROUND, 0) : match.start()],
            "match": match[0][: 2 * MAX_TEXT_LENGTH],
            "after": match.string[match.end() : match.end() + _AROUND],
            "is_repeat": is_old and field == "input",
        }

    def _texts(self, step: Step) -> Iterator[tuple[str, str]]:
        span, logs = self._replay.originals.raw(step)
        if not any(self._plain_word in body.lower() for body in (span.body, *(log.body for log in logs))):
            return
        view = self._replay.originals.view(step)
        content, failure = self._replay.originals.content(view), read_failure(view)
        yield "name", step.event.name
        yield "input", _readable(content.input_messages, content.input)
        yield "output", _readable(content.output_messages, content.documents or content.output)
        if failure:
            yield "error", "\n".join(filter(None, (failure.type, failure.message, failure.stacktrace)))
        holders = [view.attributes, *(one.attributes for one in (*view.span_events(), *view.log_records()))]
        yield "attributes", "\n".join(f"{key} = {as_text(value)}" for each in holders for key, value in each.items())


def _readable(messages: list[Message] | None, otherwise: Any) -> str:
    if messages:
        return "\n".join(piece.text for message in pieces_of(messages) for piece in message)
    if isinstance(otherwise, dict):
        return "\n".join(f"{key}: {_readable(None, value)}" for key, value in otherwise.items() if value is not None)
    if isinstance(otherwise, list):
        return "\n".join(_readable(None, value) for value in otherwise)
    return as_text(otherwise) or ""
