"""Reading providers' requests and responses, which the SDK and the gateway share."""

import http.client
import json
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playhead._providers import api_of, exchange_attributes
from tests.gateway.rig import APIS
from tests.support.scripted_model import SIGNATURE, Reply, ToolCall

PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}
CALLS = [ToolCall("track", {"parcel": 7, "fast": True}), ToolCall("wave", {})]
REPLY = Reply("Olá, it left.", CALLS, "Let me see.", input_tokens=100, cache_read=60, cache_write=30)


@pytest.mark.parametrize(
    ("path", "api"),
    [
        *[(path, api) for api, path in PATHS.items()],
        ("/openai/deployments/mine/chat/completions?api-version=1", "chat"),
        ("/openai/v1/responses/", "responses"),
        ("/anthropic/v1/messages?beta=true", "messages"),
        ("/v1/messages/count_tokens", None),
        ("/v1/messages/batches", None),
        ("/v1/responses/input_tokens", None),
        ("/v1/threads/thread_1/messages", None),
        ("/v1/models?next=/v1/messages", None),
    ],
)
def test_the_ending_of_a_path_names_its_api(path, api):
    assert api_of(path) == api


def answer_of(model, api, stream):
    model.script(REPLY)
    with closing(http.client.HTTPConnection(model.url.removeprefix("http://"))) as connection:
        sent = {"model": "scripted-1", "stream": stream, "stream_options": {"include_usage": True}}
        connection.request("POST", PATHS[api], json.dumps(sent))
        return connection.getresponse().read()


def read(api, response, *, status=200, streamed=True):
    return exchange_attributes(api, b'{"model": "asked-for"}', response, status=status, streamed=streamed)


def sse(*events):
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events).encode()


def without_random_ids(text):
    def drop(found):
        return {key: value for key, value in found.items() if key != "id" or value.startswith("call")}

    return json.loads(text, object_hook=drop)


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("api", APIS)
def test_a_stream_is_assembled_into_what_would_have_been_sent_whole(model, api, newline):
    stream, whole = answer_of(model, api, True).replace(b"\n", newline), answer_of(model, api, False)

    attributes = read(api, stream)

    assert without_random_ids(attributes["playhead.output"]) == without_random_ids(whole)
    assert attributes["playhead.stream"] == stream.decode()
    assert attributes["gen_ai.usage.input_tokens"] == 100
    assert attributes["gen_ai.usage.cache_read.input_tokens"] == 60
    assert attributes.get("gen_ai.usage.cache_write.input_tokens") == (None if api == "chat" else 30)
    assert (attributes["gen_ai.request.model"], attributes["gen_ai.response.model"]) == ("asked-for", "scripted-1")
    assert "error.type" not in attributes


@pytest.mark.parametrize("api", APIS)
def test_a_stream_cut_short_keeps_what_came_and_claims_no_more(model, api):
    stream = answer_of(model, api, True)

    attributes = read(api, stream[: stream.index(b" left.")])

    assert '"Olá, it"' in attributes["playhead.output"]
    assert '"Let me see."' in attributes["playhead.output"]
    assert api == "chat" or SIGNATURE in attributes["playhead.output"]
    assert not attributes.keys() & {"gen_ai.usage.output_tokens", "gen_ai.response.finish_reasons"}


def test_tool_calls_without_an_index_are_told_apart_by_id():
    deltas = [{"id": "a", "function": {"arguments": "{"}}, {"function": {"arguments": "}"}}, {"id": "b"}]

    output = read("chat", sse(*[{"choices": [{"delta": {"tool_calls": [call]}}]} for call in deltas]))[
        "playhead.output"
    ]

    first, second = json.loads(output)["choices"][0]["message"]["tool_calls"]
    assert (first["function"]["arguments"], second["id"]) == ("{}", "b")


def test_a_character_split_between_deltas_is_joined():
    stream = sse(*[{"choices": [{"delta": {"content": half}}]} for half in ("\ud83d", "\ude00")])

    output = read("chat", stream)["playhead.output"].encode()

    assert json.loads(output)["choices"][0]["message"]["content"] == "😀"


def test_an_error_page_is_kept_as_text():
    attributes = read("chat", b"<h1>Bad gateway</h1>", status=502)

    assert (attributes["playhead.output"], attributes["error.type"]) == ("<h1>Bad gateway</h1>", "502")
    assert "playhead.stream" not in attributes


def test_a_failed_response_is_an_error():
    stream = sse({"type": "response.failed", "response": {"status": "failed", "error": {"code": "server_error"}}})

    assert read("responses", stream)["error.type"] == "server_error"


_KEYS = (
    "choices index delta tool_calls function id content content_block message usage error response output item "
    "output_index part partial_json citation input_tokens prompt_tokens status model finish_reason logprobs"
)
_TYPES = (
    "message_start content_block_start content_block_delta message_delta error response.output_item.added "
    "response.content_part.added response.output_text.delta response.function_call_arguments.delta"
)
_keys = st.sampled_from(_KEYS.split())
_values = st.recursive(
    st.sampled_from([None, True, 0, 1, -1, 2**70, 0.5, "", "text", "\ud83d"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_keys, inner, max_size=3),
    max_leaves=8,
)
_events = st.builds(
    lambda fields, kind: fields | {"type": kind},
    st.dictionaries(_keys, _values, max_size=4),
    st.sampled_from(_TYPES.split()) | _values,
)


@given(st.lists(_events, min_size=1, max_size=5), st.binary(max_size=20))
def test_no_body_raises_or_gives_a_value_that_a_span_cannot_hold(events, noise):
    for api in APIS:
        for body in (sse(*events) + noise, json.dumps(events[0]).encode(), b"data: " + b'{"a":' * 5000):
            for value in exchange_attributes(api, noise, body, status=200, streamed=True).values():
                for item in value if isinstance(value, list) else [value]:
                    assert 0 <= item < 2**63 if type(item) is int else item.encode()
