from datetime import UTC, datetime
from uuid import UUID, uuid4

import pytest
from django.db import connection, transaction

from playhead_server.conversations.models import Conversation, Event
from playhead_server.db import bulk
from playhead_server.db.among import among
from tests.support.spans import agent, chat

MOST, LEAST = 2**63 - 1, -(2**63)


def test_an_upsert_keeps_every_value_as_it_was(project):
    columns = {
        "start_ns": LEAST,
        "end_ns": MOST,
        "cost": None,
        "is_branch": True,
        "last_received_at": datetime(2026, 1, 2, 3, 4, 5, 678901, UTC),
        "hot_since": None,
        "first_end_user": UUID(int=1),
        "encrypted_external_id": b'\0"{NULL},\\',
    }
    row = bulk.make(Conversation, id=uuid4(), project_id=UUID(project.id), **columns)

    bulk.upsert([row], unique=["id"])

    assert Conversation.objects.filter(id=row.id).values(*columns).get() == columns
    Conversation.objects.filter(id=row.id).delete()


def test_among_finds_what_in_finds_however_many_keys_there_are(project):
    project.record(agent(1, "one"), agent(2, "two", trace=2), chat(3, trace=2, parent=2))
    own, events = Conversation.objects.filter(project=project.id), Event.objects.filter(project=project.id)
    wanted = own.get(event_count=2).id
    strangers = [UUID(int=number) for number in range(70_000)]

    assert [one.id for one in own.filter(among("id", [*strangers, wanted]))] == [wanted]
    assert events.filter(among("trace__conversation_id", {wanted})).count() == 2
    assert [event.span_id for event in events.filter(among("span_id", [LEAST, 3, MOST]))] == [3]
    assert not own.filter(among("id", []))


@pytest.mark.parametrize("backend", ["postgres"], indirect=True)
def test_indexing_scans_no_table_of_recordings_even_when_statistics_call_it_small(project):
    def scans():
        cursor.execute(
            "SELECT relname, seq_scan FROM pg_stat_xact_user_tables WHERE relname ~ '^(conversations|metrics|storage)_'"
        )
        return dict(cursor.fetchall())

    project.record(chat(2, parent=1), agent(3, "talk", "ann", trace=2))
    project.send(agent(1, "talk", "ann"), chat(4, trace=2, parent=3))

    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("ANALYZE")
        before = scans()
        project.settle()
        assert scans() == before

    assert project.stats()["events"] == 4
