"""The same model call, tool call and retrieval, as each convention writes them."""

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

ARGUMENTS = {"order": 7}
CALL = {"type": "tool_call", "id": "c1", "name": "lookup", "arguments": ARGUMENTS}
RESULT = {"type": "tool_call_response", "id": "c1", "response": "shipped"}
PROMPT = [said("system", "Be brief."), said("user", "Where?"), said("assistant", CALL), said("tool", RESULT)]
USAGE = Usage(1000, 20, 600)

OPENAI = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Where?"},
    {"role": "assistant", "tool_calls": [{"id": "c1", "function": {"name": "lookup", "arguments": dumps(ARGUMENTS)}}]},
    {"role": "tool", "tool_call_id": "c1", "content": "shipped"},
]
OPENAI_USAGE = {"prompt_tokens": 1000, "completion_tokens": 20, "prompt_tokens_details": {"cached_tokens": 600}}
ANSWER = {"role": "assistant", "content": "Friday."}
COUNTS = {"gen_ai.usage.input_tokens": 1000, "gen_ai.usage.output_tokens": 20}
CHAT = {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "m",
    "gen_ai.usage.cache_read.input_tokens": 600,
} | COUNTS


def langchain(kind, **fields):
    return {"lc": 1, "type": "constructor", "id": ["langchain", "schema", kind], "kwargs": fields}


LANGCHAIN = [
    langchain("SystemMessage", content="Be brief."),
    {"type": "human", "data": {"content": "Where?"}},
    langchain("AIMessageChunk", content="", tool_calls=[{"name": "lookup", "args": ARGUMENTS, "id": "c1"}]),
    {"type": "tool", "content": "shipped", "tool_call_id": "c1"},
]
GEMINI = {
    "config": {"system_instruction": "Be brief."},
    "contents": [
        {"role": "user", "parts": [{"text": "Where?"}]},
        {"role": "model", "parts": [{"function_call": {"id": "c1", "name": "lookup", "args": ARGUMENTS}}]},
        {"role": "user", "parts": [{"functionResponse": {"id": "c1", "name": "lookup", "response": "shipped"}}]},
    ],
}
BEDROCK = [
    ("system", [{"text": "Be brief."}]),
    ("user", [{"text": "Where?"}]),
    ("assistant", [{"toolUse": {"toolUseId": "c1", "name": "lookup", "input": ARGUMENTS}}]),
    ("tool", [{"toolResult": {"toolUseId": "c1", "content": [{"text": "shipped"}]}}]),
]
VERCEL = [
    *OPENAI[:2],
    {
        "role": "assistant",
        "content": [{"type": "tool-call", "toolCallId": "c1", "toolName": "lookup", "input": ARGUMENTS}],
    },
    {
        "role": "tool",
        "content": [{"type": "tool-result", "toolCallId": "c1", "output": {"type": "text", "value": "shipped"}}],
    },
]

