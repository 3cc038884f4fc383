import itertools
import json

import pytest

from tests.integrations.harness import Run

APIS = ("chat", "responses", "messages")


@pytest.fixture(scope="module")
def run():
    return Run("clients")


def the_call(run, scenario):
    [call] = run.steps(scenario, "llm.call")
    return call


def text_of(call):
    match call.attributes["playhead.api"]:
        case "chat":
            return call.output["choices"][0]["message"]["content"]
        case "responses":
            return call.output["output"][0]["content"][0]["text"]
    return call.output["content"][0]["text"]


def each_call(run, manners):
    for api, manner, way in itertools.product(APIS, manners, ("sync", "async", "gzip")):
        scenario = f"{api} {manner} {way}"
        yield api, the_call(run, scenario), run.seen[scenario]


def test_each_call_is_one_step_with_its_request_answer_and_usage(run):
    for api, call, seen in each_call(run, ("whole", "streamed")):
        assert (call.name, call.failed) == ("chat scripted", False), call.conversation
        assert (call.input, text_of(call)) == (seen["sent"], "It has shipped."), call.conversation
        assert {
            "playhead.api": api,
            "gen_ai.provider.name": "anthropic" if api == "messages" else "openai",
            "server.address": "127.0.0.1",
            "http.response.status_code": 200,
            "gen_ai.usage.input_tokens": 30,
            "gen_ai.usage.output_tokens": 4,
            "gen_ai.usage.cache_read.input_tokens": 10,
        }.items() <= call.attributes.items(), call.conversation


def test_a_whole_answer_is_recorded_as_the_application_got_it(run):
    for _, call, seen in each_call(run, ["whole"]):
        assert [call.output] == seen["received"], call.conversation
        assert not {"playhead.stream", "gen_ai.response.time_to_first_chunk"} & call.attributes.keys()


def test_a_stream_keeps_every_event_and_its_time_to_first_chunk(run):
    for _, call, seen in each_call(run, ["streamed"]):
        lines = call.attributes["playhead.stream"].splitlines()
        assert [json.loads(line[5:]) for line in lines if line.startswith("data: {")] == seen["received"]
        assert call.attributes["gen_ai.response.time_to_first_chunk"] > 0


def test_the_first_word_arrives_before_the_rest_is_sent(run):
    assert run.seen["unbuffered"] == "It"
    assert text_of(the_call(run, "unbuffered")) == "It has shipped."


def test_a_stream_closed_early_keeps_what_came_and_has_not_failed(run):
    call = the_call(run, "closed_early")

    assert (text_of(call), call.failed) == ("It", False)
    assert "gen_ai.response.finish_reasons" not in call.attributes


def test_a_stream_that_nobody_reads_is_recorded_when_it_is_collected(run):
    assert the_call(run, "abandoned").input["stream"] is True


def test_a_broken_stream_keeps_what_came_and_fails(run):
    for scenario in [f"{api} broken{way}" for api in APIS for way in ("", " async")]:
        call = the_call(run, scenario)
        assert run.seen[scenario]["raised"] == "APIConnectionError"
        assert text_of(call) == "It"
        assert call.events["exception"]["exception.type"].endswith("RemoteProtocolError")


def test_cancelling_a_stream_fails_its_step(run):
    assert run.seen["cancellation"] == "CancelledError"
    assert the_call(run, "cancellation").events["exception"]["exception.type"].endswith("CancelledError")


def test_an_error_event_fails_a_stream_that_began_well(run):
    assert "Overloaded." in run.seen["error_event"]["message"]
    assert the_call(run, "error_event").failed


def test_each_attempt_is_a_step(run):
    refused, answered = run.steps("retried", "llm.call")

    assert (refused.failed, refused.attributes["http.response.status_code"]) == (True, 429)
    assert refused.output["error"]["message"] == "Busy."
    assert (answered.failed, answered.attributes["http.request.resend_count"]) == (False, 1)


def test_a_connection_error_is_recorded_with_the_request_and_raised(run):
    call = the_call(run, "unreachable")

    assert run.seen["unreachable"]["raised"] == "APIConnectionError"
    assert call.events["exception"]["exception.type"].endswith("ConnectError")
    assert call.input["model"] == "scripted"


def test_no_key_or_header_is_recorded_even_where_an_error_quotes_it(run):
    assert run.seen["refused_key"]["raised"] == "AuthenticationError"
    assert "sk-scripted-secret" in run.seen["refused_key"]["message"]
    assert the_call(run, "refused_key").output["error"]["message"] == "[hidden] is wrong."
    assert the_call(run, "header_with_a_line_break").failed
    assert not run.was_sent("sk-scripted-secret")
    assert not run.was_sent("team-secret")


def test_an_mcp_servers_credentials_reach_the_provider_only(run):
    assert run.seen["server_credentials"] == "mcp-secret"
    assert the_call(run, "server_credentials").input["tools"][0]["server_label"] == "shop"
    assert not run.was_sent("mcp-secret")


def test_the_applications_own_http_client_and_raw_responses_are_recorded(run):
    for scenario in ("older_httpx", "read_by_a_hook", "raw_response"):
        assert text_of(the_call(run, scenario)) == "It has shipped."
    assert run.seen["raw_response"] == ["It has shipped.", "timedelta"]


def test_other_traffic_is_not_recorded(run):
    assert run.seen["other_traffic"] == [200, 200]
    assert run.spans("other_traffic") == []


def test_what_the_reader_of_a_stream_does_is_not_part_of_the_call(run):
    agent, *inside = run.spans("inside_an_agent")

    assert {(span.name, span.parent_id) for span in inside} == {("chat scripted", agent.id), ("reading", agent.id)}


def test_a_mask_sees_the_whole_answer_and_the_chunks_stay_behind(run):
    call = the_call(run, "masked")

    assert text_of(call) == "Ask [name]."
    assert call.attributes["gen_ai.usage.output_tokens"] == 4
    assert not run.was_sent("Lima")


def test_automatic_recording_can_be_switched_off(run):
    assert run.seen["switched_off"]["received"]
    assert run.spans("switched_off") == []
