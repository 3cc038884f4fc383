"""The same model call, tool call and retrieval, as each convention writes them."""

from json import dumps

import pytest

from playhead_server.dialects.facts import read_facts
from playhead_server.dialects.interpret import read_content
from playhead_server.dialects.types import Usage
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