MODEL_CALLS = {
    "genai, first events": view(
        CHAT,
        events=[
            event("gen_ai.content.prompt", {"gen_ai.prompt": dumps(OPENAI)}),
            event("gen_ai.content.completion", {"gen_ai.completion": dumps([ANSWER])}),
        ],
    ),
    "genai, details event": view(
        CHAT,
        events=[
            event("gen_ai.client.inference.operation.details", {"gen_ai.input.messages": PROMPT}),
            event(
                "gen_ai.client.inference.operation.details", {"gen_ai.output.messages": [said("assistant", "Friday.")]}
            ),
        ],
    ),
    "strands": view(
        CHAT | {"gen_ai.event.start_time": "now"},
        events=[
            *(event(f"gen_ai.{role}.message", {"content": dumps(blocks)}) for role, blocks in BEDROCK),
            event("gen_ai.choice", {"message": dumps([{"text": "Friday."}])}),
        ],
    ),
    "openllmetry, numbered": view(
        {
            "llm.request.type": "chat",
            "gen_ai.request.model": "m",
            **{f"gen_ai.prompt.{n}.{key}": value for n in (0, 1, 3) for key, value in OPENAI[n].items()},
            "gen_ai.prompt.1.content": dumps([{"type": "text", "text": "Where?"}]),
            "gen_ai.prompt.2.role": "assistant",
            "gen_ai.prompt.2.tool_calls.0.id": "c1",
            "gen_ai.prompt.2.tool_calls.0.name": "lookup",
            "gen_ai.prompt.2.tool_calls.0.arguments": dumps(ARGUMENTS),
            "gen_ai.completion.0.content": "Friday.",
            "gen_ai.usage.prompt_tokens": 1000,
            "gen_ai.usage.completion_tokens": 20,
            "gen_ai.usage.cache_read_input_tokens": 600,
        }
    ),
    "vercel": view(
        {
            "ai.operationId": "ai.streamText.doStream",
            "ai.model.id": "m",
            "ai.prompt.messages": dumps(VERCEL),
            "ai.response.text": "Friday.",
            "ai.usage.cachedInputTokens": 600,
            "ai.usage.inputTokens": 1000,
            "ai.usage.outputTokens": 20,
        }
    ),
    "langfuse": view(
        {
            "langfuse.observation.type": "generation",
            "langfuse.observation.model.name": "m",
            "langfuse.observation.input": dumps({"tools": [], "messages": OPENAI}),
            "langfuse.observation.output": "Friday.",
            "langfuse.observation.usage_details": dumps(
                {"input": 400, "input_cache_read": 600, "output": 15, "output_reasoning": 5, "total": 1020}
            ),
        }
    ),
    "langsmith": view(
        {
            "langsmith.span.kind": "llm",
            "gen_ai.request.model": "m",
            "gen_ai.prompt": dumps({"messages": [LANGCHAIN]}).encode(),
            "gen_ai.completion": dumps({"generations": [[{"message": langchain("AIMessage", content="Friday.")}]]}),
            "gen_ai.usage.input_token_details": "{'audio': 0, 'cache_read': 600}",
            **COUNTS,
        }
    ),
    "mlflow": view(
        {
            "mlflow.spanType": '"CHAT_MODEL"',
            "mlflow.llm.model": '"m"',
            "mlflow.spanInputs": dumps({"messages": OPENAI}),
            "mlflow.spanOutputs": dumps({"choices": [{"message": ANSWER}]}),
            "mlflow.chat.tokenUsage": dumps(
                {"input_tokens": 1000, "output_tokens": 20, "cache_read_input_tokens": 600}
            ),
        }
    ),
    "logfire": view(
        {
            "logfire.span_type": "span",
            "logfire.tags": ["LLM"],
            "request_data": dumps({"model": "m", "messages": OPENAI}),
            "response_data": dumps({"message": ANSWER, "usage": OPENAI_USAGE}),
        }
    ),
    "pydantic ai, first format": view(
        CHAT
        | {
            "model_request_parameters": "{}",
            "events": dumps(
                [
                    *({"event.name": f"gen_ai.{one['role']}.message", "id": "c1", **one} for one in OPENAI),
                    {"event.name": "gen_ai.choice", "message": ANSWER},
                ]
            ),
        }
    ),
    "google adk": view(
        CHAT
        | {
            "gcp.vertex.agent.llm_request": dumps(GEMINI),
            "gcp.vertex.agent.llm_response": dumps({"content": {"role": "model", "parts": [{"text": "Friday."}]}}),
        },
        name="call_llm",
    ),
    "playhead, a whole response": view(
        {
            "playhead.kind": "llm.call",
            "playhead.input": dumps(OPENAI),
            "playhead.output": dumps({"model": "m", "choices": [{"message": ANSWER}], "usage": OPENAI_USAGE}),
        }
    ),
}


@pytest.mark.parametrize("convention", MODEL_CALLS)
def test_a_model_call(convention):
    facts, content = read_facts(MODEL_CALLS[convention]), read_content(MODEL_CALLS[convention])

    assert (facts.kind, facts.model, facts.usage, facts.has_content, facts.is_cut) == (
        "llm.call",
        "m",
        USAGE,
        True,
        False,
    )
    assert (content.input_messages, content.output_messages) == (PROMPT, [said("assistant", "Friday.")])


