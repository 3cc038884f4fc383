"""Identity, usage, media and the other things that each convention spells its own way."""

import json
from json import dumps

import pytest

from playhead_server.dialects.facts import read_facts
from playhead_server.dialects.identity import OwnKeys
from playhead_server.dialects.interpret import read_content, read_failure
from playhead_server.dialects.messages import request_messages, response_messages
from playhead_server.dialects.types import Usage
from playhead_server.dialects.usage import read_usage
from tests.support.spans import START_NS
from tests.support.views import event, said, view

CHAT = {"gen_ai.operation.name": "chat"}


@pytest.mark.parametrize(
    "attributes",
    [
        {"traceloop.association.properties.chat_id": "c", "traceloop.association.properties.user_id": "u"},
        {"ai.telemetry.metadata.sessionId": "c", "ai.settings.context.userId": "u"},
        {
            "langsmith.trace.session_id": "the project",
            "langsmith.metadata.thread_id": "c",
            "langsmith.metadata.user_id": "u",
        },
        {"langfuse.session.id": "c", "langfuse.user.id": "u"},
        {"mlflow.spanType": '"AGENT"', "session.id": '"c"', "user.id": '"u"'},
        {"gcp.vertex.agent.session_id": "c", "mcp.session.id": "the protocol's", "metadata": '{"userId": "u"}'},
    ],
)
def test_identity(attributes):
    assert read_facts(view(attributes)).identity == ("c", "u")


def test_a_projects_own_names_come_first_and_reach_into_json():
    span = view({"session.id": "browser", "app.ticket": 81, "app.context": '{"customer": {"id": "u"}}'})
    assert read_facts(span, OwnKeys(("absent", "app.ticket"), ("app.context.customer.id",))).identity == ("81", "u")


@pytest.mark.parametrize(
    ("attributes", "events"),
    [
        ({"gen_ai.response.time_to_first_chunk": 0.25}, []),
        ({"gen_ai.server.time_to_first_token": 250}, []),
        ({"ai.response.msToFirstChunk": 250.0}, []),
        ({"langfuse.observation.completion_start_time": '"2026-05-28T20:26:40.250Z"'}, []),
        ({}, [event("First Token Stream Event", {}, time_unix_nano=START_NS + 250 * 10**6)]),
    ],
)
def test_time_to_first_token(attributes, events):
    assert read_facts(view(CHAT | attributes, events=events)).seconds_to_first_token == pytest.approx(0.25, abs=1e-5)


@pytest.mark.parametrize(
    "attributes",
    [
        {"llm.cost.total": 0.5},
        {"operation.cost": 0.5},
        {"mlflow.llm.cost": '{"total_cost": 0.5}'},
        {"langfuse.observation.cost_details": '{"input": 0.25, "output": 0.25}'},
    ],
)
def test_a_reported_cost(attributes):
    assert read_facts(view(CHAT | attributes)).cost_usd == 0.5


@pytest.mark.parametrize(
    "attributes", [{"langfuse.observation.level": "ERROR"}, {"gen_ai.tool.status": "error"}, {"logfire.level_num": 17}]
)
def test_a_failure_that_the_status_does_not_show(attributes):
    assert read_failure(view(attributes)) is not None


@pytest.mark.parametrize(
    "usage",
    [
        {"input_tokens": 300, "output_tokens": 20, "cache_read_input_tokens": 600, "cache_creation_input_tokens": 100},
        {
            "inputTokens": 300,
            "outputTokens": 20,
            "cacheReadInputTokens": 600,
            "cacheWriteInputTokens": 100,
            "totalTokens": 1020,
        },
        {"input_tokens": 1000, "output_tokens": 20, "input_token_details": {"cache_read": 600, "cache_creation": 100}},
    ],
    ids=["anthropic", "bedrock", "langchain"],
)
def test_input_always_includes_the_cache(usage):
    assert read_usage(usage) == Usage(1000, 20, 600, 100)


@pytest.mark.parametrize(
    ("version_6", "expected"), [({}, 1600), ({"ai.usage.inputTokenDetails.noCacheTokens": 400}, 1000)]
)
def test_vercel_counted_anthropics_cache_apart_before_version_6(version_6, expected):
    counts = {
        "ai.model.provider": "anthropic.messages",
        "ai.usage.inputTokens": 1000,
        "ai.usage.cachedInputTokens": 600,
    }
    assert read_facts(view(counts | version_6)).usage.input == expected


def test_a_method_that_only_prepares_a_request_is_no_call():
    helper = {"openinference.span.kind": "LLM", "llm.model_name": "m", "input.value": "{}"}
    assert read_facts(view(helper, scope="openinference.instrumentation.llama_index")).kind == "span"
    assert read_facts(view(helper)).kind == "llm.call"


def test_text_that_is_given_whole_and_in_blocks_shows_once():
    twice = {
        "content": "Friday.",
        "contents.0.message_content.type": "text",
        "contents.0.message_content.text": "Friday.",
    }
    attributes = {f"llm.output_messages.0.message.{key}": value for key, value in twice.items()}
    assert read_content(view({"openinference.span.kind": "LLM"} | attributes)).output_messages == [
        said("assistant", "Friday.")
    ]


@pytest.mark.parametrize(
    ("block", "modality", "mime_type"),
    [
        (
            {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}},
            "image",
            "image/png",
        ),
        ({"type": "input_audio", "input_audio": {"format": "wav", "data": "AAAA"}}, "audio", "audio/wav"),
        ({"type": "file", "file": {"file_data": "data:application/pdf;base64,AAAA"}}, "file", "application/pdf"),
        ({"type": "file", "mediaType": "image/jpeg", "data": "AAAA"}, "image", "image/jpeg"),
        ({"inline_data": {"mime_type": "audio/ogg", "data": "AAAA"}}, "audio", "audio/ogg"),
        ({"image": {"format": "png", "source": {"bytes": "AAAA"}}}, "image", "image/png"),
    ],
)
def test_media(block, modality, mime_type):
    blob = {"type": "blob", "modality": modality, "mime_type": mime_type, "content": "AAAA"}
    assert request_messages([{"role": "user", "content": [block]}]) == [said("user", blob)]


