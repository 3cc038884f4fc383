"""A prompt as a request to Chat Completions."""

from playhead._providers.values import Object
from playhead._wire import given
from playhead_server.dialects.coerce import as_sent
from playhead_server.experiments.again.shapes.prompts import Attachment, Call, Prompt, Tool, Utterance


def write(prompt: Prompt) -> Object:
    request: Object = {"messages": [message for utterance in prompt.utterances for message in _messages(utterance)]}
    if prompt.tools:
        request["tools"] = [{"type": "function", "function": _function(tool)} for tool in prompt.tools]
    if name := prompt.settings.pop("chosen_tool", None):
        request["tool_choice"] = {"type": "function", "function": {"name": name}}
    if schema := prompt.settings.pop("json_schema", None):
        request["response_format"] = {"type": "json_schema", "json_schema": schema}
    if prompt.settings.pop("json_object", None):
        request["response_format"] = {"type": "json_object"}
    return request | prompt.take(
        *("temperature", "top_p", "stop", "seed", "frequency_penalty", "presence_penalty", "tool_choice"),
        *("parallel_tool_calls", "reasoning_effort", "verbosity"),
        max_completion_tokens="max_tokens",
    )


def _messages(utterance: Utterance) -> list[Object]:
    results = [{"role": "tool", "tool_call_id": result.id, "content": result.text} for result in utterance.results]
    if not utterance.content and not utterance.calls:
        return results
    content = list(map(_part, utterance.content)) if utterance.has_attachments else utterance.text or None
    return [
        *results,
        {"role": utterance.role, "content": content} | given(tool_calls=list(map(_call, utterance.calls)) or None),
    ]


def _part(piece: str | Attachment) -> Object:
    if isinstance(piece, str):
        return {"type": "text", "text": piece}
    if piece.is_image:
        return {"type": "image_url", "image_url": {"url": piece.url}}
    return {"type": "file", "file": {"filename": "document.pdf", "file_data": piece.url}}


def _call(call: Call) -> Object:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": as_sent(call.arguments)}}


def _function(tool: Tool) -> Object:
    return given(name=tool.name, description=tool.description, parameters=tool.schema, strict=tool.is_strict or None)
