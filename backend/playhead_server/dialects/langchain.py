"""LangChain's objects, which several conventions pass on in one of its serialisations."""

from typing import Any

from playhead_server.dialects.coerce import as_list, as_mapping, as_name, decoded_structure
from playhead_server.dialects.parts import first_of

_ROLES = {"system": "system", "human": "user", "ai": "assistant", "tool": "tool", "function": "tool", "chat": "user"}


def fields_of(value: Any) -> Any:
    """The fields of `{"lc": 1, "id": [..., class], "kwargs": ...}` or `{"type": "ai", "data": ...}`."""
    if not isinstance(value, dict):
        return value
    if "lc" in value and isinstance(value.get("kwargs"), dict):
        return {"type": (as_list(value.get("id")) or [None])[-1], **value["kwargs"]}
    if isinstance(value.get("data"), dict) and _role(value):
        return {"type": value["type"], **value["data"]}
    return value


def _role(fields: dict[str, Any]) -> str | None:
    return _ROLES.get((as_name(fields.get("type")) or "").lower().removesuffix("chunk").removesuffix("message"))


def as_message(value: Any) -> Any:
    """A LangChain message in OpenAI's shape. Anything else is returned as it is."""
    fields = fields_of(value)
    if not isinstance(fields, dict) or "content" not in fields or (role := _role(fields)) is None:
        return value
    extra = as_mapping(fields.get("additional_kwargs"))
    return {
        "role": role,
        **fields,
        "tool_calls": fields.get("tool_calls") or extra.get("tool_calls"),
        "reasoning_content": extra.get("reasoning_content"),
        "finish_reason": first_of(as_mapping(fields.get("response_metadata")), "finish_reason", "stop_reason"),
    }


def generated(result: dict[str, Any]) -> list[Any]:
    """The messages of an LLMResult."""
    generations = [as_mapping(fields_of(one)) for group in as_list(result["generations"]) for one in as_list(group)]
    return [generation.get("message") or generation.get("text") or "" for generation in generations]


def tool_output(value: Any) -> Any:
    """What a tool returned, out of the ToolMessage that LangChain made of it."""
    fields = as_mapping(fields_of(value))
    return decoded_structure(fields["content"]) if "content" in fields and _role(fields) == "tool" else value