@pytest.mark.parametrize(
    "block",
    [
        {"type": "thinking", "thinking": "Hm."},
        {"text": "Hm.", "thought": True},
        {"type": "reasoning", "content": [], "summary": [{"text": "Hm."}]},
        {"reasoningContent": {"reasoningText": {"text": "Hm."}}},
    ],
)
def test_reasoning(block):
    response = {"output": {"message": {"role": "assistant", "content": [block]}}}
    assert response_messages(response) == [said("assistant", {"type": "reasoning", "content": "Hm."})]


@pytest.mark.parametrize("sent", [{"city": "Lyon"}, {"title": "T", "content": "Body"}, {"choices": ["red", "blue"]}])
def test_an_answer_in_json_is_still_the_models_text(sent):
    [answer] = response_messages(sent)
    assert json.loads(answer["parts"][0]["content"]) == sent


def test_json_cut_at_any_round_length_is_noticed_and_text_that_only_looks_like_it_is_not():
    whole = dumps([said("user", f"message {'é' * n}") for n in range(200)])
    cuts = [read_facts(view(CHAT | {"gen_ai.input.messages": whole[:at]})).is_cut for at in range(50, 20_000, 50)]
    assert all(cuts)
    for text in (whole, "[INFO] started", "{'python': 'repr'", '{"a": 1} and some words', '["a"] or ["b"'):
        assert not read_facts(view({"input.value": text})).is_cut, text


@pytest.mark.parametrize(
    ("buckets", "expected"),
    [
        (
            {
                "input": 0,
                "output": 80,
                "total": 1580,
                "input_cache_read": 1000,
                "input_cache_creation": 400,
                "input_ephemeral_5m_input_tokens": 400,
            },
            Usage(1500, 80, 1000, 400),
        ),
        ({"input": 9, "output": 20, "output_reasoning": 30, "output_priority": 50}, Usage(9, 50)),
        (
            {"input": 6, "output": 1, "input_cache_creation": 0, "input_ephemeral_5m_input_tokens": 194},
            Usage(200, 1, None, 194),
        ),
        ({"input": 50, "output": 5, "total": 55, "cache_read_input_tokens": 900}, Usage(950, 5, 900)),
    ],
)
def test_langfuses_buckets_that_overlap_count_once(buckets, expected):
    assert read_facts(view({"langfuse.observation.usage_details": dumps(buckets)})).usage == expected


@pytest.mark.parametrize("reported", [100, 1100])
def test_anthropics_own_counts_settle_vercels(reported):
    own = {"anthropic": {"usage": {"input_tokens": 100, "output_tokens": 5, "cache_read_input_tokens": 1000}}}
    call = {"ai.operationId": "ai.generateText.doGenerate", "ai.model.provider": "anthropic.messages"}
    counts = {"ai.usage.inputTokens": reported, "ai.usage.outputTokens": 5, "ai.response.providerMetadata": dumps(own)}
    assert read_facts(view(call | counts)).usage == Usage(1100, 5, 1000)


def test_geminis_thoughts_are_output():
    assert read_usage({"promptTokenCount": 9, "candidatesTokenCount": 5, "thoughtsTokenCount": 500}) == Usage(9, 505)


def test_a_strands_tool_whose_messages_are_attributes():
    sent = [said("tool", {"type": "tool_call", "name": "lookup", "arguments": {"order": 7}})]
    received = [said("tool", {"type": "tool_call_response", "response": [{"text": "shipped"}]})]
    messages = {"gen_ai.input.messages": dumps(sent), "gen_ai.output.messages": dumps(received)}
    content = read_content(view({"gen_ai.operation.name": "execute_tool", "gen_ai.event.start_time": "now"} | messages))
    assert (content.input, content.output) == ({"order": 7}, "shipped")


def test_instructions_on_the_span_join_a_prompt_in_an_event():
    events = [event("gen_ai.user.message", {"content": "Where?"})]
    prompt = read_content(view(CHAT | {"gen_ai.system_instructions": "Be brief."}, events=events)).input_messages
    assert prompt == [said("system", "Be brief."), said("user", "Where?")]


@pytest.mark.parametrize(
    "attributes",
    [
        CHAT | {"gen_ai.input.messages": dumps([said("user", {"type": "text"})])},
        {
            "input.value": "__REDACTED__",
            "llm.input_messages.0.message.role": "user",
            "llm.input_messages.0.message.content": "__REDACTED__",
        },
        CHAT | {"gcp.vertex.agent.llm_request": "{}"},
    ],
)
def test_messages_with_their_words_withheld_are_no_content(attributes):
    assert not read_facts(view(attributes)).has_content


def test_an_openinference_completion_with_its_model_and_cost_in_parts():
    call = view(
        {
            "openinference.span.kind": "LLM",
            "llm.invocation_parameters": '{"model": "m"}',
            "llm.cost.prompt": 0.25,
            "llm.cost.completion": 0.5,
            "llm.prompts.0.prompt.text": "Once",
            "llm.choices.0.completion.text": "upon",
        }
    )
    facts, content = read_facts(call), read_content(call)
    assert (facts.model, facts.cost_usd) == ("m", 0.75)
    assert (content.input_messages, content.output_messages) == ([said("user", "Once")], [said("assistant", "upon")])
