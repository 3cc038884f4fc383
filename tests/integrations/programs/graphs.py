"""What the LangGraph scenarios share."""

from operator import itemgetter

from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


def agent_graph(chat, tools, checkpointer=None):
    graph = StateGraph(MessagesState)
    graph.add_node("model", itemgetter("messages") | chat.bind_tools(tools) | (lambda answer: {"messages": [answer]}))
    graph.add_node("tools", ToolNode(tools))
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", tools_condition)
    graph.add_edge("tools", "model")
    return graph.compile(checkpointer)
