import json
import logging
import threading

import pytest

from playhead._providers import exchange_attributes
from playhead_server.experiments.again import limits, room
from tests.support.backends import only_sqlite
from tests.support.processes import wait_for
from tests.support.scripted_model import Reply, ToolCall
from tests.support.spans import agent, chat, span

KEY = "sk-zq7/member+0123456789abcdef"
QUESTION = [{"role": "user", "content": "Weather in Oslo?"}]
TOOLS = [{"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}]
REQUEST = {"model": "gpt-4o-mini", "messages": QUESTION, "tools": TOOLS, "seed": 2**60}
LOOKS = {"tool_calls": [{"id": "call_1", "function": {"name": "look", "arguments": '{"city": "Oslo"}'}}]}


def exchange(number, request, status=200, **fields):
    response = {"choices": [{"message": LOOKS}]} if status == 200 else {"error": {"message": "Busy."}}
    said = exchange_attributes(
        "chat", json.dumps(request).encode(), json.dumps(response).encode(), status=status, streamed=False
    )
    return span(number, "chat", {"playhead.kind": "llm.call", **said}, **{"parent": 1, "at": 20 * number} | fields)


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    settings = {"gen_ai.tool.definitions": json.dumps(TOOLS), "gen_ai.request.temperature": 0.2}
    project.record(
        agent(1),
        exchange(2, REQUEST | {"stream": True, "stream_options": {"include_usage": True}}),
        chat(3, prompt="Weather in Oslo?", answer="Fog.", more=settings, parent=1, at=60),
        chat(4, parent=1, at=80),
        exchange(5, REQUEST, status=500, error="HTTP 500"),
        exchange(6, REQUEST),
        chat(7, prompt="Weather in Oslo?", parent=6, at=120),
    )
    return project


def path(project, number=2):
    [conversation] = project.conversations()
    return f"/conversations/{conversation['id']}/events/{1:032x}{number:016x}/again"


def send(project, number=2, **asked):
    return project.call("POST", path(project, number), {"upstream": "openai", "key": KEY} | asked)


def test_the_request_as_sent_goes_out_again_and_each_answer_is_compared(project, model):
    same, moved = ToolCall("look", {"city": "Oslo"}), ToolCall("look", {"city": "Rome"})
    model.script(*(Reply(tool_calls=[call], input_tokens=10**6, output_tokens=0) for call in (same, moved)), "Fog.")
    before = project.stats(), project.get(f"/projects/{project.id}/metrics")["total"]

    draft, sent = project.get(path(project)), send(project, tries=3).json()

    assert project.every(f"/projects/{project.id}/upstreams") == [{"name": "openai"}, {"name": "anthropic"}]
    assert (draft["request"], draft["is_reconstructed"], draft["notes"]) == (REQUEST, False, [])
    went = [(one.path, one.headers["Authorization"], one.json) for one in model.requests]
    assert went == [("/v1/chat/completions", f"Bearer {KEY}", REQUEST)] * 3
    by_codes = {tuple(found["code"] for found in one["divergences"]): one for one in sent["tries"]}
    assert by_codes.keys() == {(), ("other_arguments",), ("other_tool", "different_text")}
    assert (by_codes[()]["input_tokens"], by_codes[()]["cost_usd"]) == (10**6, 0.15)
    assert sent["recorded"]["tool_calls"] == [{"id": "call_1", "name": "look", "arguments": {"city": "Oslo"}}]
    assert (project.stats(), project.get(f"/projects/{project.id}/metrics")["total"]) == before
    entry = project.get(f"/tenants/{project.tenant}/audit")["results"][0]
    assert (entry["action"], entry["details"]) == ("conversation.call_sent_again", {"upstream": "openai", "tries": 3})


@only_sqlite
@pytest.mark.parametrize("upstream", ["anthropic", "openai"])
def test_an_edited_call_goes_to_another_api_without_hosted_tools(project, model, upstream):
    model.script("Sun.")
    changes = {
        "messages": [{"role": "user", "content": "And Rome?"}],
        "tools": [{"type": "mcp", "server_label": "bank"}],
    }

    sent = send(project, upstream=upstream, api="messages", model="claude-haiku-4-5", input=changes).json()

    [request] = model.requests
    assert request.path == "/v1/messages"
    assert request.json == {"model": "claude-haiku-4-5", "messages": changes["messages"], "max_tokens": 4096}
    assert [any(word in note for note in sent["notes"]) for word in ("bank", "max_tokens", "seed")] == [True] * 3
    assert sent["tries"][0]["answer"] == {"text": "Sun.", "tool_calls": []}


@only_sqlite
def test_a_third_partys_call_is_rebuilt_unless_its_request_was_recorded_beside_it(project, model):
    model.script(" Fog.\n")

    sent, beside = send(project, 3).json(), project.get(path(project, 7))

    assert model.requests[0].json == {"model": "gpt-4o-mini", "messages": QUESTION, "tools": TOOLS, "temperature": 0.2}
    assert (sent["is_reconstructed"], sent["tries"][0]["divergences"]) == (True, [])
    assert (beside["is_reconstructed"], beside["request"]) == (False, REQUEST)


@only_sqlite
def test_a_call_that_failed_can_be_sent_and_is_compared_with_nothing(project, model):
    message = {"content": "\ud83d", "tool_calls": [{"function": {"name": "look", "arguments": '{"a": "\\ud83d"}'}}]}
    model.script(Reply(body=json.dumps({"choices": [{"message": message}]}).encode()))

    sent = send(project, 5, key="").json()

    [tried] = sent["tries"]
    assert (sent["recorded"], tried["divergences"], tried["cost_usd"]) == (None, None, None)
    assert tried["answer"] == {"text": "\ufffd", "tool_calls": [{"name": "look", "arguments": {"a": "\ufffd"}}]}
    assert "Authorization" not in model.requests[0].headers


@only_sqlite
@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (
            Reply(f"Bad key {KEY}, or sk-zq7***cdef.", status=401),
            "scripted_error",
            "Bad key [redacted], or [redacted].",
        ),
        (Reply(body=b'{"error": "\\u0073%s"}' % KEY[1:].encode(), status=403), "403", "[redacted]"),
        (Reply(body=b"<html>", status=404), "404", "Does it speak this API?"),
        (Reply(body=b"", status=307, headers={"Location": "/v1/responses"}), "upstream_redirected", "not followed"),
        (Reply(body=b"[]"), "upstream_unreadable", "Chat Completions"),
        (Reply("Fog.", break_off=True), "upstream_broke_off", "broke off"),
        (Reply(body=b" " * (limits.MAX_ANSWER_BYTES + 1), gzip=True), "upstream_too_large", "over 4 MiB"),
    ],
)
def test_an_upstreams_failure_is_that_trys_error_and_never_shows_the_key(project, model, caplog, reply, code, words):
    caplog.set_level(logging.DEBUG)
    model.script(reply)

    answer = send(project)

    [tried] = answer.json()["tries"]
    assert (tried["answer"], tried["error"]["code"], len(model.requests)) == (None, code, 1)
    assert words in tried["error"]["message"]
    assert "zq7" not in answer.body.decode() + caplog.text


