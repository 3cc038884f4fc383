import random
from datetime import timedelta

import pytest
from django.utils import timezone

from playhead_server.conversations.models import Conversation, Trace
from playhead_server.lifecycle import sealing
from playhead_server.storage import reading
from playhead_server.storage.models import Chunk, Segment, SegmentPart
from playhead_server.storage.segments import SEGMENT_BYTES
from tests.support.spans import agent, chat, identity, span, tool
from tests.support.stored import stored_spans


def counts(project):
    return Chunk.objects.filter(project_id=project.id).count(), Segment.objects.filter(project_id=project.id).count()


def seal_at(seconds_from_now):
    list(sealing.seal_due(timezone.now() + timedelta(seconds=seconds_from_now)))


def test_sealing_keeps_every_span_exactly_as_it_was_sent(project):
    sent = [agent(1, "c", question="Hi"), chat(2, parent=1, prompt="Hi"), tool(3, parent=1, result="é\0")]
    for one in sent:
        project.record(one)
    [conversation] = project.conversations()
    while_hot = project.details(conversation)
    assert (conversation["tier"], counts(project)) == ("hot", (3, 0))

    project.seal()

    assert (project.conversations(), counts(project)) == ([conversation | {"tier": "warm"}], (0, 1))
    assert project.details(conversation) == while_hot
    assert [raw.body for raw in stored_spans(project)] == [one.SerializeToString() for one in sent]


def test_a_conversation_is_left_alone_until_it_is_idle(project):
    project.record(span(1))
    seal_at(200)
    assert counts(project) == (1, 0)
    seal_at(301)
    assert counts(project) == (0, 1)


def test_a_conversation_that_never_pauses_is_sealed_when_its_chunks_are_old(project):
    project.record(span(1))
    Conversation.objects.filter(project_id=project.id).update(hot_since=timezone.now() - timedelta(hours=2))
    seal_at(0)
    assert counts(project) == (0, 1)


def test_a_large_turn_is_sealed_at_once_into_segments_of_bounded_size(project):
    for number in range(1, 13):
        project.record(span(number, attributes={"text": f"{number} " * 2**21}, at=number))

    seal_at(0)

    weights = Segment.objects.filter(project_id=project.id).values_list("weight", flat=True)
    assert len(weights) >= 3
    assert max(weights) <= SEGMENT_BYTES
    events = project.details(project.conversations()[0])
    assert [event["attributes"]["text"][:2].strip() for event in events] == [str(n) for n in range(1, 13)]


def test_a_later_turn_is_absorbed_into_the_days_segment_and_costs_little(project):
    history = random.Random(1).randbytes(50_000).hex()
    sizes = []
    for trace in (1, 2):
        project.record(chat(1, trace=trace, prompt=f"{history} {trace}", more=identity("c")))
        project.seal()
        sizes.append(len(Segment.objects.get(project_id=project.id).blob))

    assert sizes[1] < 1.05 * sizes[0]
    assert len(project.details(project.conversations()[0])) == len(stored_spans(project)) == 2


def test_turns_first_received_on_different_days_stay_apart(project):
    project.record(agent(1, "c", trace=1))
    Trace.objects.filter(project_id=project.id).update(received_at=timezone.now() - timedelta(days=1))
    project.record(agent(1, "c", trace=2), chat(2, trace=1, parent=1))

    project.seal()

    parts = SegmentPart.objects.filter(segment__project_id=project.id).order_by("segment__day")
    assert [len(part.span_ids) // 8 for part in parts] == [2, 1]
    assert counts(project) == (0, 2)


def test_a_segment_shared_after_a_move_loses_nothing_when_both_sides_grow(project):
    project.record(chat(1, trace=1, more=identity("a")), chat(2, trace=2, parent=1, more=identity("a")))
    project.seal()
    project.record(agent(1, "b", trace=2), agent(1, "a", trace=3))

    project.seal()

    assert sum(len(project.details(found)) for found in project.conversations()) == len(stored_spans(project)) == 4


def once_before(monkeypatch, module, name, action):
    real = getattr(module, name)

    def interrupted(*arguments):
        monkeypatch.undo()
        action()
        return real(*arguments)

    monkeypatch.setattr(module, name, interrupted)


def test_a_chunk_that_arrives_during_sealing_is_kept(project, monkeypatch):
    project.seal()
    project.record(span(1))
    once_before(monkeypatch, sealing, "build_segment", lambda: project.record(span(2)))

    project.seal()

    assert (counts(project), project.conversations()[0]["tier"]) == ((1, 1), "hot")
    assert len(project.details(project.conversations()[0])) == 2


def test_of_two_sealers_the_slower_one_adds_nothing(project, monkeypatch):
    project.seal()
    project.record(span(1))
    once_before(monkeypatch, sealing, "build_segment", project.seal)

    project.seal()

    assert (counts(project), len(stored_spans(project))) == ((0, 1), 1)


def test_a_reader_follows_a_blob_that_moves_under_it(project, monkeypatch):
    project.record(tool(1, result='"still here"'))
    once_before(monkeypatch, reading, "_records_at", project.seal)

    assert project.details(project.conversations()[0])[0]["output"] == "still here"
    assert counts(project) == (0, 1)


@pytest.mark.parametrize("damage", [lambda blob: blob[:-1] + bytes([blob[-1] ^ 1]), lambda blob: blob[:9]])
def test_a_damaged_chunk_is_reported_and_stops_nothing_else(project, damage):
    project.record(agent(1, "damaged"))
    chunk = Chunk.objects.get(project_id=project.id)
    Chunk.objects.filter(id=chunk.id).update(blob=damage(bytes(chunk.blob)))
    project.record(agent(1, "sound", trace=2))

    project.seal()

    [damaged], [sound] = project.conversations(external_id="damaged"), project.conversations(external_id="sound")
    assert (damaged["tier"], sound["tier"]) == ("hot", "warm")
    answer = project.call("GET", f"/conversations/{damaged['id']}/events/{project.events(damaged)[0]['id']}")
    assert (answer.status, "stored data" in answer.json()["detail"]) == (500, True)
    Chunk.objects.filter(id=chunk.id).update(blob=chunk.blob)


def test_a_blob_moved_to_another_row_does_not_open(project):
    project.record(span(1), span(1, trace=2))
    one, other = Chunk.objects.filter(project_id=project.id)
    Chunk.objects.filter(id=one.id).update(blob=other.blob)

    with pytest.raises(reading.Unreadable):
        stored_spans(project)
    one.save()


def test_one_tenants_damaged_key_does_not_stop_anothers_sealing(new_project, monkeypatch):
    broken, sound = new_project(), new_project()
    for project in (broken, sound):
        project.record(span(1))
    real = sealing.keyring_of
    monkeypatch.setattr(sealing, "keyring_of", lambda key: 1 / 0 if str(key) == broken.tenant else real(key))

    sound.seal()

    assert (counts(broken), counts(sound)) == ((1, 0), (0, 1))
