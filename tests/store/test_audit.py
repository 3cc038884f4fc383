"""test_routes.py checks that each route which changes something writes an entry."""

import csv
import io
import json
from datetime import timedelta

import pytest
from django.db import Error, OperationalError, transaction
from django.utils import timezone

from playhead_server.tenancy.audit import finding, recording
from playhead_server.tenancy.audit.models import Entry
from tests.support.annotations import Teammate
from tests.support.erasing import ask, exported, turn
from tests.support.searching import search
from tests.support.team import audit

SECRET = "zq-private"


@pytest.fixture
def conversation(project):
    project.record(*turn(1, f"{SECRET}-id", f"{SECRET}-user", f"{SECRET} words"))
    return project.conversations()[0]


def actions(project, **filters):
    return [entry["action"] for entry in audit(project, **filters)]


def test_it_says_who_opened_searched_and_exported_a_conversation_and_nothing_of_its_content(project, conversation):
    viewer, at = Teammate(project, "viewer"), f"/conversations/{conversation['id']}"
    viewer.call("GET", f"{at}/chat")
    viewer.call("POST", f"{at}/find", text=SECRET)
    search(project, q=SECRET)
    project.conversations(user_id=f"{SECRET}-user")
    exported(project, conversation)
    project.call("POST", f"/projects/{project.id}/conversations/csv", {})
    project.call("POST", f"/tenants/{project.tenant}/end-users/export", {"user_id": f"{SECRET}-user"})
    ask(project, user_id=f"{SECRET}-user")

    assert [(entry["actor"], entry["action"]) for entry in audit(project, target=conversation["id"])] == [
        (viewer.user.email, "conversation.opened"),
        (viewer.user.email, "conversation.searched"),
        (project.email, "project.searched"),
        (project.email, "project.searched"),
        (project.email, "conversation.opened"),
        (project.email, "conversation.exported"),
        (project.email, "project.exported"),
        (project.email, "end_user.exported"),
    ]
    [by_browser, by_token] = audit(project, action="conversation.opened")
    assert (by_browser["target"], by_browser["token_id"], by_browser["address"]) == (
        conversation["id"],
        None,
        "127.0.0.1",
    )
    assert by_token["token_id"] == project.every(f"/tenants/{project.tenant}/tokens")[0]["id"]
    assert SECRET not in json.dumps(audit(project))


def test_stepping_through_is_one_entry_until_some_minutes_have_passed(project, conversation, monkeypatch):
    project.details(conversation)
    project.details(conversation)
    assert actions(project, action="conversation") == ["conversation.opened"]
    monkeypatch.setattr(recording, "SAME_READING_SECONDS", 0)
    project.get(f"/conversations/{conversation['id']}/chat")
    assert len(actions(project, action="conversation")) == 2


def test_timings_and_refusals_are_not_readings(project, conversation):
    project.events(conversation)
    assert Teammate(project, "analyst").call("GET", f"/conversations/{conversation['id']}/chat").status_code == 403
    assert actions(project, action="conversation") == []


def test_what_cannot_be_logged_is_neither_shown_nor_done(project, conversation, monkeypatch):
    def fail(*_):
        raise OperationalError

    chat, before = f"/conversations/{conversation['id']}/chat", project.change()["retention_seconds"]
    with monkeypatch.context() as patch:
        patch.setattr(Entry, "save", fail)
        assert project.call("GET", chat).status == 503
        assert project.call("PATCH", f"/projects/{project.id}", {"retention_seconds": 0}).status == 503

    project.get(chat)
    assert (project.change()["retention_seconds"], actions(project, action="conversation")) == (
        before,
        ["conversation.opened"],
    )


def test_a_change_says_what_it_was_changed_to(project):
    teammate = Teammate(project, "viewer")
    project.change(retention_seconds=60)
    project.call("PATCH", f"/members/{teammate.user.memberships.get().id}", {"role": "admin"})

    retention, role = (entry["details"] for entry in audit(project)[-2:])
    assert retention == {"retention_seconds": 60, "inherits_retention": False}
    assert (role["email"], role["before"]["role"], role["role"]) == (teammate.user.email, "viewer", "admin")


def test_the_database_refuses_to_change_or_delete_an_entry(project):
    entries = Entry.objects.filter(tenant_id=project.tenant)
    for attempt in (lambda: entries.update(actor="someone else"), entries.delete):
        with pytest.raises(Error, match="append-only"), transaction.atomic():
            attempt()
    assert actions(project, actor="command line")[:3] == ["tenant.created", "project.created", "member.added"]


def test_it_is_filtered_paged_and_exported(project, new_project, monkeypatch):
    monkeypatch.setattr(finding, "_AT_ONCE", 2)
    sibling, began = new_project(project.tenant_slug, "sibling"), timezone.now()
    for name in ("=1+1", "b", "c"):
        project.call("POST", f"/projects/{sibling.id}/keys", {"name": name})
    project.change(prices=[])
    everything = audit(project)

    assert audit(project, limit=2) == everything
    assert audit(project, **{"from": began.isoformat()}) == everything[-4:]
    assert audit(project, to=(began - timedelta(days=1)).isoformat()) == []
    assert audit(project, project_id=sibling.id, actor=project.email.upper()) == everything[-4:-1]

    def export(**query):
        return project.call("GET", f"/tenants/{project.tenant}/audit/export", **query).body.decode("utf-8-sig")

    assert list(map(json.loads, export(format="jsonl").splitlines())) == everything[::-1]
    rows = list(csv.DictReader(io.StringIO(export(action="ingest_key", actor=project.email))))
    assert [json.loads(row["details"])["name"] for row in rows] == ["c", "b", "=1+1"]