TOOL = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "lookup"}
DECORATED = dumps({"args": [], "kwargs": ARGUMENTS})
TOOL_CALLS = {
    "mcp": view(
        {
            "mcp.method.name": "tools/call",
            "gen_ai.tool.name": "lookup",
            "gen_ai.tool.call.arguments": ARGUMENTS,
            "gen_ai.tool.call.result": "shipped",
        }
    ),
    "strands": view(
        TOOL,
        events=[
            event("gen_ai.tool.message", {"content": dumps(ARGUMENTS), "id": "c1"}),
            event("gen_ai.choice", {"message": '[{"text": "shipped"}]'}),
        ],
    ),
    "openllmetry": view(
        {
            "traceloop.span.kind": "tool",
            "traceloop.entity.name": "lookup",
            "traceloop.entity.input": DECORATED,
            "traceloop.entity.output": '"shipped"',
        }
    ),
    "openllmetry, langchain": view(
        TOOL
        | {
            "traceloop.entity.input": dumps({"input_str": "", "inputs": ARGUMENTS, "kwargs": {}}),
            "traceloop.entity.output": dumps({"output": LANGCHAIN[3], "kwargs": {}}),
        }
    ),
    "openinference, llamaindex": view(
        {
            "openinference.span.kind": "TOOL",
            "tool.name": "lookup",
            "input.value": dumps({"kwargs": ARGUMENTS}),
            "output.value": dumps({"tool_name": "lookup", "raw_output": "shipped"}),
        }
    ),
    "vercel": view(
        {
            "ai.operationId": "ai.toolCall",
            "ai.toolCall.name": "lookup",
            "ai.toolCall.args": dumps(ARGUMENTS),
            "ai.toolCall.result": '"shipped"',
        }
    ),
    "langfuse": view(
        {
            "langfuse.observation.type": "tool",
            "langfuse.observation.input": DECORATED,
            "langfuse.observation.output": "shipped",
        },
        name="lookup",
    ),
    "langsmith": view(
        {
            "langsmith.span.kind": "tool",
            "gen_ai.prompt": dumps(ARGUMENTS),
            "gen_ai.completion": dumps({"output": LANGCHAIN[3]}),
        },
        name="lookup",
    ),
    "mlflow": view(
        {"mlflow.spanType": '"TOOL"', "mlflow.spanInputs": dumps(ARGUMENTS), "mlflow.spanOutputs": '"shipped"'},
        name="lookup",
    ),
    "pydantic ai": view({"gen_ai.tool.name": "lookup", "tool_arguments": dumps(ARGUMENTS), "tool_response": "shipped"}),
    "google adk": view(
        TOOL
        | {
            "gcp.vertex.agent.llm_request": "{}",
            "gcp.vertex.agent.tool_call_args": dumps(ARGUMENTS),
            "gcp.vertex.agent.tool_response": '"shipped"',
        }
    ),
}


@pytest.mark.parametrize("convention", TOOL_CALLS)
def test_a_tool_call(convention):
    content = read_content(TOOL_CALLS[convention])
    facts = read_facts(TOOL_CALLS[convention])
    assert (facts.kind, facts.tool_name) == ("tool.call", "lookup")
    assert (content.tool_name, content.input, content.output) == ("lookup", ARGUMENTS, "shipped")


FOUND = dumps({"documents": [{"page_content": "Thirty days."}]})
RETRIEVALS = {
    "openllmetry": view(
        {"traceloop.span.kind": "task", "gen_ai.operation.name": "vector_db_retrieve", "traceloop.entity.output": FOUND}
    ),
    "openllmetry, a vector store": view(
        {"db.system": "chroma"}, events=[event("db.query.result", {"db.query.result.document": "Thirty days."})]
    ),
    "vercel": view(
        {
            "ai.operationId": "ai.rerank.doRerank",
            "ai.documents": ['"No."', '"Thirty days."'],
            "ai.ranking": ['{"index": 1}'],
        }
    ),
    "langfuse": view({"langfuse.observation.type": "retriever", "langfuse.observation.output": '["Thirty days."]'}),
    "langsmith": view(
        {"langsmith.span.kind": "retriever", "gen_ai.operation.name": "embeddings", "gen_ai.completion": FOUND}
    ),
    "mlflow": view(
        {
            "mlflow.spanType": '"RETRIEVER"',
            "mlflow.spanOutputs": dumps([langchain("Document", page_content="Thirty days.")]),
        }
    ),
}


@pytest.mark.parametrize("convention", RETRIEVALS)
def test_a_retrieval(convention):
    assert read_facts(RETRIEVALS[convention]).kind == "query.execute"
    assert [document["content"] for document in read_content(RETRIEVALS[convention]).documents] == ["Thirty days."]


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
        {"reasoningContent": {"reasoningText": {"text": "Hm."}}},
    ],
)
def test_reasoning(block):
    response = {"output": {"message": {"role": "assistant", "content": [block]}}}
    assert response_messages(response) == [said("assistant", {"type": "reasoning", "content": "Hm."})]


def test_an_answer_in_json_is_still_the_models_text():
    [answer] = response_messages({"city": "Lyon"})
    assert json.loads(answer["parts"][0]["content"]) == {"city": "Lyon"}


def test_json_cut_at_any_round_length_is_noticed_and_text_that_only_looks_like_it_is_not():
    whole = dumps([said("user", f"message {'é' * n}") for n in range(200)])
    cuts = [read_facts(view(CHAT | {"gen_ai.input.messages": whole[:at]})).is_cut for at in range(50, 20_000, 50)]
    assert all(cuts)
    for text in (whole, "[INFO] started", "{'python': 'repr'", '{"a": 1} and some words', '["a"] or ["b"'):
        assert not read_facts(view({"input.value": text})).is_cut, text
