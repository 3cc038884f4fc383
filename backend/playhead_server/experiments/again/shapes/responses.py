"""A prompt as a request to Responses."""

from playhead._providers.values import Object
from playhead._wire import given
from playhead_server.dialects.coerce import as_sent
from playhead_server.experiments.again.shapes.prompts import Attachment, Call, Prompt, Tool, Utterance


def write(prompt: Prompt) -> Object:
    request: Object = {"input": [item for utterance in prompt.utterances for item in _items(utterance)]}
    if prompt.tools:
        request["tools"] = list(map(_function, prompt.tools))
    if name := prompt.settings.pop("chosen_tool", None):
        request["tool_choice"] = {"type": "function", "name": name}
    text = prompt.take("verbosity")
    if schema := prompt.settings.pop("json_schema", None):
        text["format"] = {"type": "json_schema"} | schema
    if prompt.settings.pop("json_object", None):
        text["format"] = {"type": "json_object"}
    request |= given(text=text or None, reasoning=prompt.take(effort="reasoning_effort") or None)
    return request | prompt.take(
        *("temperature", "top_p", "tool_choice", "parallel_tool_calls", "previous_response_id"),
        max_output_tokens="max_tokens",
    )


def _items(utterance: Utterance) -> list[Object]:
    results = [{"type": "function_call_output", "call_id": one.id, "output": one.text} for one in utterance.results]
    content = list(map(_part, utterance.content)) if utterance.has_attachments else utterance.text
    said = [{"role": utterance.role, "content": content}] if content else []
    return [*results, *said, *map(_call, utterance.calls)]


def _part(piece: str | Attachment) -> Object:
    if isinstance(piece, str):
        return {"type": "input_text", "text": piece}
    if piece.is_image:
        return {"type": "input_image", "image_url": piece.url, "detail": "auto"}
    return {"type": "input_file", "filename": "document.pdf", "file_data": piece.url}


def _call(call: Call) -> Object:
    return {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": as_sent(call.arguments)}


def _function(tool: Tool) -> Object:
    # Unlike the other two, this API is strict unless told otherwise.
    fields = given(name=tool.name, description=tool.description, parameters=tool.schema, strict=tool.is_strict)
    return {"type": "function"} | fields
