"""Spans for what a replay reads between the lines: whole prompts, retrievals and memories."""

import json

from tests.support.spans import chat, span


def said(role, text):
    return {"role": role, "content": text}


def asked_for(name, arguments, call_id=None):
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
    return {"role": "assistant", "tool_calls": [call]}


def returned(text, call_id="call"):
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def call(number, messages, answer="An answer.", *, more=None, **fields):
    answer = said("assistant", answer) if isinstance(answer, str) else answer
    attributes = {"gen_ai.input.messages": json.dumps(messages), "gen_ai.output.messages": json.dumps([answer])}
    return chat(number, more=attributes | (more or {}), **{"at": number * 20} | fields)


def own(number, kind, sent=None, received=None, *, name=None, more=None, **fields):
    values = {"playhead.input": sent, "playhead.output": received}
    attributes = {key: json.dumps(value) for key, value in values.items() if value is not None}
    return span(
        number, name or kind, {"playhead.kind": kind} | attributes | (more or {}), **{"at": number * 20} | fields
    )


def retrieval(number, *texts, **fields):
    documents = [{"id": f"doc-{rank}", "content": text} for rank, text in enumerate(texts, 1)]
    return own(number, "query.execute", {"query": "returns"}, {"documents": documents}, **fields)


def tool_call(number, name="lookup", arguments=None, result=None, **fields):
    return own(number, "tool.call", arguments or {"id": 1}, result, name=name, **fields)


def memory_write(number, key, content, **fields):
    return own(number, "memory.write", {"key": key, "content": content}, **fields)


def memory_read(number, *results, **fields):
    return own(number, "memory.read", {"query": "facts"}, {"results": results}, **fields)


def event_id(number, trace=1):
    return f"{trace:032x}{number:016x}"
