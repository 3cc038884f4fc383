"""An agent that calls models through the gateway, in a conversation of its own."""

import http.client
import json
import uuid
from contextlib import ExitStack, closing

import anthropic
import openai

from tests.support.processes import wait_for

# More than ingest has threads, so that a gateway which borrowed those would be found out.
SLOTS = 20
PROVIDER_KEY = "sk-zq7/provider+0123456789abcdef"
APIS = ["chat", "responses", "messages"]
QUESTION = [{"role": "user", "content": "Where is my parcel?"}]


class Caller(ExitStack):
    def __init__(self, stack, project):
        super().__init__()
        self.stack, self.project, self.conversation_id = stack, project, uuid.uuid4().hex
        self.headers = {"X-Playhead-Key": project.ingest_key, "X-Playhead-Conversation": self.conversation_id}

    def client(self, api, upstream=None, **options):
        maker, name = (anthropic.Anthropic, "anthropic") if api == "messages" else (openai.OpenAI, "openai")
        usual = {"api_key": PROVIDER_KEY, "default_headers": self.headers, "max_retries": 0, "timeout": 30}
        return self.enter_context(maker(base_url=f"{self.stack.url}/gateway/{upstream or name}", **usual | options))

    def ask(self, api, client=None, **options):
        client = client or self.client(api)
        if api == "messages":
            return client.messages.create(model="scripted-1", max_tokens=99, messages=QUESTION, **options)
        if api == "responses":
            return client.responses.create(model="scripted-1", input=QUESTION, **options)
        usage = {"stream_options": {"include_usage": True}} if options.get("stream") else {}
        return client.chat.completions.create(model="scripted-1", messages=QUESTION, **usage, **options)

    def request(self, method, path, body=None, headers=None):
        return self.stack.request(method, f"/gateway/{path}", body, self.headers | (headers or {}))

    def connect(self):
        return self.enter_context(closing(http.client.HTTPConnection("127.0.0.1", self.stack.port, timeout=30)))

    def open_stream(self):
        connection, body = self.connect(), json.dumps({"model": "scripted-1", "messages": QUESTION, "stream": True})
        connection.request("POST", "/gateway/openai/chat/completions", body, self.headers)
        return connection, connection.getresponse()

    def conversation(self, events=1, **filters):
        def indexed():
            found = self.project.conversations(**filters or {"external_id": self.conversation_id})
            return found and found[0]["event_count"] >= events and found[0]

        return wait_for(indexed, "the recording", seconds=30)

    def recorded(self):
        [event] = self.project.details(self.conversation())
        return event


def words(stream):
    """The pieces of text in any API's stream."""
    for event in stream:
        match event.model_dump():
            case (
                {"choices": [{"delta": {"content": str(word)}}]}
                | {"type": "response.output_text.delta", "delta": word}
                | {"delta": {"type": "text_delta", "text": word}}
            ):
                yield word
