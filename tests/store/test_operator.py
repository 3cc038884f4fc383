import json
import re
from functools import cache
from uuid import uuid4

import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from playhead_server.lifecycle.erasure.progress import erase_due
from playhead_server.operators.actions import add_operator, remove_operator
from playhead_server.tenancy.models import Member, Tenant, User
from playhead_server.tenancy.provisioning import add_member
from tests.store.routes import TENANT_ROUTES
from tests.support.annotations import Teammate
from tests.support.backends import only_sqlite
from tests.support.erasing import turn
from tests.support.operating import Operator
from tests.support.route_ids import id_makers
from tests.support.spans import graph_run, tool
from tests.support.team import audit

PASSWORD = "correct horse battery"


@pytest.fixture
def operator():
    return Operator()


def new_tenant(**fields):
    slug = f"t-{uuid4().hex[:8]}"
    return {"slug": slug, "project_slug": "main", "owner_email": f"first@{slug}.example", **fields}


def accept(invitation):
    browser, body = Client(), {"secret": invitation["link"].partition("#")[2], "password": PASSWORD}
    headers = {"x_csrftoken": browser.get("/api/v1/session").json()["csrf_token"]}
    return browser.post("/api/v1/invitations/accept", body, "application/json", headers=headers).status_code, browser


def routes(tenant_id):
    return [
        ("GET", "/operator/tenants", None),
        ("POST", "/operator/tenants", new_tenant()),
        ("POST", f"/operator/tenants/{tenant_id}/invitation", {"owner_email": "me@example.com"}),
        ("PATCH", f"/operator/tenants/{tenant_id}/quotas", {"storage_bytes": 1}),
    ]


def test_neither_an_owner_nor_an_operators_token_may_operate(project):
    owner = Teammate(project, "owner")
    add_operator(project.email, None)
    for method, path, body in routes(project.tenant):
        assert owner.call(method, path, **body or {}).status_code == 403
        assert project.call(method, path, body).status == 403


def test_operating_needs_the_csrf_token(project, operator):
    for method, path, body in routes(project.tenant)[1:]:
        assert (
            operator.client.generic(method, f"/api/v1{path}", json.dumps(body), "application/json").status_code == 403
        )


@only_sqlite
def test_every_route_of_a_tenant_is_a_404_to_an_operator(project, operator):
    project.record(*turn(1, "talk", "ann", "Hello"), tool(3, parent=1), graph_run(9, {"note": "Hello"}, parent=1))
    ids = {name: cache(make) for name, make in id_makers(project).items()}
    for route, (_, body) in TENANT_ROUTES.items():
        method, pattern = route.split(" ")
        path = "/" + re.sub(r"<\w+:(\w+)>", lambda match: ids[match[1]](), pattern)
        assert operator.call(method, path, body() if callable(body) else body).status_code == 404, route


def test_a_new_tenant_is_its_first_owners_and_not_the_operators(operator):
    made = operator.call("POST", "/operator/tenants", new_tenant(name="Acme")).json()
    tenant_id, again = made["tenant"]["id"], f"/operator/tenants/{made['tenant']['id']}/invitation"
    assert (made["tenant"]["has_owner"], made["tenant"]["projects"]) == (False, 1)

    corrected = operator.call("POST", again, {"owner_email": f"{uuid4().hex}@example.com"}).json()
    assert accept(made["invitation"])[0] == 404
    status, owner = accept(corrected)

    assert status == 204
    assert [(one["slug"], one["role"]) for one in owner.get("/api/v1/projects").json()["results"]] == [
        ("main", "owner")
    ]
    assert operator.call("GET", "/projects").json()["results"] == []
    assert operator.tenants()[tenant_id]["has_owner"]
    refusal = operator.call("POST", again, {"owner_email": operator.user.email})
    assert (refusal.status_code, "has an owner" in refusal.json()["detail"]) == (400, True)


