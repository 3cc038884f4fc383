"""Every route meets an outsider, another tenant and each role. A new route fails here until it is listed."""

import json
import re
from functools import cache

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from playhead_server.lifecycle.erasure.progress import erase_due
from playhead_server.tenancy.models import User
from tests.support.alerts import add_rule, add_unsendable_destination
from tests.support.annotations import add
from tests.support.erasing import ask
from tests.support.spans import agent, tool

ROLES = ["analyst", "viewer", "member", "admin", "owner"]
SECRET = "zq-private"
UNUSED_WEBHOOK = {"name": "new", "channel": "webhook", "address": f"https://hooks.invalid/{SECRET}"}

# The lowest role that may call each, and a valid body.
TENANT_ROUTES = {
    "GET api/v1/projects/<uuid:project_id>": ("analyst", None),
    "PATCH api/v1/projects/<uuid:project_id>": ("admin", {"prices": []}),
    "GET api/v1/projects/<uuid:project_id>/ingest": ("analyst", None),
    "POST api/v1/projects/<uuid:project_id>/quarantine/retry": ("admin", None),
    "GET api/v1/conversations/<uuid:conversation_id>/export": ("viewer", None),
    "GET api/v1/projects/<uuid:project_id>/stats": ("analyst", None),
    "GET api/v1/projects/<uuid:project_id>/conversations": ("analyst", None),
    "POST api/v1/projects/<uuid:project_id>/conversations/search": ("analyst", {}),
    "POST api/v1/projects/<uuid:project_id>/conversations/csv": ("analyst", {}),
    "GET api/v1/conversations/<uuid:conversation_id>": ("analyst", None),
    "GET api/v1/conversations/<uuid:conversation_id>/turns": ("analyst", None),
    "GET api/v1/conversations/<uuid:conversation_id>/events": ("analyst", None),
    "GET api/v1/conversations/<uuid:conversation_id>/events/<str:event_id>": ("viewer", None),
    "GET api/v1/conversations/<uuid:conversation_id>/events/<str:event_id>/context": ("viewer", None),
    "GET api/v1/conversations/<uuid:conversation_id>/events/<str:event_id>/links": ("viewer", None),
    "GET api/v1/conversations/<uuid:conversation_id>/findings": ("viewer", None),
    "GET api/v1/conversations/<uuid:conversation_id>/chat": ("viewer", None),
    "POST api/v1/conversations/<uuid:conversation_id>/find": ("viewer", {"text": "private"}),
    "GET api/v1/conversations/<uuid:conversation_id>/compare/<uuid:other_id>": ("viewer", None),
    "GET api/v1/conversations/<uuid:conversation_id>/notes": ("viewer", None),
    "GET api/v1/conversations/<uuid:conversation_id>/tags": ("viewer", None),
    "GET api/v1/conversations/<uuid:conversation_id>/scores": ("viewer", None),
    "POST api/v1/conversations/<uuid:conversation_id>/notes": ("member", {"text": "new"}),
    "POST api/v1/conversations/<uuid:conversation_id>/tags": ("member", {"name": "new"}),
    "POST api/v1/conversations/<uuid:conversation_id>/scores": ("member", {"name": "new", "value": 1}),
    "PATCH api/v1/notes/<uuid:note_id>": ("member", {"text": "edited"}),
    "DELETE api/v1/notes/<uuid:note_id>": ("member", None),
    "DELETE api/v1/tags/<uuid:tag_id>": ("member", None),
    "DELETE api/v1/scores/<uuid:score_id>": ("member", None),
    "PUT api/v1/conversations/<uuid:conversation_id>/pin": ("member", None),
    "DELETE api/v1/conversations/<uuid:conversation_id>/pin": ("member", None),
    "POST api/v1/conversations/<uuid:conversation_id>/holds": ("admin", {"reason": SECRET}),
    "GET api/v1/projects/<uuid:project_id>/holds": ("admin", None),
    "DELETE api/v1/holds/<uuid:hold_id>": ("admin", None),
    "GET api/v1/projects/<uuid:project_id>/recording": ("analyst", None),
    "PUT api/v1/projects/<uuid:project_id>/recording": ("admin", {"is_selective": False}),
    "GET api/v1/projects/<uuid:project_id>/recording/preview": ("admin", None),
    "GET api/v1/projects/<uuid:project_id>/tags": ("viewer", None),
    "GET api/v1/projects/<uuid:project_id>/views": ("viewer", None),
    "POST api/v1/projects/<uuid:project_id>/views": ("member", {"name": "new", "filters": {"range": "1h"}}),
    "PATCH api/v1/views/<uuid:view_id>": ("member", {"name": "renamed"}),
    "DELETE api/v1/views/<uuid:view_id>": ("member", None),
    "GET api/v1/projects/<uuid:project_id>/metrics": ("analyst", None),
    "GET api/v1/projects/<uuid:project_id>/dashboard": ("analyst", None),
    "GET api/v1/projects/<uuid:project_id>/explain": ("viewer", None),
    "POST api/v1/projects/<uuid:project_id>/explain": ("viewer", {}),
    "GET api/v1/projects/<uuid:project_id>/redaction": ("admin", None),
    "PUT api/v1/projects/<uuid:project_id>/redaction": ("admin", {"email": True}),
    "POST api/v1/projects/<uuid:project_id>/redaction/preview": ("admin", {}),
    "GET api/v1/projects/<uuid:project_id>/costliest": ("analyst", None),
    "GET api/v1/conversations/<uuid:conversation_id>/events/<str:event_id>/peers": ("analyst", None),
    "GET api/v1/projects/<uuid:project_id>/alert-rules": ("analyst", None),
    "POST api/v1/projects/<uuid:project_id>/alert-rules": ("admin", {"name": "new", "metric": "silence"}),
    "PATCH api/v1/alert-rules/<uuid:rule_id>": ("admin", {"paused": True}),
    "DELETE api/v1/alert-rules/<uuid:rule_id>": ("admin", None),
    "GET api/v1/projects/<uuid:project_id>/alert-history": ("analyst", None),
    "GET api/v1/projects/<uuid:project_id>/alert-destinations": ("analyst", None),
    "POST api/v1/projects/<uuid:project_id>/alert-destinations": ("admin", UNUSED_WEBHOOK),
    "PATCH api/v1/alert-destinations/<uuid:destination_id>": ("admin", {"name": "edited"}),
    "DELETE api/v1/alert-destinations/<uuid:destination_id>": ("admin", None),
    "POST api/v1/alert-destinations/<uuid:destination_id>/test": ("admin", None),
    "GET api/v1/projects/<uuid:project_id>/storage": ("admin", None),
    "POST api/v1/projects/<uuid:project_id>/retention/preview": ("admin", {"retention_seconds": 0}),
    "POST api/v1/tenants/<uuid:tenant_id>/retention/preview": ("admin", {"retention_seconds": 0}),
    "GET api/v1/tenants/<uuid:tenant_id>": ("analyst", None),
    "PATCH api/v1/tenants/<uuid:tenant_id>": ("admin", {"retention_seconds": None}),
    "GET api/v1/tenants/<uuid:tenant_id>/erasures": ("admin", None),
    "POST api/v1/tenants/<uuid:tenant_id>/erasures": ("admin", {"user_id": "nobody"}),
    "POST api/v1/tenants/<uuid:tenant_id>/erasures/preview": ("admin", {"user_id": "nobody"}),
    "GET api/v1/erasures/<uuid:erasure_id>": ("admin", None),
    "GET api/v1/erasures/<uuid:erasure_id>/receipt": ("admin", None),
    "POST api/v1/tenants/<uuid:tenant_id>/id-lists": ("admin", ["someone"]),
    "POST api/v1/tenants/<uuid:tenant_id>/end-users/export": ("admin", {"user_id": f"{SECRET}-user"}),
    "GET api/v1/projects/<uuid:project_id>/keys": ("admin", None),
    "POST api/v1/projects/<uuid:project_id>/keys": ("admin", {"name": "new"}),
    "DELETE api/v1/keys/<uuid:key_id>": ("admin", None),
    "GET api/v1/tenants/<uuid:tenant_id>/tokens": ("admin", None),
    "POST api/v1/tenants/<uuid:tenant_id>/tokens": ("admin", {"name": "new", "role": "viewer"}),
    "DELETE api/v1/tokens/<uuid:token_id>": ("admin", None),
}
# These leave nothing to try again on. test_deletion.py takes them through the same checks.
DELETING_ROUTES = {"DELETE api/v1/projects/<uuid:project_id>", "DELETE api/v1/tenants/<uuid:tenant_id>"}
# These name no tenant's object. Each has an address to try, and what an outsider gets there.
OTHER_ROUTES = {
    "GET api/v1/projects": ("/api/v1/projects", 401),
    "GET api/v1/openapi.json": ("/api/v1/openapi.json", 200),
    "POST api/v1/imports/annotations": ("/api/v1/imports/annotations", 401),
    "GET api/v1/session": ("/api/v1/session", 200),
    "POST api/v1/session": ("/api/v1/session", 403),
    "DELETE api/v1/session": ("/api/v1/session", 200),
    "* ^(?:/)*v1/(?P<signal_name>traces|logs)/?$": ("/v1/logs", 405),
    "* ^(?:/)*api/public/otel/v1/(?P<signal_name>traces|logs)/?$": ("/api/public/otel/v1/traces", 405),
    "* gateway/<path:address>": ("/gateway/openai/models", 404),
    "* ^(?:v1/|api/public/|api/v1/(?:traces|logs))": ("/v1/metrics", 404),
    "* healthz": ("/healthz", 200),
    "* readyz": ("/readyz", 200),
    "* login/link/<str:secret>": ("/login/link/guess", 302),
    "* ^(?:api|static)(?:/|$)": ("/api/v1/signup", 404),
    "* ": ("/accounts/signup/", 200),
}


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
    assert (
        set(served_routes(get_resolver().url_patterns)) == TENANT_ROUTES.keys() | OTHER_ROUTES.keys() | DELETING_ROUTES
    )


