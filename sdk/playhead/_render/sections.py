"""What to show of each step's payload. History is resent with every call, and is shown only the first time."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from playhead._render.labels import counted
from playhead._render.outline import Fields
from playhead._render.parts import parts_text, value_text
from playhead._wire import SCORE_EVENT

# An agent's or a graph node's state, and a request in an unknown shape, have the history in a list near the top.
_STATEFUL_KINDS = ("agent.run", "span", "llm.call")
_STATE_DEPTH = 4

_Key = tuple[int, int]


class Section(NamedTuple):
    label: str
    text: str | None
    """None where the label is a remark of ours."""


class Sections:
    """Is given a conversation's steps in order."""

    def __init__(self) -> None:
        self._seen_by_models: set[_Key] = set()
        self._seen_by_others: set[_Key] = set()

    def of(self, event: Fields) -> list[Section]:
        # Apart, so that a model call shows a question even though the agent around it has shown it too.
        seen = self._seen_by_models if event["kind"] == "llm.call" else self._seen_by_others
        asked, answered = event.get("input_messages") or [], event.get("output_messages") or []
        keys = _keys([(message["role"], message["parts"]) for message in (*asked, *answered)])
        sections = list(_prompt(asked, keys, seen)) if asked else self._value(event, "input")
        seen.update(keys)
        if answered:
            sections += [_message(message, "output, ") for message in answered]
        elif event.get("documents"):
            sections += [_document(rank, document) for rank, document in enumerate(event["documents"], 1)]
        else:
            sections += self._value(event, "output")
        for reported in event.get("span_events") or ():
            if reported["name"] == SCORE_EVENT:
                fields = {key.removeprefix("gen_ai.evaluation."): item for key, item in reported["attributes"].items()}
                sections.append(Section("evaluation", value_text(fields)))
        if error := event.get("error"):
            summary = ": ".join(filter(None, [error.get("type"), error.get("message")]))
            sections.append(Section("error", "\n".join(filter(None, [summary, error.get("stacktrace")])) or "unknown"))
        return sections

    def _value(self, event: Fields, side: str) -> list[Section]:
        if (value := event.get(side)) is None:
            return []
        if event["kind"] in _STATEFUL_KINDS:
            value = self._without_history(value, _STATE_DEPTH)
        labels = {"input": "arguments", "output": "result"} if event["kind"] == "tool.call" else {}
        return [Section(labels.get(side, side), value_text(value))]

    def _without_history(self, value: Any, depth: int) -> Any:
        if depth and isinstance(value, dict):
            return {key: self._without_history(item, depth - 1) for key, item in value.items()}
        if not (depth and isinstance(value, list)):
            return value
        if len(value) <= 2 or not isinstance(value[0], dict | list):
            return [self._without_history(item, depth - 1) for item in value]
        keys = _keys(value)
        known = next((index for index, key in enumerate(keys) if key not in self._seen_by_others), len(keys) - 1)
        self._seen_by_others.update(keys)
        return [f"({known:,} items shown earlier)", *value[known:]] if known > 1 else value


def _keys(items: Sequence[object]) -> list[_Key]:
    """A second "Yes" in one list is not the first one again."""
    occurrences: Counter[int] = Counter()
    keys = []
    for item in items:
        digest = hash(json.dumps(item, sort_keys=True))
        occurrences[digest] += 1
        keys.append((digest, occurrences[digest]))
    return keys


def _prompt(messages: Sequence[Fields], keys: Sequence[_Key], seen: set[_Key]) -> Iterator[Section]:
    skipped = 0
    for position, (message, key) in enumerate(zip(messages, keys, strict=False), 1):
        # The last is what the model was asked, even if it has been asked before.
        if key in seen and position < len(messages):
            skipped += 1
            continue
        if skipped:
            yield Section(f"{counted(skipped, 'message')} shown earlier", None)
        skipped = 0
        yield _message(message)


def _message(message: Fields, prefix: str = "") -> Section:
    reason = message.get("finish_reason")
    remarks = [message.get("name"), reason not in (None, "stop", "tool_call", "tool_calls") and f"ended by {reason}"]
    remark = ", ".join(map(str, filter(None, remarks)))
    return Section(prefix + message["role"] + (f" ({remark})" if remark else ""), parts_text(message["parts"]))


def _document(rank: int, document: Fields) -> Section:
    score = document.get("score")
    label = [f"document {rank}", document.get("id"), None if score is None else f"score {score:g}"]
    return Section(", ".join(filter(None, label)), value_text(document.get("content") or ""))
