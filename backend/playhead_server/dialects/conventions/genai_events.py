"""OpenTelemetry GenAI's messages where they are span events or log records, rather than attributes."""

from collections.abc import Sequence
from typing import Any

from playhead_server.dialects.coerce import as_mapping, decoded_structure
from playhead_server.dialects.conventions.genai import messages_in
from playhead_server.dialects.messages import read_message, request_messages, response_messages
from playhead_server.dialects.parts import blocks_in, first_of
from playhead_server.dialects.types import Content, Kind, Message
from playhead_server.dialects.view import Occurrence

_ROLES = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
_CHOICE = "gen_ai.choice"
_DETAILS = "gen_ai.client.inference.operation.details"
_PROMPT, _COMPLETION = "gen_ai.content.prompt", "gen_ai.content.completion"
CONTENT_EVENTS = frozenset([*_ROLES, _CHOICE, _DETAILS, _PROMPT, _COMPLETION])
# What Google ADK logs in place of content when capture is off.
_ELIDED = "<elided>"


def content_in(occurrences: Sequence[Occurrence], kind: Kind) -> Content:
    sent: list[Message] = []
    received: list[Message] = []
    for occurrence in occurrences:
        if occurrence.name == _DETAILS:
            details = messages_in(occurrence.attributes)
            sent += details.input_messages or []
            received += details.output_messages or []
        elif occurrence.name in _ROLES:
            sent.append(_message(_fields(occurrence), _ROLES[occurrence.name]))
        elif occurrence.name == _CHOICE:
            received.append(_choice(_fields(occurrence)))
        elif occurrence.name == _PROMPT:
            sent += request_messages(decoded_structure(occurrence.attributes.first("gen_ai.prompt"))) or []
        elif occurrence.name == _COMPLETION:
            received += response_messages(decoded_structure(occurrence.attributes.first("gen_ai.completion"))) or []
    if kind is Kind.TOOL_CALL:
        return Content(tool_value(sent), tool_value(received))
    return Content(sent or None, received or None, sent or None, received or None)


def carries_words(occurrence: Occurrence) -> bool:
    """With content capture off, the same records are sent with nothing in them."""
    if occurrence.name not in CONTENT_EVENTS:
        return False
    content = content_in([occurrence], Kind.LLM_CALL)
    parts = [
        part
        for message in (content.input_messages or []) + (content.output_messages or [])
        for part in message["parts"]
    ]
    return any(first_of(part, "content", "arguments", "response", "uri") not in (None, "", _ELIDED) for part in parts)


def _fields(occurrence: Occurrence) -> dict[str, Any]:
    body = decoded_structure(occurrence.body or occurrence.attributes.first("gen_ai.event.content"))
    if body is None:
        return dict(occurrence.attributes)
    return body if isinstance(body, dict) else {"content": body}


def _message(fields: dict[str, Any], role: str) -> Message:
    content = blocks_in(fields.get("content"))
    if "parts" in as_mapping(content):
        return read_message(content, role)
    answers = fields.get("id") if role == "tool" else None
    calls = decoded_structure(fields.get("tool_calls"))
    return read_message(
        {"role": fields.get("role") or role, "content": content, "tool_calls": calls, "tool_call_id": answers}, role
    )


def _choice(fields: dict[str, Any]) -> Message:
    said = fields.get("message")
    message = _message(fields | (said if isinstance(said, dict) else {"content": said} if said else {}), "assistant")
    if isinstance(reason := fields.get("finish_reason"), str):
        message["finish_reason"] = reason
    return message


def tool_value(messages: list[Message]) -> Any:
    """Strands writes a tool's arguments and its result as messages."""
    parts = [part for message in messages for part in message["parts"]]
    if len(parts) != 1:
        return parts or None
    return decoded_structure(first_of(parts[0], "arguments", "response", "content"))
