import threading
import time

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from playhead_server.conversations import arrivals
from playhead_server.conversations.arrivals import prepare_arrival
from playhead_server.db import bulk
from playhead_server.ingest import inbox, indexer
from playhead_server.ingest.indexer import index_round
from playhead_server.ingest.models import Batch, Quarantined
from playhead_server.ingest.quarantine import retry_quarantined
from playhead_server.otlp.protobuf import read_protobuf
from playhead_server.storage.models import Chunk
from playhead_server.tenancy.models import Project
from tests.support.everything import with_a_bug_in_the_mapper
from tests.support.processes import wait_for
from tests.support.spans import agent, chat, export_request, span
from tests.support.stored import stored_spans


def with_a_bug_that_the_database_catches(monkeypatch):
    real = bulk.insert

    def faulty(rows):
        real([*rows, *(row for row in rows if getattr(row, "name", None) == "poison")])

    monkeypatch.setattr(bulk, "insert", faulty)


@pytest.mark.parametrize("plant", [with_a_bug_in_the_mapper, with_a_bug_that_the_database_catches])
def test_a_span_that_cannot_be_indexed_is_quarantined_alone_and_can_be_retried(project, monkeypatch, plant):
    spans = [agent(1, "c"), *(chat(n, parent=1) for n in range(2, 9)), span(9, "poison", {"text": "private"}, parent=1)]
    plant(monkeypatch)
    project.record(*spans)
    project.record(*spans)

    assert project.stats() == {"events": 8, "conversations": 1, "pending": 0, "quarantined": 1}
    assert project.conversations()[0]["input_tokens"] == 700
    reason = Quarantined.objects.get(project_id=project.id).reason
    assert "Error in " in reason
    assert "private" not in reason

    monkeypatch.undo()
    assert retry_quarantined(Project.objects.get(id=project.id)) == 1
    project.settle()
    assert project.stats() == {"events": 9, "conversations": 1, "pending": 0, "quarantined": 0}
    assert {"text": "private"} in [event["attributes"] for event in project.details(project.conversations()[0])]


def test_a_failure_of_the_database_quarantines_nothing(project, monkeypatch):
    def away(rows, **_):
        raise OperationalError("the connection was lost")

    project.send(chat(1))
    monkeypatch.setattr(bulk, "upsert", away)
    with pytest.raises(OperationalError):
        index_round()
    assert project.stats() == {"events": 0, "conversations": 0, "pending": 1, "quarantined": 0}

    monkeypatch.undo()
    project.settle()
    assert project.stats()["events"] == 1


def test_a_damaged_batch_does_not_hold_up_those_behind_it(project):
    project.send(span(1), span(2))
    Batch.objects.filter(project_id=project.id).update(blob=b"\x01" + bytes(60))
    project.record(span(1, trace=2))

    assert project.stats() == {"events": 1, "conversations": 1, "pending": 0, "quarantined": 2}


def test_one_tenants_damaged_key_does_not_hold_up_another(new_project, monkeypatch):
    broken, sound = new_project(), new_project()
    for project in (broken, sound):
        project.send(span(1))
    real = indexer.keyring_of
    monkeypatch.setattr(indexer, "keyring_of", lambda key: 1 / 0 if str(key) == broken.tenant else real(key))

    with pytest.raises(ZeroDivisionError):
        sound.settle()

    assert (broken.stats()["pending"], sound.stats()["events"]) == (1, 1)


def test_a_backlog_does_not_keep_another_tenant_waiting(new_project):
    loud, quiet = new_project(), new_project()
    for trace in range(1, 5):
        loud.send(*(span(number, trace=trace) for number in range(1, inbox.BATCH_SPANS)))
    quiet.send(span(1))

    index_round()

    assert (loud.stats()["pending"], quiet.stats()["pending"]) == (2, 0)
    loud.settle()


def test_a_huge_request_is_indexed_in_several_transactions(project):
    project.send(*(span(number) for number in range(1, 2 * inbox.BATCH_SPANS + 2)))
    assert project.stats()["pending"] == 3

    project.settle()
    assert len(project.events(project.conversations()[0], limit=1000)) == 2 * inbox.BATCH_SPANS + 1


def test_past_the_backlog_limit_senders_are_asked_to_retry(project, new_project, settings_override):
    settings_override(MAX_BACKLOG_BYTES=1)
    body = export_request([span(1)])

    refusal = wait_for(lambda: (answer := project.export(body)).status != 200 and answer, "a refusal")
    assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
    assert new_project().export(body).status == 200

    project.settle()
    wait_for(lambda: project.export(body).status == 200, "the refusals to end")


def test_an_unforeseen_failure_while_receiving_asks_for_a_retry(project, monkeypatch):
    monkeypatch.setattr(inbox, "store", lambda *_: 1 / 0)
    assert project.export(export_request([span(1)])).status == 503


def test_indexers_and_sealers_racing_over_repeats_store_each_span_once(project):
    for _ in range(3):
        for number in range(1, 9):
            parent = None if number == 8 else 8
            named = {"session.id": "shared", "user.id": "ann"} if number == 8 else {}
            project.send(*(chat(number, trace=t, parent=parent, more=named) for t in range(1, 41)))
    failures = []

    def work(job):
        try:
            while Batch.objects.filter(project_id=project.id).exists():
                job()
                time.sleep(0.001)
        except Exception as error:
            failures.append(error)
        finally:
            connection.close()

    threads = [threading.Thread(target=work, args=[job]) for job in [index_round, project.seal] * 2]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    project.seal()

    assert failures == []
    [conversation] = project.conversations()
    assert (conversation["event_count"], conversation["input_tokens"], conversation["tier"]) == (320, 28_000, "warm")
    assert sorted(raw[:2] for raw in stored_spans(project)) == [
        (t.to_bytes(16), n.to_bytes(8)) for t in range(1, 41) for n in range(1, 9)
    ]


def test_a_plan_made_before_the_lock_is_dropped_if_its_trace_has_changed(project, monkeypatch):
    project.record(agent(1, "c", more={"gen_ai.usage.input_tokens": 900, "gen_ai.usage.output_tokens": 9}))
    project.send(chat(2, parent=1))
    real = indexer.plan_additions

    def overtaken(reader, arrivals):
        monkeypatch.undo()
        plan = real(reader, arrivals)
        [raw] = read_protobuf(export_request([chat(3, parent=1, at=20)])).spans
        indexer.apply_additions(reader, real(reader, [prepare_arrival(reader, [raw], timezone.now())]), len)
        return plan

    monkeypatch.setattr(indexer, "lock_holds_up_ingest", lambda: True)
    monkeypatch.setattr(indexer, "plan_additions", overtaken)
    project.settle()

    assert [(found["event_count"], found["input_tokens"]) for found in project.conversations()] == [(3, 200)]


def test_a_trace_that_brings_more_than_a_segment_holds_gets_several_chunks(project, monkeypatch):
    monkeypatch.setattr(arrivals, "SEGMENT_BYTES", 2500)

    project.record(*(span(number, attributes={"input.value": str(number) * 1000}) for number in range(1, 6)))

    weights = Chunk.objects.filter(project=project.id).values_list("weight", flat=True)
    assert len(weights) == 3
    assert max(weights) <= 2500
    [conversation] = project.conversations()
    for _ in ("hot", "sealed"):
        assert [str(one["input"])[0] for one in project.details(conversation)] == list("12345")
        project.seal()
