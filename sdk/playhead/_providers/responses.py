"""OpenAI's Responses."""

from collections.abc import Iterable

from playhead._providers.values import (
    Object,
    Usage,
    as_count,
    as_list,
    as_name,
    as_object,
    grow,
    in_order,
    openai_usage,
)

# For each delta, the item's list that it adds to (None for the item itself) and the field.
_DELTAS = {
    "response.output_text.delta": ("content", "text"),
    "response.refusal.delta": ("content", "refusal"),
    "response.reasoning_text.delta": ("content", "text"),
    "response.reasoning_summary_text.delta": ("summary", "text"),
    "response.function_call_arguments.delta": (None, "arguments"),
    "response.mcp_call_arguments.delta": (None, "arguments"),
    "response.custom_tool_call_input.delta": (None, "input"),
    "response.code_interpreter_call_code.delta": (None, "code"),
}
_NEW_PARTS = {"response.content_part.added": "content", "response.reasoning_summary_part.added": "summary"}


def assemble(events: Iterable[Object]) -> Object:
    """The last event holds the whole response. The deltas matter when the stream ends before it."""
    response: Object = {"object": "response"}
    items: dict[int, Object] = {}
    for event in events:
        kind, index = as_name(event.get("type")) or "", as_count(event.get("output_index")) or 0
        if isinstance(event.get("response"), dict):
            response |= {key: value for key, value in event["response"].items() if key != "error" or value}
        elif kind in ("response.output_item.added", "response.output_item.done"):
            items[index] = as_object(event.get("item"))
        elif kind == "error" or event.get("error"):
            response["error"] = event.get("error") or {"code": event.get("code"), "message": event.get("message")}
        elif index in items:
            _add_to_item(items[index], kind, event)
    return response | {"output": response.get("output") or in_order(items)}


def _add_to_item(item: Object, kind: str, event: Object) -> None:
    if name := _NEW_PARTS.get(kind):
        item[name] = as_list(item.get(name))
        item[name].append(event.get("part"))
    elif kind in _DELTAS:
        name, field = _DELTAS[kind]
        if name is None:
            grow(item, field, event.get("delta"))
        elif parts := as_list(item.get(name)):
            grow(as_object(parts[-1]), field, event.get("delta"))


def finish_reasons(response: Object) -> list[object]:
    if response.get("status") in ("queued", "in_progress"):
        return []
    return [as_object(response.get("incomplete_details")).get("reason") or response.get("status")]


def usage(response: Object) -> Usage:
    return openai_usage(response, "input_tokens", "output_tokens")
