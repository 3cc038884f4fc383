"""Every route meets an outsider, another tenant and each role. A new route fails here until it is listed."""

import json
import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from playhead_server.tenancy.audit.models import Entry
from playhead_server.tenancy.models import User
from playhead_server.tenancy.roles import PROJECT_ROLES, Role
from tests.store.routes import OTHER_ROUTES, SECRET, TENANT_ROUTES, UNAUDITED, UNFINISHED
from tests.support.backends import only_postgres, only_sqlite
from tests.support.route_ids import id_makers
from tests.support.spans import agent, graph_run, tool


def served_routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from served_routes(pattern.url_patterns, route)
        elif view := getattr(pattern.callback, "view_class", None):
            methods = [name for name in view.http_method_names if hasattr(view, name) and name != "options"]
            yield from (f"{method.upper()} {route}" for method in methods)
        else:
            yield f"* {route}"


def test_every_route_is_listed_here():
    assert set(served_routes(get_resolver().url_patterns)) == TENANT_ROUTES.keys() | OTHER_ROUTES.keys()


@pytest.fixture(scope="module")
def ours(new_project):
    project = new_project()
    project.record(agent(1, f"{SECRET}-id", f"{SECRET}-user", question=SECRET), tool(2, parent=1, error=SECRET))
    project.record(graph_run(9, {"note": SECRET}, parent=1))
    return project


@pytest.fixture(scope="module")
def theirs(new_project):
    return new_project()


@pytest.fixture(scope="module")
def sibling(new_project, ours):
    return new_project(ours.tenant_slug, "sibling")


def address(route, project):
    ids = id_makers(project)
    method, pattern = route.replace("conversation_id>/export", "conversation_id>/export?format=otlp").split(" ")
    return method, "/" + re.sub(r"<\w+:(\w+)>", lambda match: ids[match[1]](), pattern)


def body_for(route):
    body = TENANT_ROUTES[route][1]
    return body() if callable(body) else body


def is_let_through(route, status):
    return status in UNFINISHED[route] if route in UNFINISHED else status < 300


def browser_of(project):
    client = Client(enforce_csrf_checks=True)
    client.force_login(User.objects.get(email=project.email))
    token = client.get("/api/v1/session").json()["csrf_token"]

    def send(method, path, body, **headers):
        return client.generic(
            method, path, json.dumps(body), "application/json", headers={"x_csrftoken": token} | headers
        )

    return send


@pytest.mark.parametrize("route", TENANT_ROUTES)
@only_postgres
def test_outsiders_and_other_tenants_get_nothing(ours, theirs, route):
    """This calls every route on PostgreSQL, and those below on SQLite."""
    method, path = address(route, ours)
    body = body_for(route)

    assert ours.request(method, path).status == 401
    assert ours.call(method, path, body, token="pht_guess").status == 401
    assert ours.call(method, path, body, token=ours.ingest_key).status == 401

    foreign = theirs.call(method, path, body)
    absent = theirs.call(method, re.sub(r"[0-9a-f-]{36}", "00000000-0000-0000-0000-000000000000", path), body)
    assert (foreign.status, foreign.body) == (404, absent.body)
    assert browser_of(theirs)(method, path, body).status_code == 404
    assert is_let_through(route, ours.call(method, path, body).status)


@pytest.mark.parametrize("route", TENANT_ROUTES)
@only_sqlite
def test_each_role_gets_what_it_may(ours, route):
    need, _ = TENANT_ROUTES[route]
    for role in Role:
        answer = ours.call(*address(route, ours), body_for(route), token=ours.token(role))
        may = need is None or role.includes(need.least_role)
        assert is_let_through(route, answer.status) if may else answer.status == 403, role
        assert role != "analyst" or SECRET.encode() not in answer.body


@pytest.mark.parametrize("route", TENANT_ROUTES)
@only_sqlite
def test_a_role_in_one_project_reaches_neither_its_sibling_nor_the_tenant(ours, sibling, route):
    need, _ = TENANT_ROUTES[route]
    highest = PROJECT_ROLES[-1][0]
    here, elsewhere = (
        ours.call(*address(route, ours), body_for(route), token=ours.token(highest, project_id=project.id)).status
        for project in (ours, sibling)
    )
    if need is None:
        assert is_let_through(route, here)
    elif need.is_tenant_wide:
        assert (here, elsewhere) == (403, 403)
    else:
        assert (is_let_through(route, here), elsewhere) == (True, 404)


CHANGES = [route for route in TENANT_ROUTES if not route.startswith("GET")]


@pytest.mark.parametrize("route", [r for r in CHANGES if r not in UNFINISHED and not any(p in r for p in UNAUDITED)])
@only_sqlite
def test_a_change_is_audited_without_its_content(ours, route):
    request, entries = (*address(route, ours), body_for(route)), Entry.objects.filter(tenant_id=ours.tenant)
    before = entries.count()
    ours.call(*request)
    [entry] = entries.order_by("id")[before:]
    assert (entry.actor, SECRET in str(vars(entry))) == (ours.email, False)


@pytest.mark.parametrize("route", CHANGES)
@only_sqlite
def test_a_browser_needs_the_csrf_token_to_post_or_delete(ours, route):
    send, request = browser_of(ours), (*address(route, ours), body_for(route))

    assert send(*request, x_csrftoken="").status_code == 403
    assert send(*request, origin="http://elsewhere.example").status_code == 403
    assert is_let_through(route, send(*request, origin="http://testserver").status_code)


@pytest.mark.parametrize("route", OTHER_ROUTES)
def test_the_other_routes_show_an_outsider_nothing(ours, route):
    path, status = OTHER_ROUTES[route]
    answer = ours.request(route.split(" ")[0].replace("*", "GET"), path)

    assert answer.status == status
    assert not any(text.encode() in answer.body for text in (SECRET, ours.id, ours.email))
    assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
    assert "unsafe" not in answer.headers["Content-Security-Policy"]
    assert answer.headers["Cache-Control"] == "no-store"


def test_the_list_of_projects_holds_only_ones_own(ours, theirs):
    assert [(found["id"], found["role"]) for found in theirs.every("/projects")] == [(theirs.id, "owner")]


@pytest.mark.parametrize("name", ["user_id", "external_id"])
def test_an_analyst_cannot_test_guesses_at_an_identity(ours, name):
    token = ours.token("analyst")
    assert ours.call("GET", f"/projects/{ours.id}/conversations", token=token, **{name: "guess"}).status == 403
    assert ours.call("POST", f"/projects/{ours.id}/conversations/search", {name: "guess"}, token=token).status == 403
