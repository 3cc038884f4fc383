"""Annotate through the API, as a program or as a member in a browser, and build spans that report scores."""

import json
import uuid

from django.test import Client

from playhead_server.tenancy.models import Member, User
from tests.support.spans import START_NS, key_values, span

RESULT = "gen_ai.evaluation.result"


def event_id(number, trace=1):
    return f"{trace:032x}{number:016x}"


def add(project, conversation, kinds, **body):
    answer = project.call("POST", f"/conversations/{conversation['id']}/{kinds}", body)
    assert answer.status in (200, 201), answer.body
    return answer.json()


def listed(project, conversation, kinds, *fields):
    items = project.every(f"/conversations/{conversation['id']}/{kinds}")
    if len(fields) == 1:
        return [item[fields[0]] for item in items]
    return [tuple(item[field] for field in fields) for item in items] if fields else items


class Teammate:
    """A new member, logged in, for tests that run the service in their own process."""

    def __init__(self, project, role="member"):
        self.user = User.objects.create(email=f"{uuid.uuid4().hex[:8]}@example.com")
        Member.objects.create(tenant_id=project.tenant, user=self.user, role=role)
        self._client = Client()
        self._client.force_login(self.user)
        self._headers = {"x_csrftoken": self._client.get("/api/v1/session").json()["csrf_token"]}

    def call(self, method, path, **body):
        return self._client.generic(
            method, f"/api/v1{path}", json.dumps(body), "application/json", headers=self._headers
        )

    def add(self, conversation, kinds, **body):
        return self.call("POST", f"/conversations/{conversation['id']}/{kinds}", **body).json()


def result(name, value=None, label=None, explanation=None):
    fields = {"name": name, "score.value": value, "score.label": label, "explanation": explanation}
    return {f"gen_ai.evaluation.{key}": sent for key, sent in fields.items() if sent is not None}


def result_event(*fields, at=0):
    return {"name": RESULT, "attributes": key_values(result(*fields)), "time_unix_nano": START_NS + at * 10**6}


def link(number, trace=1):
    return {"trace_id": trace.to_bytes(16), "span_id": number.to_bytes(8)}


def later_feedback(name, score, *, about, trace):
    """OpenInference's way to score a span that has ended."""
    attributes = {"annotations.0.annotation.name": name, "annotations.0.annotation.score": score}
    return span(1, "feedback", attributes, trace=trace, links=[about], at=5000)
