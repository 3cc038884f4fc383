"""What keeps one tenant's flood from another. How quickly it does is in bench/fairness.py."""

import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from playhead_server.ingest import crowding, inbox, indexer, standby
from playhead_server.ingest.crowding import Lanes
from playhead_server.ingest.indexer import index_round
from tests.support.backends import only_sqlite
from tests.support.processes import wait_for
from tests.support.spans import export_request, span


def test_a_quiet_tenant_is_indexed_while_floods_hold_both_the_job_and_a_standby(new_project, monkeypatch):
    floods, quiet = [new_project(), new_project(), new_project()], new_project()
    quiet.settle()
    stuck, release, real = [], threading.Event(), indexer._index

    def index(keyring, batches):
        if str(keyring.tenant_id) != quiet.tenant:
            stuck.append(keyring.tenant_id)
            release.wait(60)
        real(keyring, batches)

    def job():
        with standby.standing_by():
            index_round(standby.serve_alone)
        connection.close()

    monkeypatch.setattr(indexer, "_index", index)
    monkeypatch.setattr(inbox, "BATCH_SPANS", 2)
    monkeypatch.setattr(standby, "_WAIT_SECONDS", 0.02)
    for flood in floods:
        flood.send(span(1), span(2), span(3))
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(job)
        try:
            wait_for(lambda: len(stuck) == 2, "the floods to be taken up", seconds=10)
            quiet.send(span(1))
            wait_for(lambda: quiet.stats()["events"] == 1, "the quiet tenant", seconds=10)
            assert len(set(stuck)) == len(stuck) == 2
        finally:
            release.set()
        running.result()
    wait_for(lambda: not any(post.locked() for post in standby._POSTS.values()), "the standbys to end")
    quiet.settle()
    assert [flood.stats()["events"] for flood in floods] == [3, 3, 3]


@only_sqlite
def test_a_tenant_with_no_room_to_wait_is_asked_to_retry_and_no_other_is(project, new_project, monkeypatch):
    lanes, body = Lanes(1, room=0), export_request([span(1)])
    monkeypatch.setattr(crowding, "_working", lambda: lanes)
    assert project.export(body).status == 200

    with lanes.enter(crowding.sender_of(f"Bearer {project.ingest_key}")):
        assert (project.export(body).status, new_project().export(body).status) == (503, 200)

    assert project.export(body).status == 200
    assert [row["code"] for row in project.get(f"/projects/{project.id}/ingest")["refusals"]] == ["crowded"]
