"""A model provider on loopback that says what it is told to, in Chat Completions, Responses and Messages.

with ScriptedModel(Reply(tool_calls=[ToolCall("lookup", {"id": 7})]), "It has shipped.") as model:
    openai.OpenAI(base_url=f"{model.url}/v1", api_key="test")
    anthropic.Anthropic(base_url=model.url, api_key="test")
"""

import gzip
import json
import re
import threading
import uuid
import zlib
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import urlsplit

SIGNATURE = "c2lnbmVk"


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:16]}"


@dataclass
class ToolCall:
    name: str
    arguments: dict
    id: str = field(default_factory=lambda: _new_id("call"))


@dataclass
class Reply:
    text: str = ""
    tool_calls: Sequence[ToolCall] = ()
    reasoning: str = ""
    input_tokens: int = 12
    """Cache reads and writes included, whichever way the API reports them."""
    output_tokens: int = 5
    cache_read: int = 0
    cache_write: int = 0
    status: int = 200
    """From 400, the reply is an error whose message is `text`."""
    headers: dict = field(default_factory=dict)
    body: bytes | None = None
    """Sent as it is, in place of anything that the API would say."""
    gzip: bool = False
    wait_for: threading.Event | None = None
    """A stream waits for this after its first word; any other reply, before its headers."""
    break_off: bool = False
    """The connection closes after a stream's first word, or half-way through any other body."""
    stream_error: str | None = None
    """The message of an error event that ends a stream after its first word."""


class Request(NamedTuple):
    method: str
    path: str
    """With its query string."""
    headers: Any
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class ScriptedModel:
    """Each request takes the next reply: a Reply, its text, or a function of the Request that returns either."""

    def __init__(self, *replies, default=None):
        self.replies, self.default = deque(replies), default
        self.requests = []
        self.closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *replies):
        self.replies.extend(replies)

    def reply_to(self, request):
        self.requests.append(request)
        try:
            reply = self.replies.popleft()
        except IndexError:
            # Clients do not retry a 400, so a script that is too short fails at once.
            reply = self.default or Reply("The script has no reply left.", status=400)
        reply = reply(request) if callable(reply) else reply
        return Reply(reply) if isinstance(reply, str) else reply


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        """Tests read `requests` instead."""

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body)
        reply = self.server.model.reply_to(request)
        path = urlsplit(self.path).path
        api = next((api for ending, api in _APIS.items() if path.endswith(ending)), None)
        if reply.body is not None:
            self._send(reply, reply.body)
        elif reply.status >= 400:
            self._send(reply, json.dumps(_error(reply.text)).encode())
        elif api is None:
            self._send(reply, b'{"object": "list", "data": []}')
        else:
            build, events_of = api
            sent = json.loads(gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body)
            whole = build(reply, sent.get("model", "scripted"))
            if sent.get("stream"):
                self._stream(reply, events_of(whole, sent))
            else:
                self._send(reply, json.dumps(whole).encode())

    do_GET = do_DELETE = do_POST  # noqa: N815

    def _begin(self, reply, headers):
        self.send_response(reply.status)
        for name, value in (headers | ({"Content-Encoding": "gzip"} if reply.gzip else {}) | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()

    def _wait(self, reply):
        while reply.wait_for and not reply.wait_for.wait(0.02) and not self.server.model.closing.is_set():
            pass

    def _send(self, reply, body):
        self._wait(reply)
        body = gzip.compress(body) if reply.gzip else body
        self._begin(reply, {"Content-Type": "application/json", "Content-Length": str(len(body))})
        self.wfile.write(body[: len(body) // 2] if reply.break_off else body)
        self.close_connection |= reply.break_off

    def _stream(self, reply, events):
        self._begin(reply, {"Content-Type": "text/event-stream; charset=utf-8", "Transfer-Encoding": "chunked"})
        packer = zlib.compressobj(wbits=31)

        def write(data):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

        def send(event):
            name = f"event: {event['type']}\n" if "type" in event else ""
            data = f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode()
            write(packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH) if reply.gzip else data)

        for event in events:
            if event is not _A_WORD_WAS_SENT:
                send(event)
                continue
            self._wait(reply)
            if reply.break_off:
                self.close_connection = True
                return
            if reply.stream_error:
                send(_error(reply.stream_error))
                break
        if reply.gzip:
            write(packer.flush())
        write(b"")


_A_WORD_WAS_SENT = object()


def _deltas(text, event_of):
    for word in re.findall(r"\s*\S+|\s+", text):
        yield event_of(word)
        yield _A_WORD_WAS_SENT


def _error(message):
    return {"type": "error", "error": {"type": "scripted_error", "message": message}}


def _chat(reply, model):
    message = {"role": "assistant", "content": reply.text or None}
    if reply.reasoning:
        message["reasoning_content"] = reply.reasoning
    if reply.tool_calls:
        message["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
            }
            for call in reply.tool_calls
        ]
    return {
        "id": _new_id("chatcmpl"),
        "object": "chat.completion",
        "created": 1_700_000_000,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if reply.tool_calls else "stop"}],
        "usage": {
            "prompt_tokens": reply.input_tokens,
            "completion_tokens": reply.output_tokens,
            "total_tokens": reply.input_tokens + reply.output_tokens,
            "prompt_tokens_details": {"cached_tokens": reply.cache_read},
        },
    }


