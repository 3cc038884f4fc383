import base64
from datetime import timedelta

import pytest
from django.utils import timezone

from playhead_server.conversations import readings
from playhead_server.ingest import refusals
from playhead_server.ingest.models import Refusal
from tests.support.spans import export_request, span


def status(project):
    return project.get(f"/projects/{project.id}/ingest")


def counts(project):
    return {refusal["code"]: refusal["count"] for refusal in status(project)["refusals"]}


def test_it_shows_what_waits_and_when_the_last_span_came(project):
    assert status(project)["last_received_at"] is None
    project.send(span(1), span(2))
    waiting = status(project)
    project.settle()

    assert (waiting["backlog"]["spans"], waiting["backlog"]["oldest_at"]) == (2, waiting["last_received_at"])
    assert (status(project)["backlog"]["batches"], status(project)["last_received_at"]) == (
        0,
        waiting["last_received_at"],
    )


def test_refusals_are_counted_by_reason_for_their_own_project_alone(project, new_project):
    other = new_project()
    for _ in range(2):
        project.export(b"not protobuf")
    project.export(b"x", "text/plain")
    project.export(export_request([span(0), span(0), span(0)]))
    project.export(b"x", path="/v1/metrics")
    project.export(b"x", path="/v1/traces/v1/traces")
    project.export(b"x", path="/")

    assert counts(project) == {"undecodable": 2, "unsupported_format": 1, "invalid_spans": 3, "wrong_address": 2}
    assert counts(other) == {}


@pytest.mark.parametrize("mistake", ["Bearer {key:.40}", "{key}", "Bearer%20{key}", "Bearer {token}"])
def test_a_mangled_key_is_refused_and_its_project_is_told(project, mistake):
    authorization = mistake.format(key=project.ingest_key, token=project.api_token)

    assert project.export(b"x", authorization=authorization).status == 401
    assert counts(project) == {"bad_key": 1}


def test_a_sender_of_no_known_project_leaves_only_a_time(project, monkeypatch):
    monkeypatch.setattr(refusals, "_next_unknown", 0)
    Refusal.objects.filter(project_id=refusals.UNKNOWN_PROJECT).delete()
    for _ in range(3):
        project.export(b"x", authorization="Bearer guess")

    assert (counts(project), status(project)["unknown_sender_at"] is not None) == ({}, True)
    assert Refusal.objects.get(project_id=refusals.UNKNOWN_PROJECT).count == 1


def test_refusals_are_forgotten_after_a_week(project):
    project.export(b"not protobuf")
    Refusal.objects.filter(project_id=project.id).update(day=timezone.now().date() - timedelta(days=7))
    project.export(b"not protobuf")
    refusals.forget_old_refusals()

    assert (counts(project), Refusal.objects.filter(project_id=project.id).count()) == ({"undecodable": 1}, 1)


def test_quarantined_spans_are_listed_by_reason_and_retried(project, monkeypatch):
    monkeypatch.setattr(readings, "read_facts", lambda *_: 1 / 0)
    project.record(span(1), span(2))
    [group] = status(project)["quarantine"]
    assert (group["spans"], group["reason"].startswith("ZeroDivisionError")) == (2, True)

    monkeypatch.undo()
    assert project.call("POST", f"/projects/{project.id}/quarantine/retry").json() == {"spans": 2}
    project.settle()
    assert (status(project)["quarantine"], project.stats()["events"]) == ([], 2)


def test_langfuses_path_and_basic_credentials(project):
    def send(secret):
        authorization = "Basic " + base64.b64encode(f"pk-lf-anything:{secret}".encode()).decode()
        return project.export(export_request([span(1)]), path="/api/public/otel/v1/traces", authorization=authorization)

    assert (send("sk-lf-guess").status, send(project.ingest_key).status) == (401, 200)
    assert project.export(b"x", authorization="Basic ???é").status == 401
    project.settle()
    assert project.stats()["events"] == 1
