"""A prompt as a request to Messages."""

from itertools import dropwhile

from playhead._providers.values import Object
from playhead._wire import given
from playhead_server.experiments.again.drafts import named
from playhead_server.experiments.again.shapes.prompts import Attachment, Call, Prompt, Tool, Utterance

_USUAL_MAX_TOKENS = 4096


def write(prompt: Prompt) -> Object:
    request = given(system=_instructions(prompt) or None)
    request["messages"] = [
        _message(utterance, prompt.notes) for utterance in prompt.utterances if utterance.role != "system"
    ]
    if prompt.tools:
        request |= given(tools=list(map(_tool, prompt.tools)), tool_choice=_tool_choice(prompt))
    if schema := prompt.settings.pop("json_schema", None):
        request["output_config"] = {"format": {"type": "json_schema", "schema": schema.get("schema", {})}}
    if "max_tokens" not in prompt.settings:
        request["max_tokens"] = _USUAL_MAX_TOKENS
        prompt.notes.append(f"Set max_tokens to {_USUAL_MAX_TOKENS:,}: Messages needs a limit, and none was recorded.")
    # Anthropic's client no longer takes temperature, top_p or top_k, so they are reported as left out.
    return request | prompt.take("max_tokens", stop_sequences="stop")


def _instructions(prompt: Prompt) -> str:
    if any(
        utterance.role == "system"
        for utterance in dropwhile(lambda utterance: utterance.role == "system", prompt.utterances)
    ):
        prompt.notes.append("Moved later system messages to the start, where Messages has them.")
    return "\n\n".join(utterance.text for utterance in prompt.utterances if utterance.role == "system")


def _message(utterance: Utterance, notes: list[str]) -> Object:
    if not (utterance.results or utterance.calls or utterance.has_attachments):
        return {"role": utterance.role, "content": utterance.text}
    results = [
        {"type": "tool_result", "tool_use_id": result.id, "content": result.text} for result in utterance.results
    ]
    calls = [_call(call, notes) for call in utterance.calls]
    return {"role": utterance.role, "content": [*results, *map(_block, utterance.content), *calls]}


def _block(piece: str | Attachment) -> Object:
    if isinstance(piece, str):
        return {"type": "text", "text": piece}
    inline = {"type": "base64", "media_type": piece.mime_type, "data": piece.content}
    source = {"type": "url", "url": piece.address} if piece.address else inline
    return {"type": "image" if piece.is_image else "document", "source": source}


def _call(call: Call, notes: list[str]) -> Object:
    if not (is_object := isinstance(call.arguments, dict)) and call.arguments:
        notes.append(f"Left out the arguments of a call of {named(call.name)}: Messages takes only an object.")
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments if is_object else {}}


def _tool(tool: Tool) -> Object:
    return given(name=tool.name, description=tool.description, input_schema=tool.schema, strict=tool.is_strict or None)


def _tool_choice(prompt: Prompt) -> Object | None:
    name, mode = prompt.settings.pop("chosen_tool", None), prompt.settings.pop("tool_choice", None)
    is_serial = prompt.settings.pop("parallel_tool_calls", None) is False and mode != "none"
    if not (name or mode or is_serial):
        return None
    kind = "tool" if name else "any" if mode == "required" else mode or "auto"
    return given(type=kind, name=name, disable_parallel_tool_use=is_serial or None)
