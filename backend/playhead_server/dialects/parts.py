"""Message parts from any provider, in the shape of OpenTelemetry GenAI."""

import re
from collections.abc import Callable
from typing import Any

from playhead_server.dialects.coerce import as_list, as_mapping, as_name, as_text, decoded_structure
from playhead_server.dialects.types import Part

_DATA_URL = re.compile(r"data:([\w.+-]{1,64}/[\w.+-]{1,128})[^,]{0,256};base64,")
_URL = re.compile(r"data:|[a-z][a-z0-9+.-]{1,15}://|@@@")
_MODALITIES = ("image", "audio", "video")
_MEDIA_KEYS = ("url", "file_data", "file_uri", "fileUri", "file_url", "data", "bytes", "base64", "image", "content")
_VERCEL_RESULTS = ("text", "json", "error-text", "error-json", "content")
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
        "id": as_name(first_of(call, "call_id", "toolCallId", "toolUseId", "tool_call_id", "id")),
        "name": as_name(first_of(function, "name", "toolName", "tool_name")),
        "arguments": decoded_structure(first_of(function, "arguments", "input", "args", "tool_kwargs")),
    }


def tool_result_part(call_id: Any, response: Any) -> Part:
    return {"type": "tool_call_response", "id": as_name(call_id), "response": tool_result(response)}


def tool_result(response: Any) -> Any:
    """Without the wrapping that some providers put around a single value."""
    if isinstance(response, list) and len(response) == 1 and isinstance(block := response[0], dict):
        if block.keys() in ({"text"}, {"json"}) or (block.keys() == {"type", "text"} and block["type"] == "text"):
            response = first_of(block, "text", "json")
    elif isinstance(response, dict) and response.keys() == {"type", "value"} and response["type"] in _VERCEL_RESULTS:
        response = response["value"]
    return decoded_structure(response)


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
    fields = as_mapping(block.get("reasoningText")) or block
    text = next(filter(None, map(fields.get, ("content", "thinking", "reasoning", "text", "summary"))), None)
    if isinstance(text, list):
        text = "\n\n".join(as_text(as_mapping(piece).get("text", piece)) or "" for piece in text)
    return text_part(text, "reasoning")


def _tool_result(block: Block) -> Part:
    call_id = first_of(block, "tool_use_id", "call_id", "toolCallId", "toolUseId", "id")
    return tool_result_part(call_id, first_of(block, "response", "result", "output", "content"))


def _media(modality: str | None) -> Callable[[Block], Part]:
    def read(block: Block) -> Part:
        source = first_of(block, "source", "image_url", "input_audio", "file")
        fields = block | (source if isinstance(source, dict) else {"url": source} if source else {})
        mime_type = as_name(first_of(fields, "media_type", "mediaType", "mime_type", "mimeType", "image_mimetype"))
        family = (mime_type or "").partition("/")[0]
        kind = family if family in _MODALITIES else modality or "file"
        if mime_type is None and (short := as_name(fields.get("format"))):
            mime_type = f"{kind if kind in _MODALITIES else 'application'}/{short}"
        content = as_text(first_of(fields, *_MEDIA_KEYS))
        if not content:
            return {**block, "type": as_name(block.get("type")) or kind}
        return media_part(kind, content) if _URL.match(content) else _blob(kind, mime_type, content)

    return read


_READERS: dict[str, Callable[[Block], Part]] = {
    **dict.fromkeys(["text", "input_text", "output_text", "refusal"], _text),
    **dict.fromkeys(["reasoning", "thinking"], _reasoning),
    **dict.fromkeys(["tool_call", "tool-call", "tool_use", "function_call"], tool_call_part),
    **dict.fromkeys(["tool_call_response", "tool-result", "tool_result", "function_call_output"], _tool_result),
    **dict.fromkeys(["image", "image_url", "image-url", "input_image"], _media("image")),
    **dict.fromkeys(["audio", "audio-url", "input_audio"], _media("audio")),
    **dict.fromkeys(["document", "document-url", "file", "input_file", "binary", "media"], _media(None)),
}
# Gemini and Bedrock name a block by its one key, rather than by a type.
_KEYED_READERS: dict[str, Callable[[Block], Part]] = {
    **dict.fromkeys(["function_call", "functionCall", "toolUse"], tool_call_part),
    **dict.fromkeys(["function_response", "functionResponse", "toolResult"], _tool_result),
    **dict.fromkeys(["inline_data", "inlineData", "file_data", "fileData", "document"], _media(None)),
    "image": _media("image"),
    "reasoningContent": _reasoning,
}


def read_part(block: Any) -> Part:
    """A part of an unknown type is kept as it is, so that it still shows."""
    if not isinstance(block, dict):
        return text_part(block)
    if part_type := as_name(first_of(block, "type", "block_type")):
        reader = _READERS.get(part_type)
        return reader(block) if reader else {**block, "type": part_type}
    if block.get("text") is not None:
        return text_part(block["text"], "reasoning" if block.get("thought") else "text")
    for key, keyed_reader in _KEYED_READERS.items():
        if isinstance(block.get(key), dict):
            return keyed_reader(block[key])
    return {**block, "type": "unknown"}


def read_parts(content: Any) -> list[Part]:
    return [read_part(block) for block in as_list(content) if block is not None and block != ""]


def blocks_in(text: Any) -> Any:
    """Where content must be text, a list of blocks is sent as JSON. A user who types JSON still gets their text."""
    blocks = decoded_structure(text)
    if isinstance(text, str) and isinstance(blocks, list) and blocks and all(map(_is_block, blocks)):
        return blocks
    return text


def _is_block(block: Any) -> bool:
    fields = as_mapping(block)
    if "type" in fields:
        return as_name(fields["type"]) in _READERS or fields["type"] in ("blob", "uri")
    return fields.keys() == {"text"} or any(isinstance(fields.get(key), dict) for key in _KEYED_READERS)
