"""What the end user said and was told, out of an agent's input and output."""

import re
from collections.abc import Sequence
from typing import Any

from playhead_server.dialects.coerce import as_mapping, as_sent
from playhead_server.dialects.messages import request_messages, response_messages
from playhead_server.dialects.parts import text_part
from playhead_server.dialects.titles import unwrapped, words_of
from playhead_server.dialects.types import Content, Message, Part

_SEEN_BY_THE_USER = ("text", "blob", "uri")
_ANSWER_KEYS = (
    *("final_output", "final_answer", "answer", "reply", "response", "output", "result", "raw"),
    *("text", "content", "message"),
)
_MAX_DEPTH = 4
_REPR = re.compile(r"[A-Z]\w*\(\w+=")


def question_in(content: Content) -> list[Part]:
    sent = content.input
    is_dialogue = isinstance(sent, list) or as_mapping(sent).keys() & {"messages", "role"}
    messages = content.input_messages or (request_messages(sent) if is_dialogue else None)
    if parts := _last_words(messages or [], "user"):
        return [part | {"content": unwrapped(part["content"])} if part["type"] == "text" else part for part in parts]
    return [text_part(words)] if (words := words_of(content)) else []


def answer_in(content: Content) -> list[Part]:
    """Empty where the output is of no known shape."""
    return _last_words(content.output_messages[-1:], "assistant") if content.output_messages else _dig(content.output)


def is_a_cut_repr(output: Any) -> bool:
    """As LlamaIndex's instrumentor records the end of a workflow. It holds the start of the answer at most."""
    return isinstance(output, str) and output.endswith("...") and _REPR.match(output) is not None


def as_it_is(content: Content) -> list[Part]:
    return (
        [] if content.output in (None, "", {}, []) or content.output_messages else [text_part(as_sent(content.output))]
    )


def _dig(output: Any, depth: int = 0) -> list[Part]:
    if isinstance(output, str):
        return [text_part(output)] if output else []
    if isinstance(output, list) and output and isinstance(output[0], str):
        # As from `return answer, sources`.
        return [] if all(isinstance(one, str) for one in output) else _dig(output[0])
    fields = as_mapping(output)
    if "messages" in fields:
        return _last_words((request_messages(output) or [])[-1:], "assistant")
    if fields.keys() & {"role", "choices", "candidates"}:
        return _last_words(response_messages(output) or [], "assistant")
    nested = (_dig(fields[key], depth + 1) for key in _ANSWER_KEYS if key in fields and depth < _MAX_DEPTH)
    return next(filter(None, nested), [])


def _last_words(messages: Sequence[Message], role: str) -> list[Part]:
    said = ([part for part in one["parts"] if _is_shown(part)] for one in reversed(messages) if one["role"] == role)
    return next(filter(None, said), [])


def _is_shown(part: Part) -> bool:
    return part["type"] in _SEEN_BY_THE_USER and part.get("content") != ""
