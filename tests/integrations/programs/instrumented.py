"""Calls that several instrumentations report at once. Every library is imported before `configure`."""

import asyncio
import contextvars
import functools
import warnings

import anthropic
import openai
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from mcp import Client
from openinference.instrumentation.langchain import LangChainInstrumentor
from openinference.instrumentation.openai import OpenAIInstrumentor

import playhead
from tests.integrations.programs import shop_server
from tests.integrations.programs.graphs import agent_graph
from tests.integrations.programs.scenarios import report, scenario
from tests.support.scripted_model import Reply, ScriptedModel, ToolCall

# LangChain warns of its own newer API, and of the token details that the scripted model leaves out.
warnings.filterwarnings("ignore", message=".*(beta|experimental|token usage)")

ASKED = [{"role": "user", "content": "Where is it?"}]
model = ScriptedModel(default="It has shipped.")
gpt = openai.OpenAI(base_url=f"{model.url}/v1", api_key="test")
chat = ChatOpenAI(base_url=f"{model.url}/v1", api_key="test", model="scripted", stream_usage=True)

playhead.configure()
claude = anthropic.Anthropic(base_url=model.url, api_key="test")
ask_claude = functools.partial(claude.messages.create, model="scripted", messages=ASKED, max_tokens=50)
ask_gpt = functools.partial(gpt.chat.completions.create, model="scripted", messages=ASKED)


class ChatClaude(BaseChatModel):
    _llm_type = property(lambda self: "claude")

    def _generate(self, messages, stop=None, run_manager=None):
        answer = ask_claude()
        usage = {"input_tokens": answer.usage.input_tokens, "output_tokens": answer.usage.output_tokens}
        message = AIMessage(answer.content[0].text, usage_metadata=usage | {"total_tokens": sum(usage.values())})
        return ChatResult(generations=[ChatGeneration(message=message)])


class ChatRelay(ChatClaude):
    def _stream(self, messages, stop=None, run_manager=None):
        yield ChatGenerationChunk(message=AIMessageChunk(chat.invoke(messages).content))


@tool
@playhead.trace_tool
def lookup(order: int) -> str:
    """Find an order."""
    return "shipped"


def by_hand():
    with playhead.trace_span("chat", kind="llm.call") as step:
        step.record_messages(ASKED, model="scripted")
        step.record_response(ask_gpt(), input_tokens=12, output_tokens=5)


def retried():
    model.script(Reply("Busy.", status=429, headers={"retry-after-ms": "1"}))
    ask_claude()


def relayed():
    list(ChatRelay().stream(ASKED))
    playhead.record_snapshot(None, name="afterwards")


def graph():
    model.script(Reply(tool_calls=[ToolCall("lookup", {"order": 7}, "call_7")]))
    return agent_graph(chat, [lookup])


async def stream_async():
    return [chunk.content async for chunk in chat.astream(ASKED)]


async def mcp():
    async with Client(shop_server.server) as client:
        await client.call_tool("stock", {"item": "lamp"})


def two_prompts():
    return [[HumanMessage("One?")], [HumanMessage("Two?")]]


def through_langchain(label):
    for name, run in {
        "invoke": lambda: chat.invoke(ASKED),
        "ainvoke": lambda: loop.run(chat.ainvoke(ASKED)),
        "stream": lambda: list(chat.stream(ASKED)),
        "astream": lambda: loop.run(stream_async()),
        "events": lambda: list(chat.stream_events(ASKED, version="v3")),
        "anthropic": lambda: ChatClaude().invoke(ASKED),
        "generate": lambda: chat.generate(two_prompts()),
        "agenerate": lambda: loop.run(chat.agenerate(two_prompts())),
        "graph": lambda: graph().invoke({"messages": ASKED}),
        "agraph": lambda: loop.run(graph().ainvoke({"messages": ASKED})),
    }.items():
        quietly(run, f"{label} {name}")


def quietly(run, name):
    def discard():
        run()

    scenario(discard, name)


class OneLoop(asyncio.Runner):
    """LangChain keeps its connections between calls, and they belong to one event loop."""

    def run(self, coroutine):
        return super().run(coroutine, context=contextvars.copy_context())


with model, OneLoop() as loop:
    quietly(ask_claude, "anthropic")
    quietly(lambda: list(ask_claude(stream=True)), "anthropic stream")
    quietly(by_hand, "by hand")
    scenario(retried)
    quietly(lambda: loop.run(mcp()), "mcp")
    LangChainInstrumentor().instrument()
    through_langchain("one")
    scenario(relayed)
    OpenAIInstrumentor().instrument()
    through_langchain("both")
    quietly(ask_gpt, "openai")
    quietly(lambda: list(ask_gpt(stream=True, stream_options={"include_usage": True})), "openai stream")
    quietly(by_hand, "by hand and openai")
    loop.run(chat.root_async_client.close())
report()
