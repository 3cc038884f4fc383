import gzip
import json
import threading
import uuid
from urllib.parse import quote

import anthropic
import openai
import pytest

from tests.gateway.rig import APIS, QUESTION, words
from tests.support.scripted_model import Reply, ToolCall

STATUS_ERRORS = (openai.APIStatusError, anthropic.APIStatusError)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("api", APIS)
def test_a_call_is_answered_and_recorded(caller, model, api, stream):
    calls = [ToolCall("track", {"parcel": 7})]
    model.script(Reply("It left on Monday.", calls, input_tokens=100, output_tokens=9, cache_read=60))

    answer = caller.ask(api, stream=stream)

    assert "It left on Monday." in ("".join(words(answer)) if stream else answer.to_json())
    event, totals = caller.recorded(), caller.conversation()
    assert (event["kind"], event["status"], event["model"]) == ("llm.call", "ok", "scripted-1")
    assert event["input"] == model.requests[0].json
    assert event["input_messages"][0]["parts"][0]["content"] == "Where is my parcel?"
    text, call = [part for message in event["output_messages"] for part in message["parts"]]
    assert (text["content"], call["name"], call["arguments"]) == ("It left on Monday.", "track", {"parcel": 7})
    assert [totals[name] for name in ("llm_calls", "input_tokens", "cached_tokens", "output_tokens")] == [1, 100, 60, 9]
    assert event["attributes"]["gen_ai.provider.name"] == ("anthropic" if api == "messages" else "openai")
    assert ("gen_ai.response.time_to_first_chunk" in event["attributes"]) == stream


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("api", APIS)
def test_a_word_reaches_the_client_before_the_model_says_the_next(caller, model, api, compressed):
    heard = threading.Event()
    model.script(Reply("One two three", wait_for=heard, gzip=compressed))

    stream = words(caller.ask(api, stream=True))

    assert next(stream) == "One"
    heard.set()
    assert list(stream) == [" two", " three"]
    assert caller.recorded()["output_messages"][0]["parts"][0]["content"] == "One two three"


def test_compressed_bodies_are_recorded_plain(caller, model):
    sent = {"model": "scripted-1", "messages": QUESTION}
    body = gzip.compress(json.dumps(sent).encode())
    model.script(Reply("Unpacked.", gzip=True))

    answer = caller.request("POST", "openai/chat/completions", body, {"Content-Encoding": "gzip"})

    assert model.requests[0].body == body
    assert (caller.recorded()["input"], caller.recorded()["output"]) == (sent, answer.json())


def test_a_chunked_request_is_read_whole(caller, model):
    model.script("Got it.")

    answer = caller.request("POST", "openai/chat/completions", iter([b'{"model": ', b'"scripted-1"}']))

    assert (answer.status, caller.recorded()["input"]) == (200, {"model": "scripted-1"})


@pytest.mark.parametrize("api", APIS)
def test_an_upstream_error_passes_unchanged_and_is_recorded(caller, model, api):
    body = b'{"error":  {"type": "rate_limit_error", "message": "Slow down."}}'
    model.script(Reply(status=429, body=body, headers={"Retry-After": "7", "X-RateLimit-Remaining-Tokens": "0"}))

    with pytest.raises(STATUS_ERRORS) as raised:
        caller.ask(api, stream=True)

    response = raised.value.response
    assert (response.status_code, response.content) == (429, body)
    assert (response.headers["Retry-After"], response.headers["X-RateLimit-Remaining-Tokens"]) == ("7", "0")
    event = caller.recorded()
    assert (event["status"], event["attributes"]["error.type"]) == ("error", "rate_limit_error")
    assert event["output"] == json.loads(body)


@pytest.mark.parametrize("api", APIS)
def test_an_error_within_a_stream_is_recorded(caller, model, api):
    model.script(Reply("Half a thought", stream_error="Overloaded."))

    with pytest.raises((openai.APIError, anthropic.APIError), match="Overloaded"):
        list(caller.ask(api, stream=True))

    event = caller.recorded()
    assert (event["status"], event["attributes"]["error.type"]) == ("error", "scripted_error")


