"""OpenInference, which flattens lists into numbered attributes."""

import itertools
from typing import Any

from opentelemetry.proto.trace.v1.trace_pb2 import Status

from playhead_server.dialects.base import Dialect
from playhead_server.dialects.coerce import (
    as_list,
    as_mapping,
    as_name,
    as_number,
    call_arguments,
    decoded,
    numbered,
    unflatten,
)
from playhead_server.dialects.documents import read_documents
from playhead_server.dialects.langchain import tool_output
from playhead_server.dialects.messages import read_message, request_messages, response_messages
from playhead_server.dialects.parts import media_part, read_part, tool_call_part
from playhead_server.dialects.types import Content, Document, Kind, Message, Part
from playhead_server.dialects.view import SpanView

_KINDS = {
    "LLM": Kind.LLM_CALL,
    "AGENT": Kind.AGENT_RUN,
    "TOOL": Kind.TOOL_CALL,
    "RETRIEVER": Kind.QUERY_EXECUTE,
    "RERANKER": Kind.QUERY_EXECUTE,
    "EMBEDDING": Kind.EMBEDDING,
    "GUARDRAIL": Kind.POLICY_CHECK,
}

_SIGNS_OF_A_CALL = ("llm.token_count.", "llm.input_messages.", "llm.output_messages.", "llm.prompts")


class OpenInference(Dialect):
    kind_keys = ("openinference.span.kind",)
    conversation_keys = ("session.id",)
    user_keys = ("user.id",)
    model_keys = ("llm.response.model_name", "llm.model_name", "llm.request.model_name", "embedding.model_name")
    provider_keys = ("llm.provider", "llm.system")
    input_token_keys = ("llm.token_count.prompt",)
    output_token_keys = ("llm.token_count.completion",)
    cached_token_keys = ("llm.token_count.prompt_details.cache_read",)
    cache_write_token_keys = ("llm.token_count.prompt_details.cache_write",)
    cost_keys = ("llm.cost.total", "llm.cost.prompt", "llm.cost.completion")
    tool_name_keys = ("tool.name",)
    content_keys = (
        *("input.value", "output.value", "llm.prompts", "llm.prompts.0.prompt.text"),
        *("llm.input_messages.0.message.content", "llm.input_messages.0.message.contents.0.message_content.text"),
        *(
            "llm.output_messages.0.message.content",
            "llm.output_messages.0.message.tool_calls.0.tool_call.function.name",
        ),
    )

    def kind(self, view: SpanView) -> Kind | None:
        if name := as_name(view.attributes.first("openinference.span.kind")):
            kind = _KINDS.get(name.upper(), Kind.SPAN)
            return Kind.SPAN if kind is Kind.LLM_CALL and _only_prepares(view) else kind
        return None

    def cost(self, view: SpanView) -> Any:
        total, *sides = (as_number(view.attributes.first(key)) for key in self.cost_keys)
        return sum(side or 0 for side in sides) if total is None and any(sides) else total

    def model(self, view: SpanView) -> Any:
        return as_mapping(decoded(view.attributes.first("llm.invocation_parameters"))).get("model")

    def content(self, view: SpanView, kind: Kind) -> Content:
        sent, received = _value(view, "input"), _value(view, "output")
        match kind:
            case Kind.LLM_CALL:
                prompts = view.attributes.first("llm.prompts") or _texts(view, "llm.prompts", "prompt")
                choices = _texts(view, "llm.choices", "completion")
                return Content(
                    sent,
                    received,
                    _messages(view, "llm.input_messages", "user") or request_messages(prompts or sent),
                    _messages(view, "llm.output_messages", "assistant") or response_messages(choices or received),
                )
            case Kind.TOOL_CALL:
                return Content(call_arguments(sent), _tool_result(received))
            case Kind.QUERY_EXECUTE:
                query = view.attributes.first("reranker.query") if sent is None else sent
                return Content(query, received, documents=_documents(view) or read_documents(received))
            case Kind.EMBEDDING if sent is None:
                return Content(_texts(view, "embedding.embeddings", "embedding") or None, received)
        return Content(sent, received)

    def opening(self, view: SpanView, kind: Kind) -> Content:
        attributes, latest = view.attributes, None
        if kind is Kind.AGENT_RUN and "llm.input_messages.0.message.role" not in attributes:
            return Content(_value(view, "input"))
        for index in itertools.count():
            if (role := attributes.first(f"llm.input_messages.{index}.message.role")) is None:
                break
            if role == "user":
                latest = index
        text = attributes.first(f"llm.input_messages.{latest}.message.content")
        return Content(input=text) if isinstance(text, str) else self.content(view, kind)


