"""Message parts from any provider, in the shape of OpenTelemetry GenAI."""

import re
from collections.abc import Callable
from typing import Any

from playhead_server.dialects.coerce import as_list, as_mapping, as_name, as_text, decoded_structure
from playhead_server.dialects.types import Part

_DATA_URL = re.compile(r"data:([\w.+-]{1,64}/[\w.+-]{1,128})[^,]{0,256};base64,")
Block = dict[str, Any]


def first_of(block: Block, *keys: str) -> Any:
    for key in keys:
        if (value := block.get(key)) is not None:
            return value
    return None


def text_part(text: Any, part_type: str = "text") -> Part:
    return {"type": part_type, "content": as_text(text) or ""}


def tool_call_part(call: Block) -> Part:
    function = as_mapping(call.get("function")) or call
    return {
        "type": "tool_call",
        "id": as_name(first_of(call, "call_id", "id")),
        "name": as_name(function.get("name")),
        "arguments": decoded_structure(first_of(function, "arguments", "input", "args")),
    }


def tool_result_part(call_id: Any, response: Any) -> Part:
    return {"type": "tool_call_response", "id": as_name(call_id), "response": decoded_structure(response)}


def media_part(modality: str, url: Any) -> Part:
    address = as_text(url) or ""
    if inline := _DATA_URL.match(address):
        return _blob(modality, inline[1], address[inline.end() :])
    return {"type": "uri", "modality": modality, "uri": address}


def _blob(modality: str, mime_type: Any, content: Any) -> Part:
    return {"type": "blob", "modality": modality, "mime_type": as_name(mime_type), "content": as_text(content) or ""}


def _text(block: Block) -> Part:
    return text_part(first_of(block, "content", "text", "refusal"))


def _reasoning(block: Block) -> Part:
    text = first_of(block, "content", "thinking", "text", "summary")
    if isinstance(text, list):
        text = "\n\n".join(as_text(as_mapping(piece).get("text", piece)) or "" for piece in text)
    return text_part(text, "reasoning")


def _tool_result(block: Block) -> Part:
    call_id = first_of(block, "tool_use_id", "call_id", "id")
    return tool_result_part(call_id, first_of(block, "response", "result", "output", "content"))


def _media(modality: str) -> Callable[[Block], Part]:
    def read(block: Block) -> Part:
        source = first_of(block, "source", "image_url", "input_audio", "file") or block
        if not isinstance(source, dict):
            return media_part(modality, source)
        if url := first_of(source, "url", "file_data"):
            return media_part(modality, url)
        if "data" in source:
            mime_type = source.get("media_type") or ("format" in source and f"{modality}/{source['format']}")
            return _blob(modality, mime_type, source["data"])
        return block

    return read


_READERS: dict[str, Callable[[Block], Part]] = {
    **dict.fromkeys(["text", "input_text", "output_text", "refusal"], _text),
    **dict.fromkeys(["reasoning", "thinking"], _reasoning),
    **dict.fromkeys(["tool_call", "tool_use", "function_call"], tool_call_part),
    **dict.fromkeys(["tool_call_response", "tool_result", "function_call_output"], _tool_result),
    **dict.fromkeys(["image", "image_url", "input_image"], _media("image")),
    **dict.fromkeys(["audio", "input_audio"], _media("audio")),
    **dict.fromkeys(["document", "file", "input_file"], _media("file")),
}


def read_part(block: Any) -> Part:
    """A part of an unknown type is kept as it is, so that it still shows."""
    if not isinstance(block, dict):
        return text_part(block)
    part_type = as_name(block.get("type"))
    if part_type is None:
        return text_part(block["text"]) if "text" in block else {**block, "type": "unknown"}
    reader = _READERS.get(part_type)
    return reader(block) if reader else {**block, "type": part_type}


def read_parts(content: Any) -> list[Part]:
    return [read_part(block) for block in as_list(content) if block is not None and block != ""]
