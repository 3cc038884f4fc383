"""OpenTelemetry's GenAI conventions, as span attributes."""

from typing import Any

from playhead_server.dialects.base import Dialect
from playhead_server.dialects.coerce import as_name, decoded, decoded_structure
from playhead_server.dialects.documents import read_documents
from playhead_server.dialects.messages import request_messages, response_messages, system_messages
from playhead_server.dialects.types import Content, Kind
from playhead_server.dialects.view import SpanView
from playhead_server.otlp.values import Attributes

_KINDS = {
    **dict.fromkeys(["chat", "generate_content", "text_completion"], Kind.LLM_CALL),
    **dict.fromkeys(["invoke_agent", "invoke_workflow"], Kind.AGENT_RUN),
    **dict.fromkeys(["create_memory", "update_memory", "upsert_memory"], Kind.MEMORY_WRITE),
    **dict.fromkeys(["delete_memory", "delete_memory_store"], Kind.MEMORY_DELETE),
    "search_memory": Kind.MEMORY_READ,
    "execute_tool": Kind.TOOL_CALL,
    **dict.fromkeys(["retrieval", "rerank"], Kind.QUERY_EXECUTE),
    "embeddings": Kind.EMBEDDING,
    "plan": Kind.DECISION,
}


class GenAI(Dialect):
    kind_keys = (
        "gen_ai.operation.name",
        "gen_ai.tool.name",
        "gen_ai.request.model",
        "gen_ai.response.model",
        "mcp.method.name",
    )
    conversation_keys = ("gen_ai.conversation.id",)
    user_keys = ("user.id", "enduser.id")
    model_keys = ("gen_ai.response.model", "gen_ai.request.model")
    provider_keys = ("gen_ai.provider.name", "gen_ai.system")
    input_token_keys = ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens")
    output_token_keys = ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens")
    cached_token_keys = (
        "gen_ai.usage.cache_read.input_tokens",
        "gen_ai.usage.cache_read_input_tokens",
        "gen_ai.usage.details.cache_read_tokens",
    )
    cache_write_token_keys = (
        "gen_ai.usage.cache_write.input_tokens",
        "gen_ai.usage.cache_creation.input_tokens",
        "gen_ai.usage.cache_creation_input_tokens",
        "gen_ai.usage.cache_write_input_tokens",
        "gen_ai.usage.details.cache_write_tokens",
    )
    cost_keys = ("gen_ai.usage.cost",)
    first_token_keys = {"gen_ai.response.time_to_first_chunk": 1, "gen_ai.client.operation.time_to_first_chunk": 1}
    tool_name_keys = ("gen_ai.tool.name",)
    content_keys = (
        "gen_ai.input.messages",
        "gen_ai.output.messages",
        "gen_ai.tool.call.arguments",
        "gen_ai.tool.call.result",
    )

    def kind(self, view: SpanView) -> Kind | None:
        attributes = view.attributes
        if operation := as_name(attributes.first("gen_ai.operation.name")):
            return _KINDS.get(operation, Kind.SPAN)
        if method := attributes.first("mcp.method.name"):
            return Kind.TOOL_CALL if method in ("tools/call", "resources/read", "prompts/get") else Kind.SPAN
        # Early versions of the convention had no operation name.
        if "gen_ai.tool.name" in attributes:
            return Kind.TOOL_CALL
        return Kind.LLM_CALL if attributes.first(*self.model_keys) else None

    def content(self, view: SpanView, kind: Kind) -> Content:
        first = view.attributes.first
        match kind:
            case Kind.TOOL_CALL:
                return Content(
                    decoded(view.attributes.get("gen_ai.tool.call.arguments", first("mcp.resource.uri"))),
                    decoded(view.attributes.get("gen_ai.tool.call.result")),
                )
            case Kind.QUERY_EXECUTE:
                found = decoded(first("gen_ai.retrieval.documents"))
                return Content(first("gen_ai.retrieval.query.text"), found, documents=read_documents(found))
            case Kind.MEMORY_READ:
                return Content(first("gen_ai.memory.query.text"), decoded(first("gen_ai.memory.records")))
            case Kind.MEMORY_WRITE | Kind.MEMORY_DELETE:
                return Content(_memory_change(view))
        return messages_in(view.attributes)


def _memory_change(view: SpanView) -> dict[str, Any] | None:
    first = view.attributes.first
    change = {"key": first("gen_ai.memory.record.id"), "content": decoded(first("gen_ai.memory.records"))}
    return {name: value for name, value in change.items() if value is not None} or None


def messages_in(attributes: Attributes) -> Content:
    first = attributes.first
    sent, received = decoded(first("gen_ai.input.messages")), decoded(first("gen_ai.output.messages"))
    instructions = system_messages(decoded_structure(first("gen_ai.system_instructions")))
    history = request_messages(sent) or []
    if instructions and history[:1] != instructions:
        history = instructions + history
    return Content(sent, received, history or None, response_messages(received))
