"""Every way to read a conversation, when all or some of its turns have lost their payloads."""

import io
from uuid import UUID

import pytest

import playhead
from playhead._files.formats import read_file
from playhead_server.conversations.models import PayloadLoss, Trace
from playhead_server.db.locks import project_lock
from playhead_server.removal.turns import drop_payloads
from playhead_server.tenancy.models import Project
from tests.support.annotations import add, event_id
from tests.support.dialogue import memory_read, memory_write, retrieval
from tests.support.keeping import decide, named, record_selectively
from tests.support.searching import names, search
from tests.support.spans import agent, chat, log, tool

GONE, LEFT = "zqgone", "zqleft"
WHY = "Selective recording removed them"


def turn(conversation, trace, word):
    within = {"parent": 1, "trace": trace, "at": 100 * trace}
    return [
        agent(1, conversation, question=word, trace=trace, at=100 * trace),
        chat(2, prompt=word, answer=word, **within),
        *(tool(number, arguments=f'"{word}{number}"', result=word, **within) for number in range(3, 9)),
        retrieval(9, word, **within),
        memory_write(10, "key", word, **within),
        memory_read(11, word, **within),
    ]


@pytest.fixture(scope="module")
def project(new_project):
    project = new_project()
    record_selectively(project)
    project.record(*turn("all", 1, GONE), *turn("some", 2, GONE))
    project.seal()
    decide()
    record_selectively(project, is_selective=False)
    project.record(*turn("some", 3, LEFT))
    project.send_logs(log(2, "late", "A record for a step that has lost its span."))
    project.settle()
    return project


@pytest.fixture(params=["all", "some"])
def path(project, request):
    return f"/conversations/{named(project, request.param)['id']}"


def export(project, name, form):
    return project.call("GET", f"/conversations/{named(project, name)['id']}/export", format=form)


def test_the_list_says_why(project):
    whole, part = named(project, "all"), named(project, "some")

    assert (whole["title"], whole["input_tokens"], part["title"]) == (None, 100, LEFT)
    assert [(gap["code"], gap["event_id"]) for gap in whole["gaps"]] == [("not_selected", None)]
    assert "1 of its 2 turns" in part["gaps"][0]["message"]


def test_each_step_keeps_its_timings_and_says_why(project, path):
    for event in project.every(f"{path}/events"):
        detail, context, links, _ = (
            project.get(f"{path}/events/{event['id']}{part}") for part in ("", "/context", "/links", "/peers")
        )
        assert event.items() <= detail.items()
        assert detail["payload_loss"] == context["payload_loss"] == links["payload_loss"]
        if int(event["trace_id"], 16) == 3:
            assert detail["payload_loss"] is None
            assert LEFT in str(detail)
        else:
            assert WHY in detail["payload_loss"]["message"]
            assert (detail["input"], detail["output"], detail["attributes"]) == (None, None, {})


def test_the_views_of_a_conversation_invent_nothing(project, path):
    first = project.every(f"{path}/chat")[0]

    assert (first["question"], first["payload_loss"]["code"]) == (None, "not_selected")
    assert not [one for one in project.get(f"{path}/findings")["results"] if int(one["event_ids"][0][:32], 16) != 3]
    assert project.call("POST", f"{path}/find", {"text": GONE}).json()["results"] == []
    assert GONE not in str(project.get(f"{path}/compare/{named(project, 'some')['id']}"))


def test_search_and_explain_use_what_is_left(project):
    assert (names(search(project, q=GONE)), names(search(project, q=LEFT))) == ([], ["some"])
    assert project.call("POST", f"/projects/{project.id}/explain", {}).status == 200


@pytest.mark.parametrize("form", ["json", "text", "markdown"])
@pytest.mark.parametrize("name", ["all", "some"])
def test_an_export_says_why(project, name, form):
    text = " ".join(export(project, name, form).body.decode().split())

    assert (WHY in text, GONE in text, LEFT in text) == (True, False, name == "some")


def test_otlp_has_what_is_left_or_says_why_not(project):
    refused, part = export(project, "all", "otlp"), export(project, "some", "otlp")

    assert (refused.status, WHY in refused.json()["detail"]) == (410, True)
    assert (part.status, GONE.encode() in part.body, LEFT.encode() in part.body) == (200, False, True)


def test_a_bundle_without_payloads_replays_but_is_not_imported(project, tmp_path):
    bundle = export(project, "all", "bundle").body
    (tmp_path / "all.playhead").write_bytes(bundle)
    recording = playhead.Recording.load(tmp_path / "all.playhead")
    [fault] = read_file(io.BytesIO(bundle).read)

    assert len(list(playhead.Replayer(recording).set_speed(1000).play())) == 11
    assert "payloads were gone" in str(fault)


def test_a_bundle_brings_its_notes_to_the_turns_that_are_left(project):
    for trace in (2, 3):
        add(project, named(project, "some"), "notes", text="Odd.", event_id=event_id(2, trace))
    *_, annotations = read_file(io.BytesIO(export(project, "some", "bundle").body).read)

    assert annotations.trace_ids == [f"{3:032x}"]
    assert [note["event_id"] for _, note in annotations.items] == [None, event_id(2, 3)]


def test_damage_is_named_as_the_cause(new_project):
    project = new_project()
    project.record(agent(1, "ticket"), tool(2, parent=1, error="Failed"))
    with project_lock(UUID(project.id)):
        traces = list(Trace.objects.filter(project_id=project.id))
        drop_payloads(Project.objects.get(id=project.id), traces, PayloadLoss.DAMAGED)
    ticket = named(project, "ticket")

    assert [gap["code"] for gap in ticket["gaps"]] == ["damaged"]
    assert [(one["status"], one["payload_loss"]["code"]) for one in project.details(ticket)] == [
        ("ok", "damaged"),
        ("error", "damaged"),
    ]
