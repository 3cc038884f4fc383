"""Notes, tags and scores through the API."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from playhead_server.conversations.annotations import limits
from playhead_server.conversations.annotations.models import AnnotationKind
from tests.support.annotations import Teammate, add, event_id, listed
from tests.support.spans import agent, chat, tool


@pytest.fixture
def conversation(project):
    project.record(agent(1, "ticket"), tool(2, parent=1))
    return project.conversations()[0]


def test_an_event_has_several_notes_with_their_authors(project, conversation):
    ada = Teammate(project)
    add(project, conversation, "notes", text="Wrong order.", event_id=event_id(2))
    ada.add(conversation, "notes", text="  It was cached.\n", event_id=event_id(2))
    ada.add(conversation, "notes", text="Refunded.")
    email = ada.user.email
    ada.user.delete()

    assert listed(project, conversation, "notes", "text", "event_id", "author", "source", "is_own") == [
        ("Wrong order.", event_id(2), project.email, "api", True),
        ("  It was cached.\n", event_id(2), email, "ui", False),
        ("Refunded.", None, email, "ui", False),
    ]
    assert len(project.every(f"/conversations/{conversation['id']}/notes", limit=2)) == 3


def test_only_its_author_edits_a_note(project, conversation):
    ada = Teammate(project)
    note = ada.add(conversation, "notes", text="Frist")
    path = f"/notes/{note['id']}"

    assert project.call("PATCH", path, {"text": "The owner's"}).status == 403
    assert ada.call("PATCH", path, text="Frist").json() == note
    edited = ada.call("PATCH", path, text="First").json()

    assert edited["edited_at"] > edited["created_at"] == note["created_at"]
    assert listed(project, conversation, "notes", "text", "author") == [("First", ada.user.email)]


@pytest.mark.parametrize(("kinds", "body"), [("notes", {"text": "Mine"}), ("scores", {"name": "tone", "value": 1})])
def test_an_author_or_an_admin_deletes(project, conversation, kinds, body):
    ada, grace, admin = Teammate(project), Teammate(project), Teammate(project, "admin")
    for deleter in (ada, admin):
        key = ada.add(conversation, kinds, **body)["id"]
        assert grace.call("DELETE", f"/{kinds}/{key}").status_code == 403
        assert grace.call("DELETE", f"/tags/{key}").status_code == 404
        assert deleter.call("DELETE", f"/{kinds}/{key}").status_code == 204
        assert listed(project, conversation, kinds) == []


def test_a_tag_is_held_once_and_any_member_removes_it(project, conversation):
    tag = add(project, conversation, "tags", name=" Café\n bill ")
    again = project.call("POST", f"/conversations/{conversation['id']}/tags", {"name": "CAFE\u0301 BILL"})

    assert (again.status, again.json(), tag["name"]) == (200, tag, "Café bill")
    assert Teammate(project).call("DELETE", f"/tags/{tag['id']}").status_code == 204
    assert project.conversations()[0]["tags"] == []


def test_a_score_from_the_ui_replaces_only_that_persons_own_on_that_target(project, conversation):
    ada, grace = Teammate(project), Teammate(project)
    for value in (1, 0):
        add(project, conversation, "scores", name="feedback", value=value)
        ada.add(conversation, "scores", name="feedback", value=value)
        ada.add(conversation, "scores", name="feedback", value=value, event_id=event_id(2))
    grace.add(conversation, "scores", name="feedback", value=1)
    ada.add(conversation, "scores", name="tone", value=1)

    assert project.get(f"/conversations/{conversation['id']}")["feedback"] == {"good": 2, "bad": 3}


def test_a_note_on_a_folded_event_shows_on_its_step(project):
    project.record(chat(1))
    [conversation] = project.conversations()
    for number in (1, 2):
        add(project, conversation, "notes", text="Slow", event_id=event_id(number))
        project.record(chat(2, parent=1), scope="another")

    [step] = [event["id"] for event in project.events(conversation) if event["folded_into"] is None]
    assert listed(project, conversation, "notes", "event_id") == [step, step]


def test_the_list_is_filtered_by_tag_and_score(project, new_project):
    sibling = new_project(project.tenant_slug, "sibling")
    sibling.record(agent(1, "other"))
    add(sibling, sibling.conversations()[0], "tags", name="refund")
    project.record(*(agent(1, name, trace=n, at=-n) for n, name in enumerate("abc", 1)))
    a, b, c = project.conversations()
    for conversation, tag, value in ((a, "billing", 0), (b, "Refund", 0.5), (c, "refund", 1)):
        add(project, conversation, "tags", name=tag)
        add(project, conversation, "scores", name="tone", value=value)
    add(project, a, "scores", name="refund", value=1)

    def found(**filters):
        return "".join(conversation["external_id"] for conversation in project.conversations(**filters))

    assert (found(tag="REFUND"), found(tag="tone"), found(score="tone"), found(score="refund")) == (
        "bc",
        "",
        "abc",
        "a",
    )
    assert (found(score="tone", max_score=0), found(score="tone", min_score=0.5)) == ("a", "bc")
    assert found(score="tone", min_score=0.5, max_score=0.9, tag="refund") == "b"
    assert b"need `score`" in project.call("GET", f"/projects/{project.id}/conversations", min_score=1).body
    assert project.every(f"/projects/{project.id}/tags", limit=1) == [
        {"name": "Refund", "conversations": 2},
        {"name": "billing", "conversations": 1},
    ]


def test_an_analyst_learns_nothing_of_tags_and_scores(project, conversation):
    add(project, conversation, "tags", name="fraud")
    add(project, conversation, "scores", name="feedback", value=0)
    token = project.token("analyst")

    assert [(row["tags"], row["feedback"]) for row in project.conversations(token=token)] == [([], None)]
    for name in ("tag", "score"):
        assert project.call("GET", f"/projects/{project.id}/conversations", token=token, **{name: "x"}).status == 403


def test_a_page_takes_the_same_queries_however_many_conversations_are_annotated(project):
    project.record(*(agent(1, trace=number) for number in range(1, 6)))
    for conversation in project.conversations():
        add(project, conversation, "tags", name="seen")
        add(project, conversation, "scores", name="feedback", value=1)

    def queries_for(limit):
        with CaptureQueriesContext(connection) as queries:
            rows = project.get(f"/projects/{project.id}/conversations", limit=limit)["results"]
        assert [(row["tags"], row["feedback"]["good"]) for row in rows] == [(["seen"], 1)] * limit
        return sum("tenancy_datakey" not in query["sql"] and "quotas_" not in query["sql"] for query in queries)

    assert queries_for(1) == queries_for(5)


def test_any_text_is_kept(project, conversation):
    sent, kept = "\0<b>\x1b[2J\u202e😀'\ud800", "\0<b>\x1b[2J\u202e😀'\ufffd"
    add(project, conversation, "notes", text=sent)
    add(project, conversation, "tags", name=sent)
    add(project, conversation, "scores", name=sent, label=sent, comment=sent)

    assert listed(project, conversation, "notes", "text") == [kept]
    assert listed(project, conversation, "scores", "name", "value", "label", "comment") == [(kept, None, kept, kept)]
    found = project.call("POST", f"/projects/{project.id}/conversations/search", {"tag": sent, "score": sent})
    assert [row["tags"] for row in found.json()["results"]] == [[kept]]


def test_bad_input_is_refused_with_its_cause(project, conversation):
    for kinds, body, cause in [
        ("notes", {"text": " \n"}, "text: This field may not be blank"),
        ("notes", {"text": "x" * 20_001}, "The limit is 20,000"),
        ("notes", {"text": ["x"]}, "text:"),
        ("notes", {"text": "x", "event_id": "2\0"}, "48 hex digits"),
        ("notes", {"text": "x", "event_id": event_id(9)}, "no such event"),
        ("tags", {"name": "x" * 101}, "The limit is 100"),
        ("scores", {"name": "x", "label": " "}, "needs a value, a label or a comment"),
        ("scores", {"name": "x", "value": float("nan")}, "value:"),
        ("scores", {"name": "x", "value": 10**400}, "value:"),
        ("scores", {"name": "x" * 201, "value": 1}, "The limit is 200"),
    ]:
        answer = project.call("POST", f"/conversations/{conversation['id']}/{kinds}", body)
        assert (answer.status, cause in answer.json()["detail"]) == (400, True), answer.body
        assert listed(project, conversation, kinds) == []


def test_a_full_conversation_refuses_more_but_lets_a_person_change_their_mind(project, conversation, monkeypatch):
    monkeypatch.setitem(limits.MOST_IN_A_CONVERSATION, AnnotationKind.SCORE, 2)
    ada = Teammate(project)
    for name, value in (("a", 1), ("b", 1), ("b", 0)):
        ada.add(conversation, "scores", name=name, value=value)

    assert "at most 2 scores" in ada.add(conversation, "scores", name="c", value=1)["detail"]
    assert listed(project, conversation, "scores", "name", "value") == [("a", 1), ("b", 0)]