@only_sqlite
def test_a_silent_upstream_is_given_up_on_and_holds_its_place_until_it_ends(
    project, model, settings_override, monkeypatch
):
    settings_override(GATEWAY_TIMEOUT_SECONDS=0)
    monkeypatch.setattr(room, "MAX_OPEN_TRIES", 1)
    monkeypatch.setattr("playhead_server.api.waiting._PULSE_SECONDS", 0)
    model.script(Reply("Fog.", wait_for=(answering := threading.Event())), "Fog.")

    [tried] = send(project).json()["tries"]

    assert (tried["error"]["code"], send(project).status) == ("upstream_timeout", 503)
    answering.set()
    wait_for(lambda: not room._open, "the place")


@only_sqlite
@pytest.mark.parametrize(
    ("number", "asked", "status", "words"),
    [
        (1, {}, 409, "Only a model call"),
        (4, {}, 409, "messages were not recorded"),
        (2, {"input": {"model": None}}, 409, "names no model"),
        (2, {"upstream": "unlisted"}, 400, "openai, anthropic"),
        (2, {"api": "embeddings"}, 400, "api:"),
        (2, {"tries": limits.MAX_TRIES + 1}, 400, "tries:"),
        (2, {"key": f"{KEY}\r\nX-More: 1"}, 400, "key:"),
        (2, {"input": "Hello"}, 400, "list of messages"),
        (2, {"input": [" " * limits.MAX_BODY_BYTES]}, 413, "over 8 MiB"),
    ],
)
def test_what_cannot_be_sent_is_refused_with_the_cause(project, model, number, asked, status, words):
    answer = send(project, number, **asked)

    assert (answer.status, model.requests) == (status, [])
    assert words in answer.json()["detail"]
    assert b"zq7" not in answer.body


@only_sqlite
def test_with_no_upstream_listed_the_refusal_names_the_setting(project):
    assert project.every(f"/projects/{project.id}/upstreams") == []
    assert "PLAYHEAD_GATEWAY_UPSTREAMS" in send(project).json()["detail"]
