import json

from playhead_server.conversations.exports import limits
from tests.store.removing import exported_user
from tests.support.annotations import add
from tests.support.everything import with_a_bug_in_the_mapper
from tests.support.spans import agent


def test_an_export_holds_the_end_users_conversations_in_every_project_and_no_others(project, new_project):
    project.record(agent(1, "own", "ann", question="My parcel?", trace=1), agent(2, "other", "bob", trace=2))
    add(project, project.conversations(external_id="own")[0], "notes", text="Refunded.")
    second = new_project(project.tenant_slug, "second")
    second.record(agent(1, "shared", "ann", trace=1), agent(2, "shared", "cy", trace=2))
    new_project().record(agent(1, "elsewhere", "ann"))

    manifest, files = exported_user(project, "ann")

    listed = {each["external_id"]: each for each in manifest["conversations"]}
    assert {name: each["other_end_users"] for name, each in listed.items()} == {"own": 0, "shared": 1}
    assert manifest["is_complete"]
    assert files.keys() == {name for each in listed.values() for name in each["files"]}
    assert b"My parcel?" in files[f"main/{listed['own']['id']}.txt"]
    assert json.loads(files[f"main/{listed['own']['id']}.json"])["notes"][0]["text"] == "Refunded."


def test_the_manifest_names_what_could_not_be_included(project, monkeypatch):
    project.record(agent(1, "own", "ann"))
    monkeypatch.setattr(limits, "MAX_EXPORT_BYTES", 1)

    manifest, files = exported_user(project, "ann")

    assert (manifest["is_complete"], files) == (False, {})
    assert "the most that one export holds" in manifest["conversations"][0]["missing"][0]


def test_the_manifest_names_turns_that_only_a_quarantined_span_leads_to(project, monkeypatch):
    with_a_bug_in_the_mapper(monkeypatch)
    project.record(agent(1, "own", "ann", trace=1), agent(2, "own", "ann", name="poison", trace=1))
    project.record(agent(1, "unseen", "ann", name="poison", trace=2), agent(1, "other", "bob", name="poison", trace=3))

    manifest, _ = exported_user(project, "ann")

    assert "Spans in quarantine: 1." in manifest["conversations"][0]["missing"][0]
    assert "in other turns: 1." in manifest["missing"][0]


def test_an_unknown_end_user_is_a_404(project):
    answer = project.call("POST", f"/tenants/{project.tenant}/end-users/export", {"user_id": "nobody"})
    assert (answer.status, "names that end user" in answer.json()["detail"]) == (404, True)


def test_the_lists_own_csv_is_read_back_as_ids(project):
    project.record(agent(1, "=1+1", "007", trace=1), agent(2, "a,b", "+4912345", trace=2))
    saved = project.call("POST", f"/projects/{project.id}/conversations/csv", {}).body

    def ids(kind):
        headers = {"Authorization": f"Bearer {project.api_token}", "Content-Type": "text/csv"}
        path = f"/api/v1/tenants/{project.tenant}/id-lists?of={kind}"
        return set(project.request("POST", path, saved, headers).json()["ids"])

    assert ids("user_ids") == {"007", "+4912345"}
    assert ids("external_ids") == {"=1+1", "a,b"}
    assert ids("conversation_ids") == {each["id"] for each in project.conversations()}
