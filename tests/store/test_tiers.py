"""Cold storage: it reads like any other tier, and trouble there costs nothing."""

import os
import time
import uuid
from collections import deque
from datetime import timedelta

import pytest
from django.conf import settings
from django.test import override_settings
from django.utils import timezone
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from bench import workload
from playhead_server.config.jobs import maintain
from playhead_server.explain import explaining
from playhead_server.lifecycle import sealing
from playhead_server.lifecycle.erasure import sweeping
from playhead_server.lifecycle.tiering import orphans
from playhead_server.lifecycle.tiering.deleting import delete_doomed
from playhead_server.lifecycle.tiering.moving import tier_due
from playhead_server.removal import turns
from playhead_server.storage.models import Segment
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.base import StoreTrouble, side_by_side
from playhead_server.storage.objects.chosen import object_store
from tests.support.backends import only_postgres
from tests.support.erasing import ask, exported, state, turn
from tests.support.incidents import send_incidents, window
from tests.support.keeping import named
from tests.support.searching import names, search
from tests.support.spans import START_NS, log
from tests.support.stored import objects_of


def storage(project):
    return project.get(f"/projects/{project.id}/storage")


def tiers(project):
    return {conversation["external_id"]: conversation["tier"] for conversation in project.conversations()}


def finish(steps):
    deque(steps, maxlen=0)


@pytest.fixture
def bucket(s3, new_project):
    """A versioned one takes the folder's place, with nothing left over from other tests to put into it."""
    maintain()
    name = s3.new_bucket(versioned=True)
    with override_settings(COLD_STORE=keys.Bucket(name, s3.url, "playhead/")):
        yield name


@pytest.fixture
def mixed(project):
    project.record(*turn(1, "cold", "ann", "a frozen parcel"))
    project.tier()
    project.change(cold_after_seconds=None)
    project.record(*turn(2, "hot", "bob", "a fresh parcel"))
    return project


def test_a_segment_goes_cold_when_its_newest_turn_is_as_old_as_the_period(project):
    project.record(*turn(1, "c", "ann", "words"))
    assert tiers(project) == {"c": "hot"}
    project.seal()
    received_at = Segment.objects.get(project_id=project.id).received_at
    week = timedelta(days=7)
    assert project.change()["cold_after_seconds"] == week.total_seconds()

    finish(tier_due(received_at + week - timedelta(seconds=1)))
    assert (tiers(project), objects_of(project)) == ({"c": "warm"}, [])
    finish(tier_due(received_at + week))
    segment = Segment.objects.get(project_id=project.id)
    assert (tiers(project), objects_of(project), segment.blob) == ({"c": "cold"}, [segment.object_key], None)


def test_everything_reads_alike_on_every_tier(project, monkeypatch):
    monkeypatch.setattr(explaining, "USUAL_SECONDS", 60)
    send_incidents(project, turns=300)
    project.record(*turn(1000, "talk", "ann", "an unusual word"))
    project.send_logs(log(1, "note", "logged", trace=1000))
    project.settle()
    talk = named(project, "talk")
    slow = window(10, 16) | {"kind": "query.execute", "min_duration_ms": 400}

    def read():
        at, call = f"/conversations/{talk['id']}", project.events(talk)[-1]["id"]
        return {
            "steps": project.details(talk),
            "views": [project.get(f"{at}/{view}") for view in ("chat", "findings", f"events/{call}/context")],
            "export": exported(project, talk),
            "found": names(search(project, q="unusual")),
            "drilled": names(search(project, attribute=["db.namespace=kb-eu"], **slow)),
            "factors": project.get(f"/projects/{project.id}/explain", **slow)["factors"],
        }

    hot = read()
    assert all(hot.values())
    project.seal()
    assert (set(tiers(project).values()), read()) == ({"warm"}, hot)
    project.tier()
    assert (set(tiers(project).values()), read()) == ({"cold"}, hot)


def test_a_span_for_a_cold_turn_joins_it_and_one_sent_again_does_not(mixed):
    child, root = turn(1, "cold", "ann", "a frozen parcel")
    child.span_id = (3).to_bytes(8)
    mixed.record(root, child)
    mixed.tier()

    assert (len(mixed.details(named(mixed, "cold"))), tiers(mixed)["cold"]) == (3, "cold")


def test_while_the_store_is_away_the_rest_works_and_nothing_is_dropped(mixed, tmp_path):
    cold, hot = named(mixed, "cold"), named(mixed, "hot")
    before = exported(mixed, cold), exported(mixed, hot)
    with override_settings(COLD_STORE=tmp_path / "not mounted"):
        refused = mixed.call("GET", f"/conversations/{cold['id']}/export", format="otlp")
        assert (refused.status, "cold storage" in refused.json()["detail"]) == (503, True)
        assert len(mixed.events(cold)) == 2
        found = mixed.call("POST", f"/projects/{mixed.id}/conversations/search", {"q": "parcel"}).json()
        assert (names(found["results"]), [one["conversations"] for one in found["unsearched"]]) == (["hot"], [1])
        late = turn(1, "cold", "ann", "late")[0]
        late.span_id = (3).to_bytes(8)
        mixed.record(late)
        assert (len(mixed.events(cold)), mixed.stats()["quarantined"]) == (3, 0)
        with pytest.raises(StoreTrouble):
            mixed.tier()
        assert (tiers(mixed)["hot"], exported(mixed, hot)) == ("warm", before[1])
        assert (storage(mixed)["problem"], storage(mixed)["awaiting_upload"]) == ("The cold folder is missing.", 2)

    maintain()
    assert (tiers(mixed), storage(mixed)["problem"]) == ({"cold": "cold", "hot": "cold"}, None)
    assert (len(mixed.details(cold)), exported(mixed, hot)) == (3, before[1])


