"""What an event took in and gave out, as digests that leave out whatever differs on every run."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

Event = Mapping[str, Any]

_RUN_KEYS = frozenset({"tool_call_id", "tool_use_id", "toolCallId", "toolUseId", "function_call_id"})
# An order's `id` or `created_at` is a real difference. That of a message, a tool call or a response is not.
_ENVELOPE_KEYS = _RUN_KEYS | {
    *("id", "call_id", "run_id", "response_id", "responseId", "provider_response_id", "system_fingerprint"),
    *("created", "created_at", "timestamp", "usage", "usage_metadata", "response_metadata"),
    *("signature", "encrypted_content"),
}
_ENVELOPE_MARKS = ("tool_calls", "tool_call_id", "additional_kwargs", "part_kind")
_ENVELOPE_PAIRS = (
    *(("role", "content"), ("role", "parts"), ("parts", "model_name")),
    *(("name", "args"), ("name", "arguments"), ("name", "response")),
)
_ENVELOPE_TYPES = (
    *("tool_call", "tool_call_response", "tool_use", "function", "function_call", "function_call_output"),
    *("reasoning", "thinking", "chat.completion", "response", "human", "ai", "system"),
)
_DATA_KINDS = ("tool.call", "query.execute", "memory.read", "memory.write", "memory.delete")
_DATA_KEYS = ("arguments", "args", "response")
# Within text too, since some frameworks record an object as its repr.
_RUN_TEXT = re.compile(
    r"(?:call_|toolu_|chatcmpl-|resp_|run-|adk-)(?=[A-Za-z_-]{0,40}\d)[A-Za-z0-9-]{20,}"
    r"| at 0x[0-9a-fA-F]{6,16}>|created=\d{10}|Timing\(start_time=[^)]{0,100}\)"
)

_PARAMETER_PREFIXES = ("gen_ai.request.", "llm.request.", "ai.settings.")
_PARAMETER_BUNDLES = ("llm.invocation_parameters", "langfuse.observation.model.parameters")
_TOOL_DEFINITIONS = ("gen_ai.tool.definitions", "llm.tools.", "llm.request.functions.", "ai.prompt.tools")
_PARAMETERS = frozenset(
    {
        *("temperature", "top_p", "topP", "top_k", "topK", "seed", "frequency_penalty", "presence_penalty"),
        *("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "stop", "stop_sequences"),
        *("reasoning_effort", "reasoning", "thinking", "response_format", "tool_choice", "tools"),
    }
)


class Digests(NamedTuple):
    input: bytes
    newest: bytes | None
    """Of the last message alone, which stays equal after two histories have parted. None without any input."""
    output: bytes


def digest(value: object, *, is_data: bool = False) -> bytes:
    text = _RUN_TEXT.sub("*", json.dumps(_stable(value, is_data), sort_keys=True, default=repr))
    return joined(text.encode())


def joined(*digests: bytes) -> bytes:
    return hashlib.blake2b(b"".join(digests), digest_size=16).digest()


class PayloadReader:
    """Every model call resends the history, so the digests of the last call's messages are kept for the next."""

    def __init__(self) -> None:
        self._history: list[tuple[object, bytes]] = []

    def read(self, event: Event) -> Digests:
        is_data = event["kind"] in _DATA_KINDS
        if messages := event.get("input_messages"):
            known = self._history
            self._history = [
                known[index] if index < len(known) and known[index][0] == message else (message, digest(message))
                for index, message in enumerate(messages)
            ]
            given = [one for _, one in self._history]
        else:
            given = [] if event.get("input") is None else [digest(event["input"], is_data=is_data)]
        result = event.get("output_messages") or event.get("documents") or event.get("output")
        error = event.get("error") or {}
        return Digests(
            input=joined(*given, digest(_parameters(event)) if event["kind"] == "llm.call" else b""),
            newest=given[-1] if given else None,
            output=digest([result, error.get("type"), error.get("message")], is_data=is_data),
        )


def _stable(value: object, is_data: bool = False) -> object:
    """An application's own data may look like a message, so there only a framework's unmistakable marks count."""
    if isinstance(value, dict):
        is_envelope = any(mark in value for mark in _ENVELOPE_MARKS) or (not is_data and _is_envelope(value))
        ignored = _ENVELOPE_KEYS if is_envelope else _RUN_KEYS
        return {
            key: _stable(member, is_data or (is_envelope and key in _DATA_KEYS))
            for key, member in value.items()
            if key not in ignored
        }
    if isinstance(value, list):
        return [_stable(member, is_data) for member in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _is_envelope(value: dict[str, Any]) -> bool:
    return value.get("type", value.get("object")) in _ENVELOPE_TYPES or any(
        first in value and second in value for first, second in _ENVELOPE_PAIRS
    )


def _parameters(event: Event) -> dict[str, Any]:
    """What was asked of the model beside its messages."""
    attributes = event.get("attributes") or {}
    stated: dict[str, Any] = {}
    for bundle in (event.get("input"), *(_decoded(attributes.get(key)) for key in _PARAMETER_BUNDLES)):
        if isinstance(bundle, dict):
            stated |= bundle
    definitions = {}
    for key in attributes:
        if key.startswith(_TOOL_DEFINITIONS):
            definitions[key] = _decoded(attributes[key])
        elif key.startswith(_PARAMETER_PREFIXES):
            stated[key.split(".", 2)[2]] = attributes[key]
    return definitions | {name: stated[name] for name in _PARAMETERS if stated.get(name) is not None}


def _decoded(value: object) -> object:
    try:
        # Settings can nest deeper than a payload that the service decoded; those are compared as text.
        return _stable(json.loads(value)) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value