@pytest.fixture(scope="module")
def ours(new_project):
    project = new_project()
    project.record(agent(1, f"{SECRET}-id", f"{SECRET}-user", question=SECRET), tool(2, parent=1, error=SECRET))
    return project


@pytest.fixture(scope="module")
def theirs(new_project):
    return new_project()


@cache
def finished_erasure(project):
    erasure = ask(project, user_id="nobody")
    list(erase_due())
    return erasure["id"]


def address(route, project):
    [conversation] = project.conversations()
    spare = {"name": "spare", "role": "viewer"}
    view = {"name": SECRET, "filters": {"q": SECRET}}
    ids = {
        "project_id": lambda: project.id,
        "tenant_id": lambda: project.tenant,
        "conversation_id": lambda: conversation["id"],
        "other_id": lambda: conversation["id"],
        "event_id": lambda: project.events(conversation)[0]["id"],
        "key_id": lambda: project.call("POST", f"/projects/{project.id}/keys", {"name": "spare"}).json()["id"],
        "token_id": lambda: project.call("POST", f"/tenants/{project.tenant}/tokens", spare).json()["id"],
        "rule_id": lambda: add_rule(project, metric="silence")["id"],
        "destination_id": lambda: add_unsendable_destination(project, f"{SECRET}@example.com")["id"],
        "note_id": lambda: add(project, conversation, "notes", text=SECRET)["id"],
        "view_id": lambda: project.call("POST", f"/projects/{project.id}/views", view).json()["id"],
        "hold_id": lambda: add(project, conversation, "holds", reason=SECRET)["id"],
        "erasure_id": lambda: finished_erasure(project),
        "tag_id": lambda: add(project, conversation, "tags", name=SECRET)["id"],
        "score_id": lambda: add(project, conversation, "scores", name=SECRET, value=1)["id"],
    }
    method, pattern = route.replace(">/export", ">/export?format=otlp").split(" ")
    return method, "/" + re.sub(r"<\w+:(\w+)>", lambda match: ids[match[1]](), pattern)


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
def test_outsiders_and_other_tenants_get_nothing(ours, theirs, route):
    method, path = address(route, ours)
    body = TENANT_ROUTES[route][1]

    assert ours.request(method, path).status == 401
    assert ours.call(method, path, body, token="pht_guess").status == 401
    assert ours.call(method, path, body, token=ours.ingest_key).status == 401

    foreign = theirs.call(method, path, body)
    absent = theirs.call(method, re.sub(r"[0-9a-f-]{36}", "00000000-0000-0000-0000-000000000000", path), body)
    assert (foreign.status, foreign.body) == (404, absent.body)
    assert browser_of(theirs)(method, path, body).status_code == 404
    assert ours.call(method, path, body).status < 300


@pytest.mark.parametrize("route", TENANT_ROUTES)
def test_each_role_gets_what_it_may(ours, route):
    lowest, body = TENANT_ROUTES[route]
    for role in ROLES:
        answer = ours.call(*address(route, ours), body, token=ours.token(role))
        assert answer.status < 300 if ROLES.index(role) >= ROLES.index(lowest) else answer.status == 403, role
        assert role != "analyst" or SECRET.encode() not in answer.body


@pytest.mark.parametrize("route", [route for route in TENANT_ROUTES if not route.startswith("GET")])
def test_a_browser_needs_the_csrf_token_to_post_or_delete(ours, route):
    send, request = browser_of(ours), (*address(route, ours), TENANT_ROUTES[route][1])

    assert send(*request, x_csrftoken="").status_code == 403
    assert send(*request, origin="http://elsewhere.example").status_code == 403
    assert send(*request, origin="http://testserver").status_code < 300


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