@pytest.mark.parametrize("harm", ["damaged", "missing"])
def test_a_harmed_object_is_named_and_reads_again_once_it_is_put_back(mixed, harm):
    cold, [key] = named(mixed, "cold"), objects_of(mixed)
    before, whole = exported(mixed, cold), object_store().get(key)
    if harm == "missing":
        object_store().delete(key)
    else:
        object_store().put(key, whole[:-1] + bytes([whole[-1] ^ 1]))

    maintain()
    refused = mixed.call("GET", f"/conversations/{cold['id']}/export", format="otlp")
    assert (refused.status, f"its object is {harm}" in refused.json()["detail"]) == (500, True)
    found = mixed.call("POST", f"/projects/{mixed.id}/conversations/search", {"q": "parcel"}).json()
    assert (names(found["results"]), harm in found["unsearched"][0]["cause"]) == (["hot"], True)

    object_store().put(key, whole)
    assert exported(mixed, cold) == before


def test_an_upload_that_reads_back_wrong_leaves_the_segment_warm(project, monkeypatch):
    project.record(*turn(1, "c", "ann", "words"))
    with monkeypatch.context() as patch:
        patch.setattr(type(object_store()), "get", lambda *_: b"something else")
        with pytest.raises(StoreTrouble, match="other bytes"):
            project.tier()
    assert (tiers(project), "other bytes" in storage(project)["problem"]) == ({"c": "warm"}, True)
    maintain()
    assert (tiers(project), storage(project)["problem"]) == ({"c": "cold"}, None)


def test_the_sweep_takes_old_orphans_of_our_own_tenants_and_nothing_else(mixed, monkeypatch):
    monkeypatch.setattr(orphans, "_AT_ONCE", 2)
    [living] = objects_of(mixed)
    old, older, young = (keys.segment_key(mixed.tenant, mixed.id, uuid.uuid4()) for _ in range(3))
    another_installs = keys.segment_key(uuid.uuid4(), uuid.uuid4(), uuid.uuid4())
    two_days_ago = time.time() - 2 * 86_400
    for key in (old, older, young, another_installs):
        object_store().put(key, b"x")
    for key in (old, older, living, another_installs):
        os.utime(settings.COLD_STORE / key, (two_days_ago, two_days_ago))

    maintain()

    assert objects_of(mixed) == sorted([living, young])
    assert object_store().get(another_installs) == b"x"


@pytest.fixture
def small_pages(bucket, monkeypatch):
    """Of the bucket's listings, and of each job on the way. test_object_stores.py fills a page of the real size."""
    sizes = (
        (sealing, "_CONVERSATIONS_AT_ONCE"),
        (orphans, "_AT_ONCE"),
        (sweeping, "_KEYS_AT_ONCE"),
        (turns, "MOST_TURNS"),
    )
    for module, name in sizes:
        monkeypatch.setattr(module, name, 17)
    events, were_cut = object_store()._client.meta.events, []
    events.register("provide-client-params.s3.ListObjectVersions", lambda params, **_: params.update(MaxKeys=13))
    events.register("after-call.s3.ListObjectVersions", lambda parsed, **_: were_cut.append(parsed.get("IsTruncated")))
    yield
    assert any(were_cut)


@only_postgres
@pytest.mark.usefixtures("small_pages")
def test_more_than_a_page_of_objects_goes_to_a_versioned_bucket_and_every_version_leaves_it(project, s3, bucket):
    project.record(*(span for n in range(1, 41) for span in turn(n, f"c{n}", "ann", "hers")))
    project.record(*turn(2000, "bobs", "bob", "his"))
    project.tier()
    assert storage(project)["cold"]["blobs"] == len(s3.versions(bucket)) == 41
    bobs = named(project, "bobs")
    before = exported(project, bobs)
    # An upload that was done twice, and some that no segment stands for.
    strays = [keys.segment_key(project.tenant, project.id, uuid.uuid4()) for _ in range(5)]
    store = object_store()
    side_by_side(lambda key: store.put(key, store.get(key)), objects_of(project)[:5])
    side_by_side(lambda key: store.put(key, b"x"), strays)

    finish(orphans.sweep_orphans(timezone.now() + timedelta(days=2), at_once=True))
    finish(delete_doomed(at_once=True))
    assert len(objects_of(project)) == 41
    erasure = ask(project, user_id="ann")
    maintain()

    assert state(project, erasure)["receipt"]["counts"]["objects"] == 40
    left = {key for key, _ in s3.versions(bucket) if key.startswith("playhead/segments/")}
    assert (len(left), exported(project, bobs)) == (1, before)


def test_the_reference_workload_is_16_times_smaller_when_cold_and_exports_as_sent(project):
    talks = list(workload.conversations(120, seed=1, start_ns=START_NS))
    bodies = list(workload.bodies(workload.interleave(talks)))
    assert {project.export(body).status for body in bodies} == {200}
    project.settle()
    project.tier()

    sent, stored = sum(map(len, bodies)), sum(len(object_store().get(key)) for key in objects_of(project))
    assert sent >= 16 * stored
    reported = storage(project)
    assert (reported["cold"]["stored_bytes"], reported["warm"]["blobs"], reported["hot"]["blobs"]) == (stored, 0, 0)
    assert reported["cold"]["sent_bytes"] == pytest.approx(sent, rel=0.01)
    conversations = {conversation["external_id"]: conversation for conversation in project.conversations()}
    for talk in talks:
        export = ExportTraceServiceRequest.FromString(exported(project, conversations[talk.id]))
        export.resource_spans[0].scope_spans[0].spans.sort(key=lambda span: span.span_id)
        assert export == workload.request(sorted(talk.spans, key=lambda span: span.span_id))