@pytest.mark.parametrize("api", APIS)
def test_a_stream_that_breaks_off_breaks_for_the_client_too(caller, model, api):
    heard = threading.Event()
    model.script(Reply("Half a thought", wait_for=heard, break_off=True))
    stream = words(caller.ask(api, stream=True))

    assert next(stream) == "Half"
    heard.set()
    with pytest.raises(Exception, match=r"(?i)connection"):
        next(stream)

    event = caller.recorded()
    assert (event["status"], event["attributes"]["error.type"]) == ("error", "upstream_broke_off")
    assert event["output_messages"][0]["parts"][0]["content"] == "Half"


def test_half_a_body_is_not_passed_off_as_whole(caller, model):
    model.script(Reply("Never finished.", break_off=True))

    with pytest.raises(openai.APIConnectionError):
        caller.ask("chat")

    assert caller.recorded()["attributes"]["error.type"] == "upstream_broke_off"


def test_a_stream_that_the_client_abandons_is_recorded_as_far_as_it_got(caller, model):
    model.script(Reply("Half a thought", wait_for=threading.Event()))

    with caller.ask("chat", stream=True) as stream:
        assert next(words(stream)) == "Half"

    event = caller.recorded()
    assert (event["status"], event["attributes"]["error.type"]) == ("error", "client_disconnected")
    assert event["output_messages"][0]["parts"][0]["content"] == "Half"


@pytest.mark.parametrize("api", ["chat", "messages"])
def test_an_unreachable_upstream_is_explained_and_recorded(caller, api):
    with pytest.raises(STATUS_ERRORS, match="Playhead gateway: The upstream did not accept") as raised:
        caller.ask(api, caller.client(api, "absent"))

    assert raised.value.status_code == 502
    event = caller.recorded()
    assert (event["attributes"]["error.type"], event["input"]["messages"]) == ("upstream_unreachable", QUESTION)


def test_a_response_too_large_to_record_still_passes_whole(caller, model):
    body = b'{"padding": "%s"}' % (b"x" * 17 * 2**20)
    model.script(Reply(body=body))

    assert caller.request("POST", "openai/responses", b"{}").body == body

    event = caller.recorded()
    assert (event["status"], event["attributes"]["playhead.truncated"]) == ("ok", True)


def test_the_headers_group_calls_into_a_conversation_with_an_end_user(caller, model):
    model.script("One.", "Two.")
    caller.headers["X-Playhead-User"] = quote("zoë@example.com")

    caller.ask("chat")
    caller.ask("messages")

    conversation = caller.conversation(events=2)
    assert (conversation["trace_count"], conversation["user_id"]) == (2, "zoë@example.com")


def test_traceparent_puts_calls_in_the_callers_trace(caller, model):
    model.script("One.", "Two.")
    trace_id = uuid.uuid4().hex
    del caller.headers["X-Playhead-Conversation"]
    caller.headers["traceparent"] = f"00-{trace_id}-00000000000000a1-01"

    caller.ask("chat")
    caller.ask("responses")

    conversation = caller.conversation(events=2, trace_id=trace_id)
    assert (conversation["trace_count"], conversation["llm_calls"]) == (1, 2)


@pytest.mark.parametrize("traceparent", ["nonsense", f"00-{'0' * 32}-00000000000000a1-01"])
def test_an_invalid_traceparent_is_ignored(caller, model, traceparent):
    model.script("Fine.")

    caller.ask("chat", extra_headers={"traceparent": traceparent})

    assert caller.conversation()["gaps"] == []


def test_other_paths_are_forwarded_and_not_recorded(caller, model):
    model.script(Reply(), Reply(body=b'{"input_tokens": 4}'), Reply(body=b"{}"), "Recorded.")

    assert list(caller.client("chat").models.list()) == []
    assert caller.client("messages").messages.count_tokens(model="scripted-1", messages=QUESTION).input_tokens == 4
    assert caller.request("GET", "openai/chat/completions?limit=1&after=a%2Fb").status == 200
    caller.ask("chat")

    paths = [request.path for request in model.requests[:3]]
    assert paths == ["/v1/models", "/v1/messages/count_tokens", "/v1/chat/completions?limit=1&after=a%2Fb"]
    assert caller.recorded()["output_messages"][0]["parts"][0]["content"] == "Recorded."