def _only_prepares(view: SpanView) -> bool:
    """LlamaIndex gives the kind LLM to every method of a model's class, those that only build a request too."""
    is_public = "._" not in view.span.name
    if is_public and ("llama_index" not in view.origin.scope_name or view.span.status.code == Status.STATUS_CODE_ERROR):
        return False
    return not any(key.startswith(_SIGNS_OF_A_CALL) for key in view.attributes)


def _tool_result(received: Any) -> Any:
    """Out of LlamaIndex's ToolOutput, or LangChain's ToolMessage."""
    return (
        received["raw_output"] if {"raw_output", "tool_name"} <= as_mapping(received).keys() else tool_output(received)
    )


def _value(view: SpanView, side: str) -> Any:
    value = view.attributes.get(f"{side}.value")
    parsed = decoded(value)
    # Instrumentors call JSON results text/plain often enough that only a bare "12" or "null" is left as text.
    if view.attributes.first(f"{side}.mime_type") == "text/plain" and not isinstance(parsed, dict | list):
        return value
    return parsed


def _texts(view: SpanView, prefix: str, name: str) -> list[Any]:
    texts = (as_mapping(member.get(name)).get("text") for member in numbered(unflatten(view.attributes, prefix)))
    return [text for text in texts if text is not None]


def _messages(view: SpanView, prefix: str, default_role: str) -> list[Message]:
    members = numbered(unflatten(view.attributes, prefix))
    return [_message(as_mapping(member.get("message")), default_role) for member in members]


def _message(sent: dict[str, Any], default_role: str) -> Message:
    blocks = [_content_part(member) for member in numbered(sent.get("contents"))]
    calls = [tool_call_part(as_mapping(member.get("tool_call"))) for member in numbered(sent.get("tool_calls"))]
    if "function_call_name" in sent:
        arguments = sent.get("function_call_arguments_json")
        calls.append(tool_call_part({"name": sent["function_call_name"], "arguments": arguments}))
    # The OpenAI Agents instrumentor gives the text both whole and in blocks.
    in_blocks = [block["content"] for block in blocks if block["type"] == "text"]
    text = (
        None if in_blocks and sent.get("content") in ("".join(in_blocks), "\n".join(in_blocks)) else sent.get("content")
    )
    content = [*as_list(text or None), *blocks] if blocks else text
    fields = {key: sent.get(key) for key in ("role", "name", "tool_call_id")}
    return read_message({**fields, "content": content, "tool_calls": calls}, default_role)


def _content_part(member: dict[str, Any]) -> Part:
    if "tool_call" in member:
        return tool_call_part(as_mapping(member["tool_call"]))
    block = as_mapping(member.get("message_content"))
    for modality in ("image", "audio"):
        if media := as_mapping(block.get(modality)):
            return media_part(modality, as_mapping(media.get(modality, media)).get("url"))
    return read_part(block)


def _documents(view: SpanView) -> list[Document] | None:
    tree = unflatten(view.attributes, "retrieval.documents") or unflatten(view.attributes, "reranker.output_documents")
    return read_documents([as_mapping(member.get("document")) for member in numbered(tree)])
