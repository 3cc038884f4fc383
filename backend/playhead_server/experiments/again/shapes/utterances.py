"""Messages as every API can hold them: text, attachments, and tool calls paired with their results."""

import re
from collections import deque
from itertools import count
from typing import Any

from playhead_server.dialects.coerce import as_mapping, as_sent
from playhead_server.dialects.parts import read_parts
from playhead_server.dialects.types import Message, Part
from playhead_server.experiments.again.drafts import named
from playhead_server.experiments.again.shapes.prompts import Attachment, Call, Result, Utterance

_NOT_IN_AN_ID = re.compile(r"[^A-Za-z0-9_-]")
_RESULT_BLOCKS = ("text", "input_text", "image", "input_image", "document", "input_file")


class _CallIds:
    """Some frameworks record no ids. Their results answer the calls in order."""

    def __init__(self) -> None:
        self._numbers, self._unanswered = count(1), deque[str]()

    def of_call(self, recorded: object) -> str:
        if recorded:
            return _NOT_IN_AN_ID.sub("_", str(recorded))
        self._unanswered.append(made := f"call_{next(self._numbers)}")
        return made

    def of_result(self, recorded: object) -> str:
        if self._unanswered:
            return self._unanswered.popleft()
        return _NOT_IN_AN_ID.sub("_", str(recorded or "call"))


def read_utterances(history: list[Message], notes: list[str]) -> list[Utterance]:
    utterances: list[Utterance] = []
    ids = _CallIds()
    for message in history:
        role = "user" if message["role"] == "tool" else message["role"]
        # Responses lists one utterance's text and calls as items of their own, and Messages wants results together.
        continues = utterances and utterances[-1].role == role and (role == "assistant" or not utterances[-1].content)
        if not continues:
            utterances.append(Utterance(role))
        for part in message["parts"]:
            _add(utterances[-1], part, ids, notes)
    return [utterance for utterance in utterances if utterance.results or utterance.content or utterance.calls]


def _add(utterance: Utterance, part: Part, ids: _CallIds, notes: list[str]) -> None:
    if part["type"] == "text":
        utterance.content += [part["content"]] if part["content"] else []
    elif part["type"] == "tool_call" and utterance.role == "assistant":
        arguments = {} if part["arguments"] is None else part["arguments"]
        utterance.calls.append(Call(ids.of_call(part["id"]), part["name"] or "unnamed", arguments))
    elif part["type"] == "tool_call_response":
        utterance.results.append(Result(ids.of_result(part["id"]), _result_text(part["response"], notes)))
    elif utterance.role == "user" and (attachment := _attachment(part)):
        utterance.content.append(attachment)
    else:
        notes.append(f"Left out the {_sort_of(part)} parts of {utterance.role} messages.")


def _result_text(response: Any, notes: list[str]) -> str:
    is_listed = isinstance(response, list) and response
    if not is_listed or any(as_mapping(block).get("type") not in _RESULT_BLOCKS for block in response):
        return as_sent(response)
    parts = read_parts(response)
    notes += [f"Left out the {_sort_of(part)} parts of tool results." for part in parts if part["type"] != "text"]
    return "\n\n".join(part["content"] for part in parts if part["type"] == "text")


def _attachment(part: Part) -> Attachment | None:
    match part:
        case {"type": "uri", "modality": "image", "uri": str(address)} if address.startswith(("https:", "http:")):
            return Attachment(is_image=True, address=address)
        case {"type": "blob", "mime_type": str(mime_type), "content": str(content)}:
            if mime_type.startswith("image/") or mime_type == "application/pdf":
                return Attachment(mime_type.startswith("image/"), mime_type=mime_type, content=content)
    return None


def _sort_of(part: Part) -> str:
    return named(part.get("modality") or part["type"])
