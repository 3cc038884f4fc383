import json

import pytest

from playhead_server.analysis.redaction.records import RecordRedactor
from playhead_server.config.jobs import maintain
from playhead_server.ingest.quarantine import retry_quarantined
from playhead_server.redaction.models import RuleSet
from playhead_server.tenancy.models import Project
from tests.store.removing import set_rules
from tests.support.erasing import ask, names, turn
from tests.support.spans import agent, chat, key_values, log, span
from tests.support.stored import stored_spans

ANN = "ann@example.com"


def stored_bytes(project):
    return b"".join(raw.origin + raw.body for raw in stored_spans(project))


def test_nothing_that_matches_is_stored_and_the_turn_says_so_once(project):
    set_rules(project, email=True, attributes=["app.*"])
    pairs = key_values({"to": ANN})
    values = {"deep": [{"a": [ANN.encode()], ANN: 1}], "app.name": "Ann Lee"}
    everywhere = span(3, ANN, values, parent=1, error=ANN, events=[{"name": ANN, "attributes": pairs}])
    everywhere.links.add(attributes=pairs)
    project.record(
        agent(1, "c", question=f"I am {ANN}"), chat(2, prompt=ANN, parent=1), everywhere, resource={"owner": ANN}
    )

    assert ANN.encode() not in stored_bytes(project)
    assert b"Ann Lee" not in stored_bytes(project)
    [conversation] = project.conversations()
    assert conversation["title"] == "I am [redacted: email]"
    assert [gap["code"] for gap in conversation["gaps"]] == ["redacted"]
    assert ANN not in json.dumps(project.details(conversation))


def test_a_span_without_a_match_keeps_its_bytes(project):
    set_rules(project, email=True, phone=True, card=True, api_key=True)
    project.record(sent := agent(1, "c", ANN, question="Hello"))
    assert [raw.body for raw in stored_spans(project)] == [sent.SerializeToString()]
    assert project.conversations()[0]["gaps"] == []


@pytest.mark.parametrize("named", [[], ["metadata", "app", "*.id"]])
@pytest.mark.parametrize(
    "naming",
    [
        lambda who: {"session.id": who, "user.id": who},
        lambda who: {"metadata": json.dumps({"session_id": who, "user_id": who, "cc": "cc@example.com"})},
        lambda who: {"app": json.dumps({"who": {"mail": who}, "cc": "cc@example.com"})},
    ],
)
def test_ids_still_group_turns(project, naming, named):
    own = {"conversation_attributes": ["app.who.mail"], "user_attributes": ["app.who.mail"]}
    project.call("PATCH", f"/projects/{project.id}", own)
    set_rules(project, email=True, attributes=named)
    people = [ANN, ANN, "bob@example.com"]
    project.record(*(span(1, "turn", naming(who), trace=n + 1) for n, who in enumerate(people)))

    assert len(project.conversations()) == 2
    found = project.call("POST", f"/projects/{project.id}/conversations/search", {"user_id": ANN}).json()
    assert len(found["results"]) == 1
    assert b"cc@example.com" not in stored_bytes(project)


def test_log_records_stay_distinct_and_are_kept_once(project):
    set_rules(project, email=True)
    for address in (ANN, "bob@example.com", ANN):
        project.send_logs(log(1, "gen_ai.user.message", {"content": address}))
        project.settle()
    assert b"example.com" not in stored_bytes(project)
    set_rules(project)
    project.send_logs(log(1, "gen_ai.user.message", {"content": ANN}))
    project.settle()
    assert len(stored_spans(project)) == 2


@pytest.mark.parametrize("span_comes_first", [True, False])
def test_a_turn_says_so_when_only_its_log_record_was_redacted(project, span_comes_first):
    set_rules(project, email=True)
    sends = [lambda: project.send(chat(1)), lambda: project.send_logs(log(1, "gen_ai.user.message", {"content": ANN}))]
    for send in sends if span_comes_first else reversed(sends):
        send()
        project.settle()
    [conversation] = project.conversations()
    assert [gap["code"] for gap in project.get(f"/conversations/{conversation['id']}")["gaps"]] == ["redacted"]


def test_an_end_user_whose_id_the_rules_match_is_erased_for_good(project):
    set_rules(project, email=True)
    project.record(*turn(1, "hers", ANN, f"I am {ANN}"), *turn(2, "his", "bob@example.com", "I am not"))
    ask(project, user_id=ANN)
    maintain()
    project.record(*turn(3, "hers again", ANN, "from before the erasure"))
    assert (names(project), ANN.encode() in stored_bytes(project)) == (["his"], False)


def test_a_span_that_cannot_be_redacted_is_quarantined_alone(project, monkeypatch):
    set_rules(project, email=True)
    real = RecordRedactor.redact
    monkeypatch.setattr(RecordRedactor, "redact", lambda self, raw: 1 / 0 if b"poison" in raw.body else real(self, raw))
    project.record(agent(1, "c"), span(2, "poison", {"to": ANN}, parent=1))
    assert (project.stats()["events"], project.stats()["quarantined"]) == (1, 1)

    monkeypatch.undo()
    retry_quarantined(Project.objects.get(id=project.id))
    project.settle()
    assert project.stats()["events"] == 2
    assert ANN.encode() not in stored_bytes(project)


def test_rules_are_encrypted_and_bad_ones_change_nothing(project):
    path, own = f"/projects/{project.id}/redaction", [{"name": "vip", "pattern": "Ann Lee"}]
    set_rules(project, patterns=own)
    assert b"Ann Lee" not in bytes(RuleSet.objects.get(project_id=project.id).encrypted_rules)
    for bad in ({"emails": True}, {"patterns": own * 51}, {"patterns": [{"name": "x", "pattern": "("}]}):
        assert project.call("PUT", path, bad).status == 400
    assert project.get(path)["patterns"] == own


def test_a_preview_stores_nothing(project):
    project.record(span(1, "step", {"to": ANN}), span(2, parent=1))
    path, rules = f"/projects/{project.id}/redaction", {"email": True}

    pasted = project.call("POST", f"{path}/preview", {"rules": rules, "text": f"Hi {ANN}"}).json()
    assert (pasted["text"], pasted["counts"]) == ("Hi [redacted: email]", {"email": 1})
    latest = project.call("POST", f"{path}/preview", {"rules": rules}).json()
    assert (latest["spans"], latest["changed_spans"], latest["counts"]) == (2, 1, {"email": 1})
    assert latest["excerpts"] == [{"place": "to", "before": ANN, "after": "[redacted: email]"}]
    assert project.get(path)["email"] is False
    assert ANN.encode() in stored_bytes(project)
