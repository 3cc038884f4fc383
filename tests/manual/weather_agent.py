"""The `agent.py` of the pages on branching. Its step 3 is a tool call. It uses no client library, to start quickly."""

import json
import os

import httpx

import playhead

provider = httpx.Client()


@playhead.trace_tool
def weather(city):
    return {"sky": "fog"}


def ask(messages):
    address = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
    as_openai = {"X-Stainless-Lang": "python"}  # how the SDK knows that client's requests
    reply = provider.post(address, json={"model": "gpt-4o-mini", "messages": messages}, headers=as_openai)
    return reply.json()["choices"][0]["message"]


@playhead.trace_agent
def answer(question):
    messages = [{"role": "user", "content": question}]
    messages.append(ask(messages))
    [call] = messages[-1]["tool_calls"]
    result = weather(**json.loads(call["function"]["arguments"]))
    return ask([*messages, {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}])["content"]


if __name__ == "__main__":
    playhead.configure()
    with playhead.conversation("ticket-81", user_id="customer-7"):
        print(answer("Is it foggy in Oslo?"))
