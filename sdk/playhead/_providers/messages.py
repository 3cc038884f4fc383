"""Anthropic's Messages."""

from collections.abc import Iterable

from playhead._providers.values import Object, Usage, as_count, as_list, as_object, grow, in_order, parse_object


def assemble(events: Iterable[Object]) -> Object:
    message: Object = {"type": "message", "role": "assistant"}
    blocks: dict[int, Object] = {}
    for event in events:
        index = as_count(event.get("index")) or 0
        match event.get("type"):
            case "message_start":
                message |= as_object(event.get("message"))
                # The count at the start is a placeholder, and would understate a stream that is cut short.
                as_object(message.get("usage")).pop("output_tokens", None)
            case "content_block_start":
                blocks[index] = as_object(event.get("content_block"))
            case "content_block_delta" if index in blocks:
                _add_to_block(blocks[index], as_object(event.get("delta")))
            case "message_delta":
                counts = {key: value for key, value in as_object(event.get("usage")).items() if value is not None}
                message |= as_object(event.get("delta")) | {"usage": as_object(message.get("usage")) | counts}
            case "error":
                message["error"] = event.get("error") or {"type": "error"}
    for block in blocks.values():
        if arguments := str(block.pop("partial_json", "")):
            parsed = parse_object(arguments)
            block["input"] = arguments if parsed is None else parsed
    return message | {"content": in_order(blocks) or as_list(message.get("content"))}


def _add_to_block(block: Object, delta: Object) -> None:
    if "citation" in delta:
        block["citations"] = as_list(block.get("citations"))
        block["citations"].append(delta["citation"])
    # Text, thinking, a signature and a tool's arguments all arrive under the name of the field that they extend.
    for field, piece in delta.items():
        if field != "type":
            grow(block, field, piece)


def finish_reasons(message: Object) -> list[object]:
    return [message.get("stop_reason")]


def usage(message: Object) -> Usage:
    counts = as_object(message.get("usage"))
    uncached = as_count(counts.get("input_tokens"))
    read = as_count(counts.get("cache_read_input_tokens"))
    written = as_count(counts.get("cache_creation_input_tokens"))
    return Usage(
        input_tokens=None if uncached is None else uncached + (read or 0) + (written or 0),
        output_tokens=as_count(counts.get("output_tokens")),
        cache_read=read,
        cache_write=written,
    )
