import json
import uuid

import pytest
from django.test import override_settings

from playhead_server.config.jobs import maintain
from playhead_server.conversations.models import EndUser
from playhead_server.ingest.models import Quarantined
from playhead_server.lifecycle.erasure import receipts, sweeping
from playhead_server.lifecycle.erasure.progress import erase_due
from playhead_server.metrics.models import Rollup, Series
from playhead_server.removal import turns
from playhead_server.removal.models import Erasure
from playhead_server.removal.registry import CONTENT
from playhead_server.storage.models import Segment
from playhead_server.storage.objects.base import StoreTrouble
from playhead_server.storage.objects.chosen import object_store
from playhead_server.tenancy.keyrings import receipt_secret
from tests.store.removing import erase, hold
from tests.support.annotations import add, listed
from tests.support.erasing import ask, exported, from_now, names, state, turn
from tests.support.everything import with_a_bug_in_the_mapper
from tests.support.spans import agent, chat, log, span, tool
from tests.support.stored import objects_of, stored_text


def rollups_of(project):
    counted = ("events", "errors", "input_tokens", "output_tokens", "cost", "durations")
    rows = Rollup.objects.filter(project_id=project.id).values_list("series__name", "seconds", "start", *counted)
    return sorted((*row[:-1], bytes(row[-1])) for row in rows)


def test_an_end_user_goes_with_whole_conversations_from_every_project_of_the_tenant(new_project):
    first, outsider = new_project(), new_project()
    second = new_project(first.tenant_slug, "second")
    first.record(*turn(1, "shared", "ann", "mine"), *turn(2, "shared", "bob", "ours"), *turn(3, "bobs", "bob", "his"))
    first.record(*turn(4, "shared", None, "history"))
    second.record(*turn(1, None, "ann", "mine too"))
    outsider.record(*turn(1, "shared", "ann", "another tenant's"))
    [bobs] = first.conversations(external_id="bobs")
    before = exported(first, bobs)

    preview = first.call("POST", f"/tenants/{first.tenant}/erasures/preview", {"user_ids": ["ann", "Ann"]}).json()
    done = erase(first, user_id="ann")

    assert (names(first), names(second), names(outsider)) == (["bobs"], [], ["shared"])
    assert exported(first, bobs) == before
    assert (preview["other_end_users"], preview["unmatched"], len(preview["projects"])) == (1, ["Ann"], 2)
    assert done["status"] == "complete"
    for counted in (preview, done["receipt"]["counts"]):
        assert (counted["conversations"], counted["turns"], counted["events"]) == (2, 4, 8)
    assert EndUser.objects.filter(tenant_id=first.tenant).count() == 1


def test_rollups_become_what_they_would_be_without_the_erased(new_project):
    erased, never_sent = new_project(), new_project()
    for project in (erased, never_sent):
        project.record(*turn(1, "bobs", "bob", "his"), tool(3, parent=1, error="no"))
    erased.record(*turn(2, "anns", "ann", "hers"), tool(3, "find ann", parent=1, trace=2, at=90_000))

    erase(erased, user_id="ann")

    assert rollups_of(erased) == rollups_of(never_sent)
    assert not Series.objects.filter(project_id=erased.id, name="find ann").exists()


def test_chosen_conversations_go_by_either_id_and_the_rest_are_reported(new_project):
    project, outsider = new_project(), new_project()
    for one in (project, outsider):
        one.record(*(raw for n, name in enumerate("abc", 1) for raw in turn(n, name, "ann", name)))
    [ours], [theirs] = project.conversations(external_id="a"), outsider.conversations(external_id="a")

    by_ours = ask(project, conversation_ids=[ours["id"].upper(), theirs["id"], "b"])
    by_senders = ask(project, external_ids=["c", "d"], project_id=project.id)
    maintain()

    assert (by_ours["unmatched"], by_senders["unmatched"]) == ([theirs["id"], "b"], ["d"])
    assert (names(project), names(outsider)) == (["b"], ["a", "b", "c"])
    assert project.conversations()[0]["user_id"] == "ann"
    foreign = {"external_ids": ["a"], "project_id": outsider.id}
    assert project.call("POST", f"/tenants/{project.tenant}/erasures", foreign).status == 404


@pytest.mark.parametrize(
    ("subject", "complaint"),
    [
        ({}, "exactly one"),
        ({"user_id": "a", "conversation_ids": ["b"]}, "exactly one"),
        ({"user_id": "a", "project_id": str(uuid.uuid4())}, "with nothing else"),
        ({"user_id": ""}, "blank"),
        ({"user_id": None}, "null"),
        ({"user_ids": []}, "at least 1"),
        ({"user_ids": "ann"}, "list"),
        ({"user_ids": ["a"] * 10_001}, "10000"),
        ({"user": "ann"}, "Unknown field"),
    ],
)
def test_an_unclear_request_erases_nothing(project, subject, complaint):
    answer = project.call("POST", f"/tenants/{project.tenant}/erasures", subject)
    assert answer.status == 400
    assert complaint in answer.json()["detail"]
    assert not Erasure.objects.filter(tenant_id=project.tenant).exists()


