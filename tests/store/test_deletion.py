"""Deleting a project or a tenant."""

from unittest.mock import ANY
from uuid import UUID

import pytest
from django.apps import apps

from playhead_server.config.jobs import maintain
from playhead_server.ingest.models import Refusal
from playhead_server.removal.registry import ACCESS, CONTENT, OWNERS, SETTINGS
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.chosen import object_store
from playhead_server.tenancy.models import User
from tests.support.alerts import add_rule, add_unsendable_destination
from tests.support.annotations import Teammate
from tests.support.erasing import ask, names, state, turn
from tests.support.everything import fill
from tests.support.spans import export_request
from tests.support.team import audit


def row_counts():
    counts = {table.label: table.rows().count() for table in (*CONTENT, *SETTINGS, *ACCESS, *OWNERS)}
    # A revoked key's refusal belongs to no project.
    return counts | {"ingest.Refusal": Refusal.objects.exclude(project_id=UUID(int=0)).count()}


def furnish(project):
    fill(project)
    destination = add_unsendable_destination(project, "oncall@example.com")
    add_rule(project, metric="silence", destination_ids=[destination["id"]])
    project.call("POST", f"/projects/{project.id}/views", {"name": "mine", "filters": {}})
    object_store().put(keys.segments_of(project.tenant, project.id) + "stray", b"left by a restore")


def objects(prefix):
    return [found.key for found in object_store().list(prefix)]


def test_a_project_is_out_of_reach_at_once_and_then_leaves_nothing(new_project):
    sibling = new_project()
    sibling.record(*turn(1, "stays", "ann", "hers"))
    sibling.seal()
    maintain()
    before = row_counts()
    doomed = new_project(sibling.tenant_slug, "doomed")
    furnish(doomed)

    erasure = doomed.call("DELETE", f"/projects/{doomed.id}", confirm="doomed").json()

    assert doomed.call("GET", f"/projects/{doomed.id}/conversations").status == 404
    assert doomed.export(export_request(turn(1, "c", "ann", "late"))).status == 401
    assert [project["id"] for project in sibling.every("/projects")] == [sibling.id]
    maintain()
    assert state(sibling, erasure)["receipt"]["counts"]["projects"] == 1
    assert row_counts() == before | {"tenancy.ApiToken": before["tenancy.ApiToken"] + 1, "audit.Entry": ANY}
    assert audit(sibling, action="project.deleted")[0]["target"] == doomed.id
    assert objects(keys.segments_of(doomed.tenant, doomed.id)) == []
    assert sibling.conversations()[0]["user_id"] == "ann"


def test_a_tenant_leaves_nothing_but_its_receipt_and_its_slug_is_free_at_once(new_project):
    maintain()
    before = row_counts()
    project = new_project()
    ask(project, user_id="someone")
    maintain()
    furnish(project)
    owner, colleague = Teammate(project, "owner"), Teammate(project, "admin")

    erasure = owner.call("DELETE", f"/tenants/{project.tenant}?confirm={project.tenant_slug}").json()

    assert project.call("GET", "/projects").status == 401
    assert not apps.get_model("tenancy.Tenant").objects.filter(slug=project.tenant_slug).exists()
    maintain()
    counts = owner.call("GET", f"/erasures/{erasure['id']}/receipt").json()["counts"]
    assert (counts["data_keys"], counts["hash_keys"], counts["members"]) == (1, 1, 3)
    assert row_counts() == before
    assert objects(keys.segments_of(project.tenant)) == []
    assert len(objects(keys.tombstones_of(project.tenant))) == 1
    assert not User.objects.filter(id=colleague.user.id).exists()
    assert new_project().call("GET", f"/erasures/{erasure['id']}").status == 404


@pytest.mark.parametrize("what", ["projects", "tenants"])
def test_deleting_needs_the_slug_the_role_and_no_legal_hold(new_project, what):
    project, outsider = new_project(), new_project()
    project.record(*turn(1, "held", "ann", "evidence"))
    [conversation] = project.conversations()
    path = f"/projects/{project.id}" if what == "projects" else f"/tenants/{project.tenant}"
    slug, too_low = ("main", "member") if what == "projects" else (project.tenant_slug, "admin")

    assert project.call("DELETE", path).status == project.call("DELETE", path, confirm="yes").status == 400
    assert project.call("DELETE", path, confirm=slug, token=project.token(too_low)).status == 403
    assert outsider.call("DELETE", path, confirm=slug).status == 404
    assert project.request("DELETE", f"/api/v1{path}?confirm={slug}").status == 401
    project.call("POST", f"/conversations/{conversation['id']}/holds", {"reason": "A case."})
    refused = project.call("DELETE", path, confirm=slug)

    assert refused.status == 409
    assert conversation["id"] in refused.json()["detail"]
    maintain()
    assert names(project) == ["held"]
