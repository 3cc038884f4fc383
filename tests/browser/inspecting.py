"""Spans for the inspector's tests, and what it makes of them."""

import json

from tests.browser.screens import section
from tests.support.spans import chat, span


def step(number, kind, sent, received=None, *, more=None, **fields):
    payload = {"playhead.input": json.dumps(sent), "playhead.output": json.dumps(received)}
    name = fields.pop("name", kind)
    return span(number, name, {"playhead.kind": kind, **payload, **(more or {})}, **{"at": number * 20} | fields)


def call(number, *said, answer="An answer.", more=None, **fields):
    """A model call. Each message is a role and its text."""
    messages = [{"role": role, "parts": [{"type": "text", "content": text}]} for role, text in said]
    sent = {"gen_ai.input.messages": json.dumps(messages), **(more or {})}
    return chat(number, prompt="", answer=answer, more=sent, **{"at": number * 20, "name": f"call {number}"} | fields)


def pasted(page, text):
    return section(page, "Text sent").get_by_role("figure").filter(has_text=text)