def test_it_waits_for_the_inbox_where_the_only_span_that_names_her_may_be(project):
    project.record(*turn(1, "anns", None, "unnamed"))
    project.send(*turn(2, "anns", "ann", "named", at=from_now() + 3_600_000))

    assert erase(project, user_id="ann")["status"] == "complete"
    assert (names(project), stored_text(project)) == ([], b"")


def test_nothing_that_is_sent_again_comes_back_but_later_turns_are_accepted(project):
    project.record(*turn(1, "anns", "ann", "before"))
    erase(project, user_id="ann")

    project.record(*turn(1, "anns", "ann", "before"), span(9, parent=1, at=from_now()))
    project.send_logs(log(1, "note", "before"))
    project.record(*turn(2, "anns", None, "before"), *turn(3, "other", "ann", "before"))
    assert project.stats() == {"events": 0, "conversations": 0, "pending": 0, "quarantined": 0}

    project.record(*turn(4, "anns", "ann", "after", at=from_now()))
    maintain()
    assert [found["trace_count"] for found in project.conversations(user_id="ann")] == [1]
    assert b"before" not in stored_text(project)


def test_a_turn_begun_while_the_erasure_is_pending_stays_without_the_earlier_ones_or_their_notes(project):
    project.record(*turn(1, "anns", "ann", "before"))
    [conversation] = project.conversations()
    add(project, conversation, "notes", text="about before")
    erasure = ask(project, user_id="ann")
    project.record(*turn(2, "anns", "ann", "after", at=from_now()))
    project.seal()
    maintain()

    assert state(project, erasure)["receipt"]["counts"]["rewritten_segments"] == 1
    assert (b"before" in stored_text(project), b"after" in stored_text(project)) == (False, True)
    assert listed(project, conversation, "notes") == []


def test_a_root_that_arrives_late_takes_its_stored_children_even_from_a_shared_cold_object(project):
    project.record(chat(2, prompt="hers", parent=1, more={"gen_ai.conversation.id": "desk"}))
    project.record(*turn(2, "desk", "bob", "his"))
    project.seal()
    project.call("PATCH", f"/projects/{project.id}", {"cold_after_seconds": 0})
    maintain()
    [shared], done = objects_of(project), erase(project, user_id="ann")

    project.record(agent(1, "desk", "ann"))
    assert project.stats()["events"] == 2
    project.record(chat(3, prompt="hers", parent=1))
    maintain()

    assert (b"hers" in stored_text(project), b"his" in stored_text(project)) == (False, True)
    assert shared not in objects_of(project)
    assert state(project, done) | {"counts": None} == done | {"counts": None}


def test_quarantined_spans_go_and_lead_to_what_is_indexed(project, monkeypatch):
    with_a_bug_in_the_mapper(monkeypatch)
    project.record(chat(2, prompt="hers", parent=1), agent(1, "anns", "ann", name="poison"))
    project.record(*turn(2, "anns", None, "history"), span(3, "poison", parent=1, trace=2))
    project.record(*turn(3, "bobs", "bob", "his"), span(3, "poison", parent=1, trace=3))

    done = erase(project, user_id="ann")
    project.record(span(4, "poison", parent=1, trace=2), agent(1, None, "ann", name="poison", trace=4))

    assert (names(project), done["receipt"]["counts"]["quarantined_spans"]) == (["bobs"], 2)
    assert Quarantined.objects.filter(project_id=project.id).count() == 1


def test_saved_views_that_name_her_go(project):
    project.record(*turn(1, "ticket-7", "ann@example.com", "hers"))
    views = {
        "by user": {"user_id": "ann@example.com"},
        "by conversation": {"external_id": "ticket-7"},
        "by text": {"q": 'refund "ann@example.com"'},
        "by attribute": {"attribute": ["customer=ann@example.com"]},
        "Chats of ann@example.com": {},
        "someone else": {"q": "joann@example.com"},
    }
    for name, filters in views.items():
        assert project.call("POST", f"/projects/{project.id}/views", {"name": name, "filters": filters}).status == 201

    erase(project, user_id="ann@example.com")

    assert [view["name"] for view in project.every(f"/projects/{project.id}/views")] == ["someone else"]


def test_a_legal_hold_is_named_and_the_erasure_finishes_when_it_is_released(project):
    project.record(*turn(1, "held", "ann", "evidence"), *turn(2, "pinned", "ann", "hers"))
    [pinned] = project.conversations(external_id="pinned")
    assert project.call("PUT", f"/conversations/{pinned['id']}/pin").status < 300
    held, legal_hold = hold(project, "held")

    waiting = erase(project, user_id="ann")
    project.record(*turn(3, "held", "ann", "more evidence"))
    maintain()

    assert (waiting["status"], waiting["held"]) == ("held", [{"id": held["id"], "project_id": project.id}])
    assert (waiting["receipt"]["held_conversations"], waiting["receipt"]["completed_at"]) == ([held["id"]], None)
    assert [found["trace_count"] for found in project.conversations()] == [2]

    project.call("DELETE", f"/holds/{legal_hold['id']}")
    maintain()

    done = state(project, waiting)
    assert (done["status"], done["held"], done["receipt"]["counts"]["turns"]) == ("complete", [], 3)
    assert stored_text(project) == b""


