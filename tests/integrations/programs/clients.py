"""Model calls. `openai` and httpx2 are imported before `configure`; `anthropic` and httpx after it."""

import asyncio
import functools
import gc
import socket
import threading

import httpx2
import openai

import playhead
from tests.integrations.programs.scenarios import report, scenario
from tests.support.scripted_model import Reply, ScriptedModel

playhead.configure()
playhead.configure()

import anthropic  # noqa: E402
import httpx  # noqa: E402

KEY = "sk-scripted-secret"
ASKED = [{"role": "user", "content": "Where is it?"}]
model = ScriptedModel(default=Reply("It has shipped.", input_tokens=30, output_tokens=4, cache_read=10))


def create(api, *, use_async=False, url=model.url, **settings):
    settings = {"api_key": KEY, "max_retries": 0, **settings}
    if api == "messages":
        client = (anthropic.AsyncAnthropic if use_async else anthropic.Anthropic)(base_url=url, **settings)
        return functools.partial(client.messages.create, model="scripted", messages=ASKED, max_tokens=50)
    client = (openai.AsyncOpenAI if use_async else openai.OpenAI)(base_url=f"{url}/v1", **settings)
    if api == "responses":
        return functools.partial(client.responses.create, model="scripted", input=ASKED)
    usage = {"include_usage": True}
    return functools.partial(client.chat.completions.create, model="scripted", messages=ASKED, stream_options=usage)


def call(api, stream, **settings):
    answer = create(api, **settings)(stream=stream)
    received = [part.to_dict() for part in (answer if stream else [answer])]
    return {"sent": model.requests[-1].json, "received": received}


async def call_async(api, stream):
    async with httpx2.AsyncClient() as http:
        answer = await create(api, use_async=True, http_client=http)(stream=stream)
        received = [part.to_dict() async for part in answer] if stream else [answer.to_dict()]
    return {"sent": model.requests[-1].json, "received": received}


def after(reply, function, *args, **kwargs):
    model.script(reply)
    return function(*args, **kwargs)


def read_to_first_word(stream):
    return next(chunk for chunk in stream if chunk.choices[0].delta.content).choices[0].delta.content


def each_api():
    for api in ("chat", "responses", "messages"):
        for stream in (False, True):
            manner = "streamed" if stream else "whole"
            scenario(functools.partial(call, api, stream), f"{api} {manner} sync")
            scenario(functools.partial(call_async, api, stream), f"{api} {manner} async")
            packed = Reply("It has shipped.", input_tokens=30, output_tokens=4, cache_read=10, gzip=True)
            scenario(functools.partial(after, packed, call, api, stream), f"{api} {manner} gzip")
        broken = Reply("It has shipped.", break_off=True, gzip=True)
        scenario(functools.partial(after, broken, call, api, True), f"{api} broken")
        scenario(functools.partial(after, broken, call_async, api, True), f"{api} broken async")


def unbuffered():
    rest = threading.Event()
    model.script(Reply("It has shipped.", wait_for=rest))
    stream = create("chat", timeout=30)(stream=True)
    first = read_to_first_word(stream)
    rest.set()
    list(stream)
    return first


def closed_early():
    model.script(Reply("It has shipped.", wait_for=threading.Event()))
    with create("chat")(stream=True) as stream:
        read_to_first_word(stream)


def abandoned():
    create("chat")(stream=True)
    gc.collect()


async def cancelled():
    model.script(Reply("It has shipped.", wait_for=threading.Event()))
    async with httpx2.AsyncClient() as http:
        async for chunk in await create("chat", use_async=True, http_client=http)(stream=True):
            if chunk.choices[0].delta.content:
                asyncio.get_running_loop().call_soon(asyncio.current_task().cancel)


async def cancellation():
    [outcome] = await asyncio.gather(cancelled(), return_exceptions=True)
    return type(outcome).__name__


def error_event():
    after(Reply("It has shipped.", stream_error="Overloaded."), call, "messages", True)


def retried():
    return after(Reply("Busy.", status=429, headers={"retry-after-ms": "1"}), call, "chat", False, max_retries=1)


def refused_key():
    after(Reply(f"{KEY} is wrong.", status=401), call, "chat", True)


def header_with_a_line_break():
    call("chat", False, default_headers={"X-Team-Token": "team-secret\n"})


def server_credentials():
    tool = {"type": "mcp", "server_label": "shop", "authorization": "mcp-secret", "headers": {"X": "mcp-secret"}}
    create("responses")(tools=[tool])
    return model.requests[-1].json["tools"][0]["authorization"]


def unreachable():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        call("chat", False, url=f"http://127.0.0.1:{unanswered.getsockname()[1]}")


def older_httpx():
    return call("chat", True, http_client=httpx.Client())


def read_by_a_hook():
    return call("chat", False, http_client=httpx2.Client(event_hooks={"response": [httpx2.Response.read]}))


def raw_response():
    client = openai.OpenAI(base_url=f"{model.url}/v1", api_key=KEY)
    raw = client.chat.completions.with_raw_response.create(model="scripted", messages=ASKED)
    return [raw.parse().choices[0].message.content, type(raw.elapsed).__name__]


def other_traffic():
    openai.OpenAI(base_url=f"{model.url}/v1", api_key=KEY).models.list()
    return [library.post(f"{model.url}/v1/messages", json={}).status_code for library in (httpx, httpx2)]


@playhead.trace_agent
def inside_an_agent():
    for _ in create("chat")(stream=True):
        playhead.record_snapshot(None, name="reading")


def masked():
    playhead.configure(mask=lambda path, text: text.replace("Ana Lima", "[name]").replace("4", "#"))
    after(Reply("Ask Ana Lima.", output_tokens=4), call, "chat", True)


def switched_off():
    playhead.configure(auto_record=False)
    return call("chat", False)


with model:
    each_api()
    for each in (
        *(unbuffered, closed_early, abandoned, cancellation, error_event, retried, unreachable),
        *(refused_key, header_with_a_line_break, server_credentials),
        *(older_httpx, read_by_a_hook, raw_response, other_traffic, inside_an_agent, masked, switched_off),
    ):
        scenario(each)
report()
