"""What one project lists, another restores, once."""

import pytest

from tests.support.annotations import add, event_id, later_feedback, link, listed, result_event
from tests.support.spans import agent, identity, span, tool

KINDS = ("notes", "tags", "scores")
NOTHING = dict.fromkeys(KINDS, 0)
TURN = [agent(1, "ticket"), tool(2, parent=1, events=[result_event("safe", 1)])]
LATER_TURN = span(1, attributes=identity("ticket"), trace=2, events=[result_event("feedback", 0, at=1)])


def bundle_of(project):
    [conversation] = project.conversations(external_id="ticket")
    return {"trace_id": f"{1:032x}"} | {kinds: listed(project, conversation, kinds) for kinds in KINDS}


def restore(project, bundle):
    return project.call("POST", "/imports/annotations", bundle, token=project.ingest_key)


@pytest.fixture(scope="module")
def source(new_project):
    project = new_project()
    project.record(*TURN, later_feedback("judged elsewhere", 1, about=link(2), trace=3))
    project.record(LATER_TURN, scope="playhead")
    [conversation] = project.conversations(external_id="ticket")
    note = add(project, conversation, "notes", text="Wrnog", event_id=event_id(2))
    project.call("PATCH", f"/notes/{note['id']}", {"text": "Wrong"})
    add(project, conversation, "tags", name="refund")
    add(project, conversation, "scores", name="tone", label="curt", comment="No greeting.")
    return project


def test_a_bundle_is_restored_once_and_doubles_no_score_of_its_spans(source, project):
    sent = bundle_of(source)
    project.record(*TURN)

    assert restore(project, sent).json() == {"notes": 1, "tags": 1, "scores": 3}
    project.record(LATER_TURN, scope="playhead")
    assert restore(project, sent).json() == NOTHING

    restored = bundle_of(project)
    for kinds in KINDS:
        alike = dict.fromkeys(("id", "source", "is_own"))
        assert [item | alike for item in restored[kinds]] == [item | alike for item in sent[kinds]]
    assert [item["source"] for item in restored["scores"]] == ["evaluation", "sdk", "import", "import"]
    assert [(item["source"], item["is_own"]) for item in restored["notes"]] == [("import", False)]
    assert restore(source, restored).json() == restore(source, sent).json() == NOTHING


def test_items_without_their_origin_are_not_doubled_either(source, project):
    sent = bundle_of(source)
    for item in sent["notes"] + sent["scores"]:
        del item["origin_id"]
    project.record(*TURN)

    assert restore(source, sent).json() == NOTHING
    assert restore(project, sent | {kinds: sent[kinds] * 2 for kinds in KINDS}).json() == dict.fromkeys(KINDS, 1)
    assert restore(project, sent).json() == NOTHING


def test_an_import_waits_for_its_trace_and_its_events(source, project):
    for missing, arriving in ((f"trace {1:032x}", TURN[0]), (f"event {event_id(2)}", TURN[1])):
        answer = restore(project, bundle_of(source))
        assert (answer.status, answer.headers["Retry-After"]) == (409, "1")
        assert missing in answer.json()["detail"]
        project.record(arriving)
    assert bundle_of(project)["tags"] == []


def test_an_import_takes_an_ingest_key_and_keeps_to_the_limits(source):
    sent = bundle_of(source)
    assert source.request("POST", "/api/v1/imports/annotations").status == 401
    assert source.call("POST", "/imports/annotations", sent).status == 401

    for bad in ({"tags": [{"name": f"tag {n}"} for n in range(50)]}, {"notes": [{"id": "1"}]}, {"scores": [7]}):
        assert restore(source, sent | bad).status == 400
    assert bundle_of(source) == sent