def test_a_failed_deletion_is_reported_and_tried_again(project, monkeypatch):
    project.record(*turn(1, "anns", "ann", "hers"))
    project.seal()
    project.call("PATCH", f"/projects/{project.id}", {"cold_after_seconds": 0})
    maintain()

    def refuse(*_):
        raise StoreTrouble("Access denied.")

    monkeypatch.setattr(type(object_store()), "delete", refuse)
    erasure, seen = ask(project, user_id="ann"), []
    for _ in range(3):
        with pytest.raises(StoreTrouble):
            maintain()
        seen.append(state(project, erasure))

    assert [one["status"] for one in seen] == ["pending", "pending", "failed"]
    assert seen[0]["problem"] == "1 object could not be deleted. Access denied."
    assert (seen[0]["objects_left"], seen[0]["receipt"], names(project)) == (1, None, [])
    assert project.call("GET", f"/erasures/{erasure['id']}/receipt").status == 409

    monkeypatch.undo()
    maintain()
    done = state(project, erasure)
    assert (done["status"], done["problem"], objects_of(project)) == ("complete", None, [])


def test_a_damaged_segment_that_she_shares_is_destroyed_and_the_other_turn_says_so(project):
    project.record(chat(2, prompt="hers", parent=1, more={"gen_ai.conversation.id": "bobs"}))
    project.record(*turn(2, "bobs", "bob", "his"))
    project.seal()
    Segment.objects.filter(project_id=project.id).update(blob=b"\x01" + bytes(99))
    project.record(agent(1, "anns", "ann"))

    done = erase(project, user_id="ann")

    assert done["receipt"]["counts"]["other_turns_lost_to_damage"] == 1
    assert not Segment.objects.filter(project_id=project.id).exists()
    assert project.conversations()[0]["gaps"]


def test_a_store_that_has_none_of_our_objects_is_taken_for_the_wrong_one(project, tmp_path):
    project.record(chat(2, prompt="hers", parent=1, more={"gen_ai.conversation.id": "bobs"}))
    project.record(*turn(2, "bobs", "bob", "his"))
    project.tier()
    project.record(agent(1, "anns", "ann"))
    erasure = ask(project, user_id="ann")
    (tmp_path / "segments").mkdir()

    with override_settings(COLD_STORE=tmp_path), pytest.raises(StoreTrouble, match="none of this install's"):
        list(erase_due(at_once=True))
    maintain()

    assert (state(project, erasure)["status"], b"his" in stored_text(project)) == ("complete", True)


def test_it_is_not_complete_while_the_check_finds_something(project, monkeypatch):
    project.record(*turn(1, "anns", "ann", "hers"))
    monkeypatch.setattr(turns, "release_traces", lambda *_: turns.Counter())
    erasure = ask(project, user_id="ann")

    with pytest.raises(Exception, match="still finds something"):
        maintain()

    assert state(project, erasure)["status"] == "pending"
    Erasure.objects.filter(id=erasure["id"]).update(due_at=None)


def test_many_conversations_go_in_small_transactions(project, monkeypatch):
    monkeypatch.setattr(turns, "MOST_TURNS", 3)
    monkeypatch.setattr(sweeping, "_KEYS_AT_ONCE", 2)
    monkeypatch.setattr(sweeping, "_CONVERSATIONS_AT_ONCE", 2)
    project.record(*(raw for n in range(1, 25) for raw in turn(n, f"c{n % 6}", f"u{n % 6 // 2}", "words")))
    project.seal()

    counts = erase(project, user_ids=["u0", "u1", "u2"])["receipt"]["counts"]

    assert (counts["conversations"], counts["turns"], counts["warm_segments"], counts["end_users"]) == (6, 24, 6, 3)
    assert not any(table.rows(project_id=project.id).exists() for table in CONTENT if table.project)


def test_the_receipt_names_nobody_but_the_requester_and_is_signed(project):
    project.record(*turn(1, "ticket-7", "ann@example.com", "hers"))
    done = erase(project, user_id="ann@example.com")

    document = project.call("GET", f"/erasures/{done['id']}/receipt").body

    assert receipts.verify(document, receipts.public_key(receipt_secret())) == done["receipt"]
    assert done["receipt"]["requester"] == project.email
    assert done["receipt"]["counts"]["inbox_batches_awaited"] == 0
    assert done["receipt"]["requested_at"] < done["receipt"]["completed_at"]
    assert not any(word in json.dumps(done) for word in ("ann@", "ticket-7", "hers"))
