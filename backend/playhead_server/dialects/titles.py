"""The words that opened a turn."""

import re
from typing import Any

from playhead_server.dialects.coerce import as_mapping
from playhead_server.dialects.messages import request_messages
from playhead_server.dialects.types import Content, Message

MAX_TITLE_LENGTH = 200
_LIKELY_KEYS = ("question", "message", "user_message", "user_input", "input", "query", "prompt", "task", "text", "msg")
_MAX_DEPTH = 4
_ID = re.compile(r"|[A-Za-z_-]*[0-9][0-9A-Za-z_-]*")
# As a client or a callback is recorded: `<openai.OpenAI object>`, `<function send>`, `Settings(retries=2)`.
_REPR = re.compile(r"<(?:[\w.<>]{1,200} object|function|built-in|bound method|class)[ >]|[A-Z]\w*\((?:\w+=|\)$)")
# The arguments with which CrewAI runs a task and LlamaIndex a workflow. Only the first prompt has the question.
_MACHINERY = ({"agent", "context", "tools"}, {"init_state", "start_event"})
_CREWAI_TASK = re.compile(r"\nCurrent Task: (.*?)\n\nThis is the expected criteria for your final answer", re.DOTALL)


def words_of(content: Content) -> str | None:
    return _last_user_text(content.input_messages) if content.input_messages else _request_text(content.input)


def unwrapped(text: str) -> str:
    """Without the words that CrewAI puts round a task."""
    return task[1] if (task := _CREWAI_TASK.match(text)) else text


def title_of(content: Content) -> str | None:
    title = " ".join(unwrapped(words_of(content) or "")[: 10 * MAX_TITLE_LENGTH].split())
    if len(title) > MAX_TITLE_LENGTH:
        return title[: MAX_TITLE_LENGTH - 1] + "…"
    return title or None


def _last_user_text(messages: list[Message]) -> str | None:
    for message in reversed(messages):
        texts = [part["content"] for part in message["parts"] if part["type"] == "text"]
        if message["role"] == "user" and texts:
            return " ".join(texts)
    return None


def _request_text(value: Any, depth: int = 0) -> str | None:
    """Find what the user said among an agent's arguments."""
    if isinstance(value, str):
        return value
    if depth == _MAX_DEPTH or not isinstance(value, dict | list):
        return None
    if isinstance(value, dict) and isinstance(value.get("args"), list):
        value = {"kwargs": value.get("kwargs"), **dict(enumerate(value["args"]))}
    if isinstance(value, list) or "messages" in as_mapping(value) or "role" in as_mapping(value):
        return _last_user_text(request_messages(value) or [])
    arguments = as_mapping(value)
    if any(arguments.keys() >= keys for keys in _MACHINERY):
        return None
    for key in _LIKELY_KEYS:
        if text := _request_text(arguments.get(key), depth + 1):
            return text
    # Ids and flags travel beside the question. They have no spaces, and are mostly shorter.
    texts = [_request_text(item, depth + 1) or "" for key, item in arguments.items() if key not in _LIKELY_KEYS]
    texts = [text for text in texts if not _REPR.match(text)]
    return max(texts, key=lambda text: (" " in text, not _ID.fullmatch(text), len(text)), default=None)
