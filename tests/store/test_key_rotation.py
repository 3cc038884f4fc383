"""Rotating a tenant's data key."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import islice
from unittest import mock
from uuid import UUID

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import BinaryField
from django.utils import timezone

from playhead_server.config.jobs import maintain
from playhead_server.conversations.models import Trace
from playhead_server.crypto.envelope import key_id
from playhead_server.db.locks import claiming, unclaimed
from playhead_server.ingest import inbox, indexer
from playhead_server.ingest.models import Batch
from playhead_server.lifecycle.rotation import data_keys, reencrypting
from playhead_server.lifecycle.rotation.columns import COLUMNS
from playhead_server.lifecycle.rotation.data_keys import GRACE, SETTLING, rotate_due
from playhead_server.lifecycle.rotation.models import Rotation
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.chosen import object_store
from playhead_server.tenancy import keyrings
from tests.support.alerts import add_destination
from tests.support.annotations import add
from tests.support.backends import only_postgres, only_sqlite
from tests.support.erasing import ask, exported, from_now, names, turn
from tests.support.everything import fill
from tests.support.keeping import named
from tests.support.searching import search
from tests.support.spans import agent, tool
from tests.support.team import audit

UNDER_THE_ROOT_KEY = {
    "tenancy.Installation.root_key_check",
    "tenancy.Installation.wrapped_signing_key",
    "tenancy.Tenant.wrapped_hash_key",
    "tenancy.DataKey.wrapped",
}
UNDER_ANOTHER_KEY_OR_NONE = {
    "conversations.Trace.otlp_id",
    "conversations.Trace.naming_rank",
    "conversations.Trace.title_rank",
    "metrics.Rollup.durations",
    "metrics.Rollup.first_tokens",
    "storage.Chunk.span_ids",
    "storage.Segment.blob",
    "storage.SegmentPart.span_ids",
    "storage.SegmentFilter.bits",
}


@pytest.fixture(autouse=True)
def no_other_rotations():
    Rotation.objects.all().delete()


def start(project):
    answer = project.call("POST", f"/tenants/{project.tenant}/key-rotation")
    assert answer.status == 202, answer.body
    keyrings._keyring.cache_clear()  # as five seconds would
    return answer.json()


def progress(project):
    return project.get(f"/tenants/{project.tenant}/key-rotation")


def one_pass(most_steps=None):
    """Whenever it is next due."""
    due = Rotation.objects.exclude(due_at=None).earliest("due_at").due_at
    list(islice(rotate_due(due), most_steps))


def finish(project):
    for _ in range(3):
        one_pass()
        if (state := progress(project))["completed_at"]:
            return state
    raise AssertionError("three passes did not complete it")


def versions(project):
    """Those that each column holds."""
    stored = {c.label: c.rows_of(UUID(project.tenant)).values_list(c.name, flat=True) for c in COLUMNS}
    return {label: {key_id(bytes(blob)) for blob in blobs if blob} for label, blobs in stored.items()}


def in_use(project):
    return set().union(*versions(project).values())


def everything_shown(project):
    lists = ["conversations", "views", "holds", "redaction", "alert-destinations", "tags"]
    conversations = project.conversations()
    return [
        [project.get(f"/projects/{project.id}/{name}") for name in lists],
        [(exported(project, one), project.get(f"/conversations/{one['id']}/notes")) for one in conversations],
        [search(project, q=word)[0]["external_id"] for word in ("first", "second", "third")],
        [one["external_id"] for one in project.conversations(user_id="ann")],
        [one["user_id"] for one in project.conversations(external_id="warm")],
    ]


def objects(project):
    store = object_store()
    return {found: store.get(found.key) for found in store.list(keys.segments_of(project.tenant, project.id))}


@only_sqlite
def test_every_binary_column_is_rotated_or_is_known_not_to_be_under_a_data_key():
    binary = [
        f"{model._meta.label}.{field.name}"
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if isinstance(field, BinaryField) or field.name.startswith(("encrypted_", "wrapped"))
    ]
    listed = [*(column.label for column in COLUMNS), *UNDER_THE_ROOT_KEY, *UNDER_ANOTHER_KEY_OR_NONE]
    assert sorted(binary) == sorted(listed), "list it in lifecycle/rotation/columns.py"


def test_everything_moves_to_the_new_key_and_reads_the_same_once_the_old_one_is_destroyed(project, new_project):
    project.record(*turn(20, "erased", "eve", "gone"))
    ask(project, user_id="eve")
    maintain()
    fill(project)
    add(project, named(project, "warm"), "holds", reason="A lawsuit")
    add_destination(project, "https://hooks.invalid/secret")
    project.call("POST", f"/projects/{project.id}/views", {"name": "mine", "filters": {}})
    project.call("PUT", f"/projects/{project.id}/redaction", {"email": True})
    neighbour, sibling = new_project(), new_project(project.tenant_slug, "sibling")
    neighbour.record(agent(1, "theirs"))
    sibling.record(agent(1, "next door"))
    project.send(*turn(6, "waiting", "cy", "fifth"))
    shown, cold = everything_shown(project), objects(project)
    assert cold
    assert versions(project) == {column.label: {1} for column in COLUMNS}

    assert start(project)["completed_at"] is None
    assert list(rotate_due(timezone.now() - SETTLING / 2)) == []
    state = finish(project)

    assert versions(project) == {column.label: {2} for column in COLUMNS}
    assert (state["version"], state["older_versions"], state["unreadable"]) == (2, 1, 0)
    assert list(rotate_due(timezone.now() + GRACE - timedelta(minutes=1))) == []
    one_pass()
    keyrings._keyring.cache_clear()
    assert progress(project)["older_versions"] == 0
    assert (everything_shown(project), objects(project)) == (shown, cold)
    assert (names(sibling), names(neighbour), in_use(neighbour)) == (["next door"], ["theirs"], {1})

    assert project.call("POST", f"/projects/{project.id}/quarantine/retry").status < 300
    project.record(*turn(20, "erased", "eve", "gone"), *turn(21, "afresh", "eve", "new", at=from_now()))
    assert ({"waiting", "afresh"} <= set(names(project)), "erased" in names(project)) == (True, False)
    assert project.stats()["quarantined"] == 0
    assert [entry["details"] for entry in audit(project, action="tenant.key_rotated")] == [{"version": 2}]


def test_a_rotation_that_is_stopped_after_every_step_carries_on_from_there(project):
    project.record(*(agent(1, f"c{n}", "ann", question="Hello", trace=n) for n in range(1, 6)))
    start(project)
    with mock.patch.object(reencrypting, "ROWS_AT_ONCE", 2):
        for _ in range(3 * len(COLUMNS)):
            if not Rotation.objects.get().completed_at:
                one_pass(most_steps=1)

    # Five each of chunks, titles and conversations, and one end user.
    assert (progress(project)["reencrypted"], in_use(project)) == (16, {2})
    assert progress(project)["completed_at"]


@only_sqlite
def test_what_a_stalled_writer_commits_late_keeps_the_old_key_until_it_has_moved_too(project):
    stale = keyrings.keyring_of(UUID(project.tenant))
    start(project)
    finish(project)
    with mock.patch.object(inbox, "keyring_of", return_value=stale):
        project.send(agent(1, "late"))

    one_pass()
    assert (progress(project)["older_versions"], in_use(project)) == (1, {2})
    one_pass()
    keyrings._keyring.cache_clear()
    project.settle()
    assert (progress(project)["older_versions"], names(project)) == (0, ["late"])


def test_an_edit_between_reading_and_rewriting_is_not_lost(project):
    project.record(agent(1, "c"))
    note = add(project, named(project, "c"), "notes", text="Before")
    write = reencrypting._write

    def edit_first(column, *arguments):
        if column.table == "annotations.Annotation":
            project.call("PATCH", f"/notes/{note['id']}", {"text": "After"})
        return write(column, *arguments)

    start(project)
    with mock.patch.object(reencrypting, "_write", edit_first):
        finish(project)
    assert [one["text"] for one in project.every(f"/conversations/{named(project, 'c')['id']}/notes")] == ["After"]


@only_sqlite
def test_an_indexer_that_read_a_title_before_it_moved_does_not_write_it_back(project):
    project.record(agent(1, "c", question="The title"))
    start(project)
    project.send(tool(2, parent=1))
    lock = indexer.project_lock

    def rotate_first(project_id):
        finish(project)
        return lock(project_id)

    with mock.patch.object(indexer, "project_lock", rotate_first):
        project.settle()
    assert (in_use(project), named(project, "c")["event_count"]) == ({2}, 2)


@only_postgres
def test_a_claimed_batch_is_not_waited_for_but_the_rotation_is_not_complete_without_it(project):
    project.send(agent(1, "c"))
    claimed, released = threading.Event(), threading.Event()

    def claim():
        with claiming():
            list(unclaimed(Batch.objects.filter(project_id=project.id)))
            claimed.set()
            released.wait(60)
        connection.close()

    start(project)
    with ThreadPoolExecutor() as pool:
        pool.submit(claim)
        claimed.wait(60)
        one_pass()
        one_pass()
        meanwhile = progress(project)["completed_at"], in_use(project)
        released.set()
    assert meanwhile == (None, {1})
    finish(project)
    assert in_use(project) == {2}
    project.settle()


@only_sqlite
def test_a_damaged_value_holds_up_nothing_and_keeps_its_key_until_it_is_mended(project):
    project.record(agent(1, "c", question="The title"))
    traces = Trace.objects.filter(project_id=project.id)
    title = bytes(traces.get().encrypted_title)
    traces.update(encrypted_title=title[:-1])
    start(project)

    assert finish(project)["unreadable"] == 1
    one_pass()
    assert progress(project)["older_versions"] == 1
    traces.update(encrypted_title=title)
    one_pass()
    one_pass()
    assert (progress(project)["older_versions"], progress(project)["unreadable"], in_use(project)) == (0, 0, {2})


@only_sqlite
def test_a_second_rotation_takes_over_from_the_first_and_their_number_is_limited(project):
    project.record(agent(1, "c", question="The title"))
    start(project)
    one_pass(most_steps=3)
    assert in_use(project) == {1, 2}
    start(project)

    assert (finish(project)["older_versions"], in_use(project)) == (2, {3})
    with mock.patch.object(data_keys, "MAX_VERSIONS", 3):
        refused = project.call("POST", f"/tenants/{project.tenant}/key-rotation")
    assert (refused.status, "already has 3 versions" in refused.json()["detail"]) == (400, True)
