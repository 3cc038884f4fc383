"""Messages from any provider's request or response, as `{role, parts}`."""

from typing import Any

from playhead_server.dialects import langchain
from playhead_server.dialects.coerce import as_list, as_mapping, as_name, as_text
from playhead_server.dialects.cuts import salvaged
from playhead_server.dialects.documents import read_documents
from playhead_server.dialects.parts import first_of, read_part, read_parts, text_part, tool_call_part, tool_result_part
from playhead_server.dialects.types import Content, Kind, Message, Part

_ROLES = {
    **dict.fromkeys(["system", "developer"], "system"),
    **dict.fromkeys(["user", "human"], "user"),
    **dict.fromkeys(["assistant", "ai", "model", "tool-call"], "assistant"),
    **dict.fromkeys(["tool", "function", "tool-response"], "tool"),
}
_HISTORY_KEYS = ("messages", "contents", "input", "prompt", "prompts")
_INSTRUCTION_KEYS = ("system", "instructions", "system_instruction", "systemInstruction")
_MESSAGE_KEYS = ("role", "parts", "tool_calls", "blocks")


def message(role: Any, parts: list[Part], default_role: str) -> Message:
    # Anthropic and Pydantic AI give tool results to the model as the user's words.
    if parts and all(part["type"] == "tool_call_response" for part in parts):
        return {"role": "tool", "parts": parts}
    return {"role": _ROLES.get((as_name(role) or "").lower(), default_role), "parts": parts}


def read_message(sent: Any, default_role: str) -> Message:
    if isinstance(sent, list) and len(sent) == 2 and isinstance(sent[0], str) and sent[0] in _ROLES:
        return message(sent[0], read_parts(sent[1]), default_role)
    sent = langchain.as_message(sent)
    if not isinstance(sent, dict):
        return message(None, read_parts(sent), default_role)
    if not _is_message(sent):
        # The Responses API lists tool calls and reasoning beside its messages.
        part = read_part(sent)
        return message("assistant" if part["type"] in ("tool_call", "reasoning") else None, [part], default_role)
    read = message(sent.get("role"), _parts_of(sent), default_role)
    if name := as_name(sent.get("name")):
        read["name"] = name
    if finish_reason := as_name(first_of(sent, "finish_reason", "stop_reason", "finishReason")):
        read["finish_reason"] = finish_reason
    return read


def _is_message(sent: dict[str, Any]) -> bool:
    return any(key in sent for key in _MESSAGE_KEYS) or ("content" in sent and sent.get("type") in (None, "message"))


def _parts_of(sent: dict[str, Any]) -> list[Part]:
    if sent.get("parts") is not None:
        return read_parts(sent["parts"])
    extra = as_mapping(sent.get("additional_kwargs"))
    content = first_of(sent, "content", "blocks", "refusal")
    if (call_id := sent.get("tool_call_id") or extra.get("tool_call_id")) is not None:
        return [tool_result_part(call_id, content)]
    reasoning = sent.get("reasoning_content")
    parts = [*([text_part(reasoning, "reasoning")] if reasoning else []), *read_parts(content)]
    # A call may be listed both among the content and beside it.
    listed = {part["id"] for part in parts if part["type"] == "tool_call"}
    calls = as_list(first_of(sent, "tool_calls", "toolCalls", "function_call") or extra.get("tool_calls"))
    return parts + [call for call in map(tool_call_part, map(as_mapping, calls)) if call["id"] not in listed]


def system_messages(instructions: Any) -> list[Message]:
    parts = read_parts(first_of(as_mapping(instructions), "parts") or instructions)
    return [{"role": "system", "parts": parts}] if parts else []


def request_messages(request: Any) -> list[Message] | None:
    """From a prompt, a message, a list of messages, or a provider's whole request."""
    request = salvaged(request)
    if request is None:
        return None
    instructions = None
    if isinstance(request, dict) and (history := first_of(request, *_HISTORY_KEYS)) is not None:
        instructions = first_of(request | as_mapping(request.get("config")), *_INSTRUCTION_KEYS)
        request = history
    history = as_list(request)
    # LangChain sends a batch of prompts.
    if len(history) == 1 and isinstance(history[0], list) and not any(isinstance(one, str) for one in history[0]):
        history = history[0]
    return system_messages(instructions) + [read_message(sent, "user") for sent in history]


def response_messages(response: Any) -> list[Message] | None:
    """From an answer, a message, a list of messages, or a provider's whole response."""
    response = salvaged(response)
    if response is None:
        return None
    return [read_message(sent, "assistant") for sent in as_list(_answers(response))]


def _answers(response: Any) -> Any:
    whole = as_mapping(response)
    choices = as_list(first_of(whole, "choices", "candidates"))
    if choices and all(
        as_mapping(choice).keys() & {"message", "content", "text", "finish_reason", "finishReason"}
        for choice in choices
    ):
        return [_choice(choice) for choice in choices]
    if "generations" in whole:
        return langchain.generated(whole)
    if isinstance(whole.get("output"), list):
        return whole["output"]
    whole = as_mapping(whole.get("output")) or whole
    if isinstance(whole.get("message"), dict) or "parts" in as_mapping(whole.get("content")):
        return _choice(whole)
    # An answer that was asked for as JSON is still the model's text.
    is_known = not whole or whole.keys() & {*_MESSAGE_KEYS, "type"} or whole.keys() == {"content"}
    return response if is_known else as_text(response)


def _choice(choice: dict[str, Any]) -> dict[str, Any]:
    sent = as_mapping(first_of(choice, "message", "content")) or {"content": choice.get("text")}
    return {"role": "assistant", **sent, "finish_reason": first_of(choice, "finish_reason", "finishReason")}


def exchange(sent: Any, received: Any, kind: Kind) -> Content:
    """For conventions that give any span one input and one output."""
    if kind is Kind.LLM_CALL:
        return Content(sent, received, request_messages(sent), response_messages(received))
    return Content(sent, received, documents=read_documents(received) if kind is Kind.QUERY_EXECUTE else None)
