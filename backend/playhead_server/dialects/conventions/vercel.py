"""The Vercel AI SDK's own attributes. From version 7 it writes GenAI's, and only its ids are read here."""

from playhead_server.dialects.base import CONVERSATION_NAMES, USER_NAMES, Dialect, under
from playhead_server.dialects.coerce import as_count, as_list, as_mapping, as_name, decoded
from playhead_server.dialects.documents import read_documents
from playhead_server.dialects.messages import read_message, request_messages
from playhead_server.dialects.types import Content, Document, Kind, Usage
from playhead_server.dialects.usage import read_usage, with_cache_added
from playhead_server.dialects.view import SpanView

_METADATA = ("ai.telemetry.metadata", "ai.settings.context")
_KINDS = {
    **dict.fromkeys(["doGenerate", "doStream"], Kind.LLM_CALL),
    **dict.fromkeys(["generateText", "streamText", "generateObject", "streamObject"], Kind.AGENT_RUN),
    "toolCall": Kind.TOOL_CALL,
    "doEmbed": Kind.EMBEDDING,
    "doRerank": Kind.QUERY_EXECUTE,
}


class Vercel(Dialect):
    kind_keys = ("ai.operationId", "ai.documents", "ai.ranking")
    conversation_keys = tuple(key for prefix in _METADATA for key in under(prefix, CONVERSATION_NAMES))
    user_keys = tuple(key for prefix in _METADATA for key in under(prefix, USER_NAMES))
    model_keys = ("ai.response.model", "ai.model.id")
    provider_keys = ("ai.model.provider",)
    input_token_keys = ("ai.usage.inputTokens", "ai.usage.promptTokens", "ai.usage.tokens")
    output_token_keys = ("ai.usage.outputTokens", "ai.usage.completionTokens")
    cached_token_keys = ("ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens")
    cache_write_token_keys = ("ai.usage.inputTokenDetails.cacheWriteTokens",)
    first_token_keys = {"ai.response.msToFirstChunk": 0.001, "ai.stream.msToFirstChunk": 0.001}
    tool_name_keys = ("ai.toolCall.name",)
    content_keys = ("ai.prompt.messages", "ai.prompt", "ai.response.text", "ai.toolCall.args", "ai.toolCall.result")

    def kind(self, view: SpanView) -> Kind | None:
        operation = as_name(view.attributes.first("ai.operationId"))
        return None if operation is None else _KINDS.get(operation.rpartition(".")[2], Kind.SPAN)

    def usage(self, view: SpanView) -> Usage | None:
        usage, first = super().usage(view), view.attributes.first
        if usage is None or "anthropic" not in (as_name(first("ai.model.provider")) or ""):
            return usage
        extra = as_mapping(as_mapping(decoded(first("ai.response.providerMetadata"))).get("anthropic"))
        # Anthropic's own counts, which describe only the last call where a span covers several.
        if self.kind(view) is Kind.LLM_CALL and (own := read_usage(extra.get("usage"))) and own.cached is not None:
            return own._replace(output=usage.output)
        if any(key.startswith("ai.usage.inputTokenDetails.") for key in view.attributes):
            return usage
        # Before version 6, Anthropic's cache is counted apart from the input.
        cached = as_count(extra.get("cacheReadInputTokens")) if usage.cached is None else usage.cached
        return with_cache_added(
            usage._replace(cached=cached, cache_write=as_count(extra.get("cacheCreationInputTokens")))
        )

    def content(self, view: SpanView, kind: Kind) -> Content:
        first = view.attributes.first
        match kind:
            case Kind.TOOL_CALL:
                arguments, result = (
                    first("ai.toolCall.args", "ai.toolCall.input"),
                    first("ai.toolCall.result", "ai.toolCall.output"),
                )
                return Content(decoded(arguments), decoded(result))
            case Kind.QUERY_EXECUTE:
                return Content(documents=_ranked(view))
            case Kind.EMBEDDING:
                return Content([decoded(value) for value in as_list(first("ai.values", "ai.value"))] or None)
        sent = decoded(first("ai.prompt.messages", "ai.prompt"))
        answer = {
            "reasoning_content": first("ai.response.reasoning"),
            "content": first("ai.response.text", "ai.response.object", "ai.result.text"),
            "tool_calls": decoded(first("ai.response.toolCalls", "ai.result.toolCalls")),
        }
        finish = {"finish_reason": first("ai.response.finishReason")}
        answers = [read_message(answer | finish, "assistant")] if any(answer.values()) else None
        return Content(sent, answer["content"] or answer["tool_calls"], request_messages(sent), answers)


def _ranked(view: SpanView) -> list[Document] | None:
    texts = dict(enumerate(map(decoded, as_list(view.attributes.first("ai.documents")))))
    ranking = [as_mapping(decoded(entry)) for entry in as_list(view.attributes.first("ai.ranking"))]
    found = [(as_count(entry.get("index")), entry.get("relevanceScore")) for entry in ranking]
    ranked = [{"id": index, "content": texts.get(index), "score": score} for index, score in found if index is not None]
    return read_documents(ranked or list(texts.values()) or None)