def test_the_operators_link_ends_when_an_owner_comes_another_way(operator):
    made = operator.call("POST", "/operator/tenants", wanted := new_tenant()).json()
    add_member(wanted["slug"], f"{uuid4().hex}@example.com", "owner", None)
    assert accept(made["invitation"])[0] == 404


def test_an_operator_invites_nobody_into_a_tenant_with_recordings_though_it_has_no_owner(project, operator):
    project.record(*turn(1, "talk", "ann", "Hello"))
    Member.objects.filter(tenant_id=project.tenant).update(role="admin")
    path = f"/operator/tenants/{project.tenant}/invitation"
    assert "has recordings" in operator.call("POST", path, {"owner_email": operator.user.email}).json()["detail"]


def test_a_slug_that_is_taken_invites_nobody(project, operator):
    refusal = operator.call("POST", "/operator/tenants", new_tenant(slug=project.tenant_slug))
    assert (refusal.status_code, "already a tenant" in refusal.json()["detail"]) == (400, True)
    assert project.every(f"/tenants/{project.tenant}/invitations") == []


def test_the_list_has_counts_and_nothing_that_was_recorded_nor_any_address(project, operator):
    project.record(*turn(1, "zq-conversation", "zq-user", "zq-question"))
    shown = operator.tenants()[project.tenant]
    assert (shown["projects"], shown["members"], bool(shown["last_received_at"])) == (1, 1, True)
    assert not any(text in json.dumps(shown) for text in ("zq-", "@"))


def test_a_change_of_quotas_is_in_the_tenants_audit_log(project, operator):
    operator.set_quotas(project, storage_bytes=10**12, backlog_bytes=5)
    operator.set_quotas(project, backlog_bytes=5)
    shown = operator.set_quotas(project, backlog_bytes=None)

    assert (shown["chosen_quotas"]["backlog_bytes"], shown["quotas"]["backlog_bytes"]) == (None, 2**31)
    assert shown["quotas"]["storage_bytes"] == 10**12
    _, last = audit(project, action="tenant.quotas_changed")
    assert last["actor"] == operator.user.email
    assert last["details"] == {"backlog_bytes": None, "before": {"backlog_bytes": 5}}


@pytest.mark.parametrize("quotas", [{"ingest_spans_per_second": 0}, {"storage_bytes": 2**63}, {"storage": 1}])
def test_a_senseless_quota_is_named(project, operator, quotas):
    refusal = operator.call("PATCH", f"/operator/tenants/{project.tenant}/quotas", quotas)
    assert (refusal.status_code, next(iter(quotas)) in refusal.json()["detail"]) == (400, True)


def test_a_deleted_tenant_is_out_of_an_operators_reach_at_once(project, operator):
    operator.set_quotas(project, storage_bytes=0)
    owner = Teammate(project, "owner")
    assert owner.call("DELETE", f"/tenants/{project.tenant}?confirm={project.tenant_slug}").status_code == 202

    assert project.tenant not in operator.tenants()
    assert [operator.call(*route).status_code for route in routes(project.tenant)[2:]] == [404, 404]
    list(erase_due(at_once=True))
    assert not Tenant.objects.filter(id=project.tenant).exists()


def test_taking_it_away_holds_from_the_next_request_and_leaves_roles(project, operator):
    member = Teammate(project)
    add_operator(member.user.email, None)
    assert member.call("GET", "/operator/tenants").status_code == 200

    for user in (member.user, operator.user):
        remove_operator(user.email)

    assert [member.call("GET", path).status_code for path in ("/operator/tenants", "/projects")] == [403, 200]
    assert not User.objects.filter(id=operator.user.id).exists()


def test_whoever_took_an_address_by_invitation_does_not_become_the_operator(operator):
    invitation = operator.call("POST", "/operator/tenants", new_tenant()).json()["invitation"]
    _, squatter = accept(invitation)
    with pytest.raises(ValidationError, match="new --password"):
        add_operator(invitation["email"], None)

    add_operator(invitation["email"], "another long password")
    assert squatter.get("/api/v1/operator/tenants").status_code == 401
