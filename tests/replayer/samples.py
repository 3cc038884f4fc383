"""Recordings written by hand, as JSON exports."""

import json
from datetime import UTC, datetime, timedelta

HOSTILE = "\x1b]0;title\x07\x1b[2J\r\x9b31m\u202egnp\u2066\0\ud800"
SHOWN = r"\x1b]0;title\x07\x1b[2J\r\x9b31m\u202egnp\u2066\x00\ud800"


def said(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def event(key, kind="span", at=0, *, lasts=10, trace="t1", **fields):
    start = datetime(2026, 5, 28, tzinfo=UTC) + timedelta(milliseconds=at)
    known = {"id": key, "parent_id": None, "trace_id": trace, "kind": kind, "name": key, "status": "ok", "model": None}
    return known | {"start_time": start.isoformat(), "duration_ms": lasts, "folded_into": None} | fields


def call(key, at, asked, answer, tokens=(100, 10), **fields):
    usage = {"input_tokens": tokens[0], "output_tokens": tokens[1], "cost_usd": tokens[0] / 1000}
    known = {"model": "gpt-4o-mini", "usage_counts": True, "cost_counts": True, "input_messages": asked}
    return event(key, "llm.call", at, **usage | known | {"output_messages": [said("assistant", answer)]} | fields)


def document(events, conversation=None, **lists):
    turns = [{"trace_id": trace} for trace in dict.fromkeys(each["trace_id"] for each in events)]
    head = {"format": "playhead.recording", "version": 1, "conversation": {"id": "c", **(conversation or {})}}
    empty = {name: [] for name in ("chat", "findings", "notes", "tags", "scores")}
    return json.dumps(head | empty | {"turns": turns, "events": events} | lists)


def ticket(answer="It has shipped."):
    """Six steps. The second call is reported twice, and the report that is folded away is the one that counts."""
    first = [said("system", "Be brief."), said("user", "Where is my order?")]
    second = [*first, said("assistant", "Let me look."), said("tool", "timed out")]
    failure = {"status": "error", "error": {"type": "TimeoutError", "message": "slow"}}
    events = [
        event("agent", "agent.run", 0, lasts=1000, input="Where is my order?", output=answer),
        call("ask", 100, first, "Let me look."),
        event("lookup", "tool.call", 300, tool_name="lookup_order", input={"id": 2**70}, **failure),
        call("answer", 600, second, answer, (1, 1), usage_counts=False, cost_counts=False),
        call("twin", 601, second, answer, (200, 20), folded_into="answer"),
        event("again", "agent.run", 5000, trace="t2", lasts=500, input="Merci, ça va 日本"),
        event("track", "tool.call", 5100, trace="t2", tool_name="track", output="line\n" * 50 + "the end"),
    ]
    for inner in events[1:5]:
        inner["parent_id"] = "agent"
    totals = {"external_id": "ticket-81", "input_tokens": 300, "output_tokens": 30, "cost_usd": 0.3}
    return document(events, totals, notes=[{"event_id": "twin", "text": "Too sure.", "author": "ana@example.com"}])


def everywhere(text):
    """With `text` in every field that a sender or a member controls."""
    parts = [
        {"type": "text", "content": text},
        {"type": "reasoning", "content": text},
        {"type": "tool_call", "name": text, "arguments": {text: text}},
        {"type": "uri", "modality": text, "uri": text},
        {"type": "blob", "mime_type": text, "content": "AAAA"},
        {"type": text},
    ]
    message = {"role": "user", "name": text, "finish_reason": text, "parts": parts}
    error = {"type": text, "message": text, "stacktrace": text}
    events = [
        call("call", 0, [message], text, name=text, model=f"m{text}"),
        event("tool", "tool.call", 1, name=text, tool_name=text, input=text, output=[text], error=error),
        event("search", "query.execute", 2, documents=[{"id": text, "content": text, "score": 1}]),
    ]
    spoken = {"parts": parts[:1], "event_id": "call"}
    return document(
        events,
        {"title": text, "external_id": text, "user_ids": [text], "gaps": [{"event_id": "call", "message": text}]},
        chat=[{"question": spoken, "answer": spoken, "failed": True}],
        findings=[{"title": text, "message": text, "event_ids": ["tool"]}],
        notes=[{"event_id": place, "text": text, "author": text} for place in (None, "tool")],
        tags=[{"name": text}],
        scores=[{"name": text, "label": text, "comment": text, "author": text, "event_id": "tool"}],
    )
