"""A project as its senders and readers see it."""

import json
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

from tests.support.processes import wait_for
from tests.support.spans import export_request, logs_request


def _refuse(word):
    raise AssertionError(f"a browser cannot parse {word}")


class Answer(NamedTuple):
    status: int
    headers: Any
    body: bytes

    def json(self):
        return json.loads(self.body.decode(), parse_constant=_refuse)


class Project:
    def __init__(self, request, made, tenant_slug, email):
        self.request, self.tenant_slug, self.email = request, tenant_slug, email
        self.id, self.tenant = made["project"], made["tenant"]
        self.ingest_key, self.api_token = made["ingest_key"], made["api_token"]

    def export(self, body, content_type="application/x-protobuf", path="/v1/traces", **headers):
        sent = {"Authorization": f"Bearer {self.ingest_key}", "Content-Type": content_type}
        sent |= {name.replace("_", "-").title(): value for name, value in headers.items()}
        return self.request("POST", path, body, sent)

    def send(self, *spans, **origin):
        answer = self.export(export_request(spans, **origin))
        assert (answer.status, answer.body) == (200, b"")

    def send_logs(self, *records):
        answer = self.export(logs_request(records), path="/v1/logs")
        assert (answer.status, answer.body) == (200, b"")

    def call(self, method, path, body=None, *, token=None, **query):
        headers = {"Authorization": f"Bearer {token or self.api_token}", "Content-Type": "application/json"}
        address = (path if path.startswith("/api/") else f"/api/v1{path}") + (f"?{urlencode(query)}" if query else "")
        return self.request(method, address, None if body is None else json.dumps(body).encode(), headers)

    def get(self, path, **query):
        answer = self.call("GET", path, **query)
        assert answer.status == 200, answer.body
        return answer.json()

    def every(self, path, **query):
        page = self.get(path, **query)
        results = page["results"]
        while page["next"]:
            link = urlsplit(page["next"])
            page = self.get(f"{link.path}?{link.query}", token=query.get("token"))
            results += page["results"]
        return results

    def token(self, role, **limits):
        wanted = {"name": role, "role": role, **limits}
        return self.call("POST", f"/tenants/{self.tenant}/tokens", wanted).json()["token"]

    def change(self, **settings):
        answer = self.call("PATCH", f"/projects/{self.id}", settings)
        assert answer.status == 200, answer.body
        return answer.json()

    def stats(self):
        return self.get(f"/projects/{self.id}/stats")

    def settle(self):
        wait_for(lambda: self.stats()["pending"] == 0, "indexing")

    def conversations(self, **filters):
        return self.every(f"/projects/{self.id}/conversations", **filters)

    def events(self, conversation, **query):
        return self.every(f"/conversations/{conversation['id']}/events", **query)

    def details(self, conversation):
        path = f"/conversations/{conversation['id']}/events"
        return [self.get(f"{path}/{event['id']}") for event in self.events(conversation)]
