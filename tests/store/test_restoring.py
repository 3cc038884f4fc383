"""The database goes back to before an erasure, and the object store does not."""

from contextlib import contextmanager

import pytest
from django.db import transaction

from playhead_server.config.jobs import maintain
from playhead_server.lifecycle.erasure.restoring import catch_up
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.chosen import object_store
from playhead_server.tenancy.models import DataKey, Project
from tests.support.annotations import add, event_id
from tests.support.backends import only_postgres
from tests.support.branching import branch, launch, recorded, rerun_spans
from tests.support.erasing import ask, exported, from_now, names, state, turn
from tests.support.keeping import named
from tests.support.stored import stored_spans

# SQLite cannot empty its log within a transaction. tests/service restores real backups of both.
pytestmark = only_postgres


@contextmanager
def then_restored():
    maintain()
    with transaction.atomic():
        yield
        maintain()
        transaction.set_rollback(True)


def test_an_erasure_is_carried_out_again_and_keeps_its_receipt(project):
    project.record(*turn(1, "anns", "ann", "hers"), *turn(2, "bobs", "bob", "his"))
    project.tier()
    before = exported(project, named(project, "bobs"))
    with then_restored():
        erasure = ask(project, user_id="ann")
        maintain()
        receipt = state(project, erasure)["receipt"]
    assert names(project) == ["anns", "bobs"]

    catch_up()
    assert names(project) == ["bobs"]
    maintain()
    assert (state(project, erasure)["receipt"], exported(project, named(project, "bobs"))) == (receipt, before)


def test_a_hold_that_the_backup_lacks_still_keeps_its_conversation(project):
    project.record(*turn(1, "held", "ann", "evidence"), *turn(2, "plain", "ann", "hers"))
    with then_restored():
        add(project, named(project, "held"), "holds", reason="A case.")
        erasure = ask(project, user_id="ann")

    maintain()

    assert (names(project), state(project, erasure)["status"]) == (["held"], "held")
    [hold] = project.every(f"/projects/{project.id}/holds")
    project.call("DELETE", f"/holds/{hold['id']}")
    maintain()
    assert (stored_spans(project), state(project, erasure)["status"]) == ([], "complete")


def test_a_hold_that_was_released_before_the_erasure_keeps_nothing(project):
    project.record(*turn(1, "held", "ann", "evidence"))
    hold = add(project, named(project, "held"), "holds", reason="A case.")
    with then_restored():
        project.call("DELETE", f"/holds/{hold['id']}")
        ask(project, user_id="ann")

    maintain()

    assert names(project) == []


@pytest.mark.parametrize("what", ["project", "tenant"])
def test_what_was_deleted_is_deleted_again(project, what):
    project.record(*turn(1, "c", "ann", "hers"))
    project.tier()
    path, slug = (
        (f"/projects/{project.id}", "main")
        if what == "project"
        else (f"/tenants/{project.tenant}", project.tenant_slug)
    )
    with then_restored():
        assert project.call("DELETE", path, confirm=slug).status == 202
    assert names(project) == ["c"]

    catch_up()
    assert project.call("GET", f"/projects/{project.id}/conversations").status in (401, 404)
    maintain()
    assert not Project.objects.filter(id=project.id).exists()
    assert DataKey.objects.filter(tenant_id=project.tenant).exists() == (what == "project")


def test_a_damaged_file_is_logged_and_the_others_still_apply(project, caplog):
    project.record(*turn(1, "anns", "ann", "hers"))
    with then_restored():
        ask(project, user_id="ann")
    damaged = keys.tombstones_key(project.tenant, project.id)
    object_store().put(damaged, b"not a file of tombstones")

    catch_up()

    object_store().delete(damaged)
    assert (names(project), f"{damaged} is damaged" in caplog.text) == ([], True)


def test_branches_are_erased_again_and_one_that_the_backup_lacks_stays_out(project):
    parent = recorded(project)
    child = branch(project, parent, *rerun_spans(2))
    running = launch(project, child.branch, pauses=[event_id(3, trace=2)])
    running.pause(event_id(3, trace=2), input="hers")
    with then_restored():
        later = launch(project, parent)
        ask(project, user_id="ann")
    assert running.state()["status"] == "paused"

    catch_up()
    assert running.send(*rerun_spans(3)).status == 401
    project.record(*rerun_spans(4, at=from_now()), resource={"playhead.branch": later.launched["branch_name"]})
    maintain()

    assert (project.conversations(branches="include"), stored_spans(project)) == ([], [])
    assert project.call("GET", f"/experiments/{running.id}").status == 404