def _chat_events(whole, sent):
    head = {key: whole[key] for key in ("id", "created", "model")} | {"object": "chat.completion.chunk"}
    [choice] = whole["choices"]

    def chunk(finish_reason=None, **delta):
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}

    yield chunk(role="assistant")
    for key in ("reasoning_content", "content"):
        yield from _deltas(choice["message"].get(key) or "", lambda word, key=key: chunk(**{key: word}))
    for index, call in enumerate(choice["message"].get("tool_calls", [])):
        yield chunk(tool_calls=[call | {"index": index, "function": call["function"] | {"arguments": ""}}])
        yield from _deltas(
            call["function"]["arguments"],
            lambda word, index=index: chunk(tool_calls=[{"index": index, "function": {"arguments": word}}]),
        )
    yield chunk(choice["finish_reason"])
    if (sent.get("stream_options") or {}).get("include_usage"):
        yield head | {"choices": [], "usage": whole["usage"]}
    yield "[DONE]"


def _response(reply, model):
    output = []
    if reply.reasoning:
        summary = [{"type": "summary_text", "text": reply.reasoning}]
        output.append({"type": "reasoning", "id": _new_id("rs"), "summary": summary, "encrypted_content": SIGNATURE})
    if reply.text:
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        output.append({"type": "message", "id": _new_id("msg"), "role": "assistant", "content": content})
    for call in reply.tool_calls:
        made = {"call_id": call.id, "name": call.name, "arguments": json.dumps(call.arguments)}
        output.append({"type": "function_call", "id": _new_id("fc"), **made})
    return {
        "id": _new_id("resp"),
        "object": "response",
        "created_at": 1_700_000_000,
        "model": model,
        "status": "completed",
        "output": [item | {"status": "completed"} for item in output],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": reply.input_tokens,
            "output_tokens": reply.output_tokens,
            "total_tokens": reply.input_tokens + reply.output_tokens,
            "input_tokens_details": {"cached_tokens": reply.cache_read, "cache_write_tokens": reply.cache_write},
            "output_tokens_details": {"reasoning_tokens": 0},
        },
    }


def _response_events(whole, sent):
    events = [{"type": "response.created", "response": whole | {"status": "in_progress", "output": [], "usage": None}}]
    for index, item in enumerate(whole["output"]):
        events += _item_events(item, index)
    events.append({"type": "response.completed", "response": whole})
    for number, event in enumerate(events):
        yield event if event is _A_WORD_WAS_SENT else event | {"sequence_number": number}


def _item_events(item, index):
    def event(name, /, **fields):
        return {"type": f"response.{name}", "output_index": index, "item_id": item["id"], **fields}

    if item["type"] == "function_call":
        yield event("output_item.added", item=item | {"arguments": "", "status": "in_progress"})
        yield from _deltas(item["arguments"], lambda word: event("function_call_arguments.delta", delta=word))
        yield event("function_call_arguments.done", name=item["name"], arguments=item["arguments"])
    else:
        key, part_name, text_name = {
            "message": ("content", "content_part", "output_text"),
            "reasoning": ("summary", "reasoning_summary_part", "reasoning_summary_text"),
        }[item["type"]]
        [part], place = item[key], {f"{key}_index": 0}
        yield event("output_item.added", item=item | {key: [], "status": "in_progress"})
        yield event(f"{part_name}.added", part=part | {"text": ""}, **place)
        yield from _deltas(part["text"], lambda word: event(f"{text_name}.delta", delta=word, logprobs=[], **place))
        yield event(f"{text_name}.done", text=part["text"], logprobs=[], **place)
        yield event(f"{part_name}.done", part=part, **place)
    yield event("output_item.done", item=item)


def _message(reply, model):
    content = [{"type": "thinking", "thinking": reply.reasoning, "signature": SIGNATURE}] if reply.reasoning else []
    content += [{"type": "text", "text": reply.text}] if reply.text else []
    content += [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in reply.tool_calls]
    return {
        "id": _new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": "tool_use" if reply.tool_calls else "end_turn",
        "stop_sequence": None,
        "usage": {
            "input_tokens": reply.input_tokens - reply.cache_read - reply.cache_write,
            "output_tokens": reply.output_tokens,
            "cache_read_input_tokens": reply.cache_read,
            "cache_creation_input_tokens": reply.cache_write,
        },
    }


def _message_events(whole, sent):
    opening = {"content": [], "stop_reason": None, "usage": whole["usage"] | {"output_tokens": 1}}
    yield {"type": "message_start", "message": whole | opening}
    for index, block in enumerate(whole["content"]):
        yield from _block_events(block, index)
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": whole["stop_reason"], "stop_sequence": None},
        "usage": {"output_tokens": whole["usage"]["output_tokens"]},
    }
    yield {"type": "message_stop"}


def _block_events(block, index):
    def delta(kind, **fields):
        return {"type": "content_block_delta", "index": index, "delta": {"type": f"{kind}_delta", **fields}}

    kind = block["type"]
    blank = {"text": {"text": ""}, "thinking": {"thinking": "", "signature": ""}, "tool_use": {"input": {}}}[kind]
    yield {"type": "content_block_start", "index": index, "content_block": block | blank}
    if kind == "tool_use":
        yield from _deltas(json.dumps(block["input"]), lambda word: delta("input_json", partial_json=word))
    else:
        yield from _deltas(block[kind], lambda word: delta(kind, **{kind: word}))
    if kind == "thinking":
        yield delta("signature", signature=block["signature"])
    yield {"type": "content_block_stop", "index": index}


_APIS = {
    "/chat/completions": (_chat, _chat_events),
    "/responses": (_response, _response_events),
    "/messages": (_message, _message_events),
}
