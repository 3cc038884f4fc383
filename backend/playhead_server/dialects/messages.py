"""Messages from any provider's request or response, as `{role, parts}`."""

from typing import Any

from playhead_server.dialects.coerce import as_list, as_mapping, as_name
from playhead_server.dialects.parts import first_of, read_part, read_parts, text_part, tool_call_part, tool_result_part
from playhead_server.dialects.types import Message, Part

_ROLES = {
    **dict.fromkeys(["system", "developer"], "system"),
    **dict.fromkeys(["user", "human"], "user"),
    **dict.fromkeys(["assistant", "ai", "model", "tool-call"], "assistant"),
    **dict.fromkeys(["tool", "function", "tool-response"], "tool"),
}
_MESSAGE_KEYS = ("role", "parts", "tool_calls")


def message(role: Any, parts: list[Part], default_role: str) -> Message:
    # Anthropic and Pydantic AI give tool results to the model as the user's words.
    if parts and all(part["type"] == "tool_call_response" for part in parts):
        return {"role": "tool", "parts": parts}
    return {"role": _ROLES.get((as_name(role) or "").lower(), default_role), "parts": parts}


def read_message(sent: Any, default_role: str) -> Message:
    if not isinstance(sent, dict):
        return message(None, read_parts(sent), default_role)
    if not _is_message(sent):
        # The Responses API lists tool calls and reasoning beside its messages.
        part = read_part(sent)
        return message("assistant" if part["type"] in ("tool_call", "reasoning") else None, [part], default_role)
    read = message(sent.get("role"), _parts_of(sent), default_role)
    if name := as_name(sent.get("name")):
        read["name"] = name
    if finish_reason := as_name(first_of(sent, "finish_reason", "stop_reason")):
        read["finish_reason"] = finish_reason
    return read


def _is_message(sent: dict[str, Any]) -> bool:
    return any(key in sent for key in _MESSAGE_KEYS) or ("content" in sent and sent.get("type") in (None, "message"))


def _parts_of(sent: dict[str, Any]) -> list[Part]:
    if "parts" in sent:
        return read_parts(sent["parts"])
    if sent.get("tool_call_id") is not None:
        return [tool_result_part(sent["tool_call_id"], sent.get("content"))]
    reasoning = sent.get("reasoning_content")
    return [
        *([text_part(reasoning, "reasoning")] if reasoning else []),
        *read_parts(first_of(sent, "content", "refusal")),
        *(tool_call_part(as_mapping(call)) for call in as_list(first_of(sent, "tool_calls", "function_call"))),
    ]


def system_messages(instructions: Any) -> list[Message]:
    parts = read_parts(instructions)
    return [{"role": "system", "parts": parts}] if parts else []


def request_messages(request: Any) -> list[Message] | None:
    """From a prompt, a message, a list of messages, or a provider's whole request."""
    if request is None:
        return None
    instructions = None
    if isinstance(request, dict) and (history := first_of(request, "messages", "input", "prompt")) is not None:
        instructions, request = first_of(request, "system", "instructions"), history
    return system_messages(instructions) + [read_message(sent, "user") for sent in as_list(request)]


def response_messages(response: Any) -> list[Message] | None:
    """From an answer, a message, a list of messages, or a provider's whole response."""
    if response is None:
        return None
    whole = as_mapping(response)
    if "choices" in whole:
        response = [_choice(as_mapping(choice)) for choice in as_list(whole["choices"])]
    elif isinstance(whole.get("output"), list):
        response = whole["output"]
    return [read_message(sent, "assistant") for sent in as_list(response)]


def _choice(choice: dict[str, Any]) -> dict[str, Any]:
    sent = as_mapping(choice.get("message")) or {"content": choice.get("text")}
    return {"role": "assistant", **sent, "finish_reason": choice.get("finish_reason")}
