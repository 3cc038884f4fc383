"""OpenAI's Chat Completions, and the many services that imitate it."""

from collections.abc import Iterable

from playhead._providers.values import (
    Object,
    Usage,
    as_count,
    as_list,
    as_object,
    grow,
    in_order,
    objects_in,
    openai_usage,
)

# Some services repeat these in every delta. Any other text is a piece of something longer.
_WHOLE = frozenset({"role", "id", "type", "name", "format"})
_CHUNK_ONLY = frozenset({"choices", "object", "obfuscation"})


def assemble(chunks: Iterable[Object]) -> Object:
    completion: Object = {"object": "chat.completion"}
    choices: dict[int, Object] = {}
    calls: dict[int, dict[int, Object]] = {}
    for chunk in chunks:
        # Azure opens with a chunk whose id and model are empty.
        completion |= {key: value for key, value in chunk.items() if value and key not in _CHUNK_ONLY}
        for sent in objects_in(chunk.get("choices")):
            index = as_count(sent.get("index")) or 0
            blank = {"index": index, "message": {"role": "assistant", "content": None}, "finish_reason": None}
            choice = choices.setdefault(index, blank)
            delta = dict(as_object(sent.get("delta")))
            for call in objects_in(delta.pop("tool_calls", None)):
                _add_to_call(calls.setdefault(index, {}), call)
            _merge(choice["message"], delta)
            _merge(choice, {"logprobs": sent.get("logprobs")})
            choice["finish_reason"] = sent.get("finish_reason") or choice["finish_reason"]
    for index, made in calls.items():
        choices[index]["message"]["tool_calls"] = in_order(made)
    return completion | {"choices": in_order(choices)}


def _add_to_call(calls: dict[int, Object], delta: Object) -> None:
    index = as_count(delta.pop("index", None))
    if index is None:
        # Without an index, only a new id tells one call from the next.
        index = next(reversed(calls), 0)
        if calls and delta.get("id") not in (None, "", calls[index].get("id")):
            index += 1
    _merge(calls.setdefault(index, {"type": "function"}), delta)


def _merge(target: Object, delta: Object) -> None:
    for key, value in delta.items():
        if isinstance(value, dict):
            target[key] = as_object(target.get(key))
            _merge(target[key], value)
        elif isinstance(value, list):
            target[key] = as_list(target.get(key))
            target[key].extend(value)
        elif isinstance(value, str) and key not in _WHOLE:
            grow(target, key, value)
        elif value not in (None, ""):
            target[key] = value


def finish_reasons(completion: Object) -> list[object]:
    return [choice.get("finish_reason") for choice in objects_in(completion.get("choices"))]


def usage(completion: Object) -> Usage:
    return openai_usage(completion, "prompt_tokens", "completion_tokens")
