"""LangChain, LangGraph and MCP tools, all imported after `configure`."""

# ruff: noqa: E402
import sys
from typing import Annotated

import playhead
from tests.integrations.programs.scenarios import report, scenario
from tests.support.scripted_model import Reply, ScriptedModel, ToolCall

playhead.configure()
scenario(lambda: sorted({"anthropic", "httpx", "httpx2", "langchain_core", "mcp", "openai"} & {*sys.modules}), "loaded")

from langchain_core.messages import ToolMessage
from langchain_core.tools import InjectedToolArg, InjectedToolCallId, ToolException, tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.prebuilt import InjectedState, ToolRuntime
from langgraph.types import Command, interrupt
from mcp import Client, StdioServerParameters

from tests.integrations.programs import shop_server
from tests.integrations.programs.graphs import agent_graph

QUESTION = {"messages": [("user", "Where is it?")]}
model = ScriptedModel(default="Done.")
chat = ChatOpenAI(base_url=f"{model.url}/v1", api_key="test", model="scripted")


@tool
def lookup(order: int, state: Annotated[dict, InjectedState], runtime: ToolRuntime) -> str:
    """Find an order."""
    return f"{order} has shipped"


@tool
def hand_over(call_id: Annotated[str, InjectedToolCallId]) -> Command:
    """Pass the conversation on."""
    return Command(update={"messages": [ToolMessage("Handed over.", tool_call_id=call_id)]})


@tool
def approve(amount: int) -> str:
    """Ask a person."""
    return interrupt(f"Refund {amount}?")


@tool(response_format="content_and_artifact")
def refund(amount: int, token: Annotated[str, InjectedToolArg]) -> tuple[str, dict]:
    """Refund an order."""
    if amount > 100:
        raise ToolException("Too much.")
    return "Refunded.", {"receipt": 7}


@tool("count_down")
@playhead.trace_tool
def count(number: int) -> int:
    """Count to zero."""
    return count.func(number - 1) if number else playhead.trace_tool(len)("")


def ask_refund(refund, amount):
    arguments = {"amount": amount, "token": "injected-secret"}
    return refund.invoke({"type": "tool_call", "name": "refund", "id": "call_r", "args": arguments}).content


def with_two_calls():
    model.script(Reply(tool_calls=[ToolCall("lookup", {"order": order}, f"call_{order}") for order in (1, 2)]))
    return agent_graph(chat, [lookup])


@playhead.trace_agent
def graph_sync():
    return with_two_calls().invoke(QUESTION)["messages"][-1].content


@playhead.trace_agent
async def graph_async():
    return (await with_two_calls().ainvoke(QUESTION))["messages"][-1].content


def command():
    model.script(Reply(tool_calls=[ToolCall("hand_over", {})]))
    agent_graph(chat, [hand_over]).invoke(QUESTION)


def paused():
    model.script(Reply(tool_calls=[ToolCall("approve", {"amount": 5})]))
    graph, config = agent_graph(chat, [approve], InMemorySaver()), {"configurable": {"thread_id": "1"}}
    graph.invoke(QUESTION, config)
    return graph.invoke(Command(resume="Yes."), config)["messages"][-2].content


async def over_stdio():
    async with Client(StdioServerParameters(command=sys.executable, args=[shop_server.__file__])) as client:
        session = client.session
        with playhead.conversation("mcp"):
            result = await client.call_tool("stock", {"item": "lamp"})
        with playhead.conversation("mcp error"):
            await client.call_tool("stock", {"item": "unicorn"})

        @tool
        @playhead.trace_tool
        async def stock(item: str) -> str:
            """Count an item."""
            return (await session.call_tool(name="stock", arguments={"item": item})).content[0].text

        with playhead.conversation("three ways"):
            await stock.ainvoke({"type": "tool_call", "name": "stock", "id": "call_s", "args": {"item": "lamp"}})
    with playhead.conversation("mcp closed"):
        try:
            await session.call_tool("stock", {"item": "lamp"})
        except Exception as error:
            return {"result": result.model_dump(mode="json"), "raised": type(error).__name__}


async def in_process():
    async with Client(shop_server.server) as client:
        await client.call_tool("stock", {"item": "lamp"})


def switched_off():
    playhead.configure(auto_record=False)
    return ask_refund(refund, 5)


with model:
    for each in (graph_sync, graph_async, command, paused, over_stdio, in_process):
        scenario(each)
    scenario(lambda: ask_refund(refund, 5), "artifact")
    scenario(lambda: ask_refund(refund, 500), "raised")
    scenario(lambda: ask_refund(refund.model_copy(update={"handle_tool_error": True}), 500), "handled")
    scenario(lambda: count.invoke({"number": 1}), "decorated")
    scenario(switched_off)
report()
