"""Pins and legal holds."""

import pytest

from playhead_server.conversations.keeps import actions
from playhead_server.conversations.keeps.models import Keep
from tests.support.annotations import add
from tests.support.keeping import named, pin
from tests.support.spans import agent, tool


@pytest.fixture
def ticket(project):
    project.record(agent(1, "ticket"), agent(1, "other", trace=2))
    return named(project, "ticket")


def names(project, **filters):
    return [found["external_id"] for found in project.conversations(**filters)]


def test_pinning_and_unpinning_can_be_repeated(project, ticket):
    pin(project, ticket)
    pin(project, ticket)

    assert Keep.objects.filter(project_id=project.id).count() == 1
    assert (named(project, "ticket")["is_pinned"], named(project, "ticket")["is_held"]) == (True, False)
    assert (names(project, is_pinned="true"), names(project, is_pinned="false")) == (["ticket"], ["other"])

    pin(project, ticket, "DELETE")
    pin(project, ticket, "DELETE")
    assert names(project, is_pinned="true") == []


def test_a_conversation_is_held_until_its_last_hold_is_released(project, ticket):
    first, second = (add(project, ticket, "holds", reason=reason) for reason in ("Doe v. Acme", "Audit"))
    pin(project, ticket, "DELETE")

    assert project.every(f"/projects/{project.id}/holds", limit=1) == [second, first]
    assert (first["reason"], first["author"], first["is_erasure_waiting"]) == ("Doe v. Acme", project.email, False)
    assert b"Acme" not in bytes(Keep.objects.get(id=first["id"]).encrypted_reason)
    for hold, still_held in ((first, ["ticket"]), (second, [])):
        assert project.call("DELETE", f"/holds/{hold['id']}").status == 204
        assert names(project, is_held="true") == still_held


def test_holds_have_limits(project, ticket, monkeypatch):
    monkeypatch.setattr(actions, "MAX_HOLDS_A_CONVERSATION", 1)
    reasons = [" ", "x" * 1001, "x" * 1000, "One too many"]
    answers = [project.call("POST", f"/conversations/{ticket['id']}/holds", {"reason": reason}) for reason in reasons]

    assert [answer.status for answer in answers] == [400, 400, 201, 400]


def test_keeps_follow_a_conversation_that_joins_another(project, ticket):
    project.record(tool(2, parent=1, trace=3))
    [stray] = [found for found in project.conversations() if found["external_id"] is None]
    pin(project, ticket)
    pin(project, stray)
    add(project, stray, "holds", reason="Audit")
    project.record(agent(1, "ticket", trace=3))

    keeps = Keep.objects.filter(project_id=project.id)
    assert sorted((keep.kind, str(keep.conversation_id)) for keep in keeps) == [
        ("hold", ticket["id"]),
        ("pin", ticket["id"]),
    ]


def test_a_saved_view_can_filter_by_them(project):
    filters = {"is_pinned": True, "is_held": False}
    saved = project.call("POST", f"/projects/{project.id}/views", {"name": "Pinned", "filters": filters})

    assert saved.json()["filters"] == filters
