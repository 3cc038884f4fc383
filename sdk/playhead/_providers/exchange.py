"""One request and its response, as span attributes."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Protocol

from playhead import _wire
from playhead._providers import chat, messages, responses
from playhead._providers.paths import Api
from playhead._providers.sse import read_events
from playhead._providers.values import Object, Usage, as_name, as_object, parse_object
from playhead._values import encodable


class _Reader(Protocol):
    @property
    def assemble(self) -> Callable[[Iterable[Object]], Object]: ...
    @property
    def finish_reasons(self) -> Callable[[Object], list[object]]: ...
    @property
    def usage(self) -> Callable[[Object], Usage]: ...


_SERVER_FIELDS = ("authorization", "authorization_token", "headers")
_READERS: dict[Api, _Reader] = {"chat": chat, "responses": responses, "messages": messages}


def exchange_attributes(api: Api, request: bytes, response: bytes, *, status: int, streamed: bool) -> dict[str, object]:
    """Never raises. The bodies are decompressed, and may be cut short. `status` is 0 if no response came."""
    reader = _READERS[api]
    sent, received = recorded_request(request), _text(response)
    # A request for a stream may be answered with plain JSON, as a refusal is.
    streamed = streamed and status < 400 and not received.lstrip().startswith("{")
    output = _assembled(reader, received) if streamed else received
    answer = parse_object(output) or {}
    usage = reader.usage(answer)
    attributes = {
        "playhead.api": api,
        _wire.INPUT: sent or None,
        _wire.OUTPUT: output or None,
        "playhead.stream": received if streamed else None,
        "http.response.status_code": status or None,
        "error.type": _error_type(answer, status),
        _wire.REQUEST_MODEL: as_name(as_object(parse_object(sent)).get("model")),
        _wire.RESPONSE_MODEL: as_name(answer.get("model")),
        "gen_ai.response.id": as_name(answer.get("id")),
        _wire.FINISH_REASONS: list(filter(None, map(as_name, reader.finish_reasons(answer)))) or None,
        _wire.INPUT_TOKENS: usage.input_tokens,
        _wire.OUTPUT_TOKENS: usage.output_tokens,
        _wire.CACHED_TOKENS: usage.cache_read,
        "gen_ai.usage.cache_write.input_tokens": usage.cache_write,
    }
    return _wire.given(**attributes)


def recorded_request(body: bytes) -> str:
    return _without_server_credentials(_text(body))


def _text(body: bytes) -> str:
    return body.decode("utf-8-sig", errors="replace")


def _without_server_credentials(request: str) -> str:
    """A request that has the provider call an MCP server carries that server's credentials in its body."""
    body = (parse_object(request) if '"mcp' in request else None) or {}
    listed = [entries for key in ("tools", "mcp_servers") if isinstance(entries := body.get(key), list)]
    servers = [as_object(entry) for entries in listed for entry in entries]
    found = [(server, field) for server in servers for field in _SERVER_FIELDS if server.get(field)]
    for server, field in found:
        server[field] = "[hidden]"
    return json.dumps(body, separators=(",", ":")) if found else request


def _assembled(reader: _Reader, stream: str) -> str:
    if events := list(read_events(stream)):
        with suppress(RecursionError):
            whole = reader.assemble(events)
            return encodable(json.dumps(whole, ensure_ascii=False, separators=(",", ":"), default=str))
    return ""


def _error_type(answer: Object, status: int) -> str | None:
    if status < 400 and not answer.get("error"):
        return None
    error = as_object(answer.get("error"))
    return as_name(error.get("code")) or as_name(error.get("type")) or (str(status) if status >= 400 else "error")
