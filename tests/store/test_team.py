"""Members, invitations, and roles in single projects."""

import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connections
from django.test import Client
from django.utils import timezone

from playhead_server.config.environment import Email
from playhead_server.tenancy.models import User
from playhead_server.tenancy.roles import ABILITIES, Role
from tests.store.clock import later
from tests.support.alerts import MailServer
from tests.support.annotations import Teammate
from tests.support.erasing import turn
from tests.support.processes import free_port
from tests.support.programs import ROOT
from tests.support.signon import new_email
from tests.support.spans import export_request
from tests.support.team import audit, invite, members

PASSWORD = "correct horse battery"


def follow(invitation, action, client=None, **more):
    body = json.dumps({"secret": invitation["link"].partition("#")[2], **more})
    client = client or Client()
    headers = {"x_csrftoken": client.get("/api/v1/session").json()["csrf_token"]}
    return client.post(f"/api/v1/invitations/{action}", body, "application/json", headers=headers)


def place(project, teammate, **wanted):
    return project.call("PATCH", f"/members/{members(project)[teammate.user.email]['id']}", wanted)


def test_the_docs_have_the_table_of_roles():
    rows = [
        f"| {ability.description}{' ¹' * ability.is_tenant_wide} |"
        + "".join(" ✓ |" if role.includes(ability.least_role) else " |" for role in Role)
        for ability in ABILITIES
    ]
    assert (
        "\n".join([f"| | {' | '.join(Role)} |", "|---" * 6 + "|", *rows, ""])
        in (ROOT / "docs/security/README.md").read_text()
    )


def test_the_web_app_is_told_the_table_and_what_the_caller_may_do(project):
    table = project.get("/roles")
    for rank, role in enumerate(table["roles"]):
        expected = [row["name"] for row in table["abilities"] if row["least_role"] in table["roles"][: rank + 1]]
        for path in ("/projects", "/tenants"):
            assert [one["abilities"] for one in project.every(path, token=project.token(role))] == [expected]


def test_an_invitation_makes_an_account_logs_it_in_and_works_once(project):
    email, browser = new_email(), Client()
    invitation = invite(project, email.upper(), role="viewer")
    assert (invitation["was_emailed"], invitation["email_problem"]) == (False, None)
    assert "link" not in project.every(f"/tenants/{project.tenant}/invitations")[0]
    shown = follow(invitation, "preview").json()
    assert (shown["email"], shown["invited_by"], shown["needs_password"]) == (email, project.email, True)

    assert "Choose a password" in follow(invitation, "accept").json()["detail"]
    assert "too short" in follow(invitation, "accept", password="x9!").json()["detail"]
    assert follow(invitation, "accept", browser, password=PASSWORD).status_code == 204

    assert [(one["id"], one["role"]) for one in browser.get("/api/v1/projects").json()["results"]] == [
        (project.id, "viewer")
    ]
    assert follow(invitation, "accept", password=PASSWORD).status_code == 404
    assert audit(project, action="member.added")[-1]["actor"] == email


def test_an_invitation_gives_no_way_into_an_account_that_exists(project, new_project):
    theirs = Teammate(new_project())
    invitation, browser = invite(project, theirs.user.email, role="member"), Client()

    assert follow(invitation, "preview").json()["has_account"]
    browser.force_login(User.objects.get(email=project.email))
    for client in (Client(), browser):
        assert "Log in as" in follow(invitation, "accept", client, password=PASSWORD).json()["detail"]

    browser.force_login(theirs.user)
    assert follow(invitation, "accept", browser, password=PASSWORD).status_code == 204
    assert len(browser.get("/api/v1/tenants").json()["results"]) == 2
    assert not User.objects.get(id=theirs.user.id).check_password(PASSWORD)


def test_an_invitation_ends_when_it_expires_is_revoked_or_is_replaced(project):
    expired, revoked, replaced = (invite(project, new_email(), role="viewer") for _ in range(3))
    project.call("DELETE", f"/invitations/{revoked['id']}")
    newer = invite(project, replaced["email"], role="analyst")

    assert [follow(one, "preview").status_code for one in (expired, revoked, replaced, newer)] == [200, 404, 404, 200]
    with later(days=7):
        assert follow(expired, "accept", password=PASSWORD).status_code == 404


def test_an_invitation_falls_with_its_inviters_role(project):
    inviter, path = Teammate(project, "owner"), f"/tenants/{project.tenant}/invitations"
    sent = [inviter.call("POST", path, email=new_email(), role=role).json() for role in ("owner", "viewer")]

    place(project, inviter, role="admin")
    assert [follow(one, "preview").status_code for one in sent] == [404, 200]
    place(project, inviter, role="member")
    assert follow(sent[1], "preview").status_code == 404


def test_an_invitation_is_emailed_and_survives_a_mail_server_that_is_away(project, settings_override, monkeypatch):
    monkeypatch.setattr(socket, "getfqdn", lambda: "playhead.invalid")
    project.call("PATCH", f"/tenants/{project.tenant}", {"name": "Acme\nBcc: x@example.com"})
    with MailServer() as mail:
        settings_override(EMAIL=Email("playhead@example.com", {"host": "127.0.0.1", "port": mail.port}))
        invitation = invite(project, new_email(), role="viewer")
    [message] = mail.received
    assert (invitation["was_emailed"], message["To"], message["Bcc"]) == (True, invitation["email"], None)
    assert invitation["link"] in message.get_content()

    settings_override(EMAIL=Email("playhead@example.com", {"host": "127.0.0.1", "port": free_port()}))
    unsent = invite(project, new_email(), role="viewer")
    assert (unsent["was_emailed"], "could not be reached" in unsent["email_problem"]) == (False, True)
    assert follow(unsent, "preview").status_code == 200


def test_an_admin_can_neither_make_nor_touch_an_owner(project):
    admin, other = Teammate(project, "admin"), Teammate(project, "owner")
    ids = {email: member["id"] for email, member in members(project).items()}
    invited = invite(project, new_email(), role="owner")
    refused = [
        admin.call("PATCH", f"/members/{ids[admin.user.email]}", role="owner"),
        admin.call("PATCH", f"/members/{ids[other.user.email]}", role="viewer"),
        admin.call("DELETE", f"/members/{ids[other.user.email]}"),
        admin.call("POST", f"/tenants/{project.tenant}/invitations", email=new_email(), role="owner"),
        admin.call("POST", f"/tenants/{project.tenant}/invitations", email=invited["email"], role="viewer"),
        admin.call("DELETE", f"/invitations/{invited['id']}"),
        admin.call("PATCH", f"/tenants/{project.tenant}", name="Mine"),
    ]
    assert [answer.status_code for answer in refused] == [403] * 7


def test_the_last_owner_cannot_leave_be_removed_or_be_limited(project):
    own = f"/members/{members(project)[project.email]['id']}"
    limited = {"projects": [{"project_id": project.id, "role": "admin"}]}
    for request in (("DELETE", own), ("PATCH", own, {"role": "admin"}), ("PATCH", own, limited)):
        assert "needs an owner" in project.call(*request).json()["detail"]

    heir = Teammate(project, "owner")
    assert project.call("DELETE", own).status == 204
    assert "needs an owner" in heir.call("DELETE", f"/tenants/{project.tenant}/membership").json()["detail"]


def test_of_two_owners_who_leave_at_once_one_stays(project):
    owners, together = [Teammate(project, "owner") for _ in range(2)], threading.Barrier(2)
    project.call("DELETE", f"/members/{members(project)[project.email]['id']}")

    def leave(owner):
        together.wait()
        try:
            return owner.call("DELETE", f"/tenants/{project.tenant}/membership").status_code
        finally:
            connections.close_all()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(leave, owners)) == [204, 400]


def test_a_removed_member_loses_their_session_and_tokens_and_their_notes_stay(project):
    project.record(*turn(1, "c", "ann", "words"))
    [conversation], admin = project.conversations(), Teammate(project, "admin")
    token = admin.call("POST", f"/tenants/{project.tenant}/tokens", name="theirs", role="viewer").json()["token"]
    key = admin.call("POST", f"/projects/{project.id}/keys", name="production").json()["key"]
    admin.add(conversation, "notes", text="Seen.")

    project.call("DELETE", f"/members/{members(project)[admin.user.email]['id']}")

    assert (project.call("GET", "/projects", token=token).status, admin.call("GET", "/projects").status_code) == (
        401,
        401,
    )
    assert project.every(f"/conversations/{conversation['id']}/notes")[0]["author"] == admin.user.email
    assert project.export(export_request([]), authorization=f"Bearer {key}").status == 200


def test_a_limited_member_has_a_role_in_each_of_their_projects_and_so_have_their_tokens(project, new_project):
    second, third = (new_project(project.tenant_slug, slug) for slug in ("second", "third"))
    teammate = Teammate(project, "admin")
    token = teammate.call("POST", f"/tenants/{project.tenant}/tokens", name="t", role="member").json()["token"]
    grants = [{"project_id": project.id, "role": "admin"}, {"project_id": second.id, "role": "analyst"}]

    changed = place(project, teammate, projects=grants).json()

    assert (changed["role"], len(changed["projects"])) == (None, 2)
    assert [one["role"] for one in teammate.call("GET", "/projects").json()["results"]] == ["admin", "analyst"]
    assert [one["role"] for one in project.every("/projects", token=token)] == ["member", "analyst"]
    assert teammate.call("GET", f"/projects/{third.id}").status_code == 404
    assert "limited to some projects" in teammate.call("GET", f"/tenants/{project.tenant}/members").json()["detail"]

    for doomed, slug in ((project, "main"), (second, "second")):
        third.call("DELETE", f"/projects/{doomed.id}", confirm=slug)
    assert teammate.call("GET", "/projects").json()["results"] == []


def test_a_place_that_makes_no_sense_is_refused(project, new_project):
    teammate, own = Teammate(project), {"project_id": project.id, "role": "viewer"}
    for wanted, complaint in [
        ({}, "either a role"),
        ({"role": "viewer", "projects": [own]}, "either a role"),
        ({"projects": [own, own]}, "listed twice"),
        ({"projects": [own | {"role": "owner"}]}, "not a valid choice"),
        ({"projects": [own | {"project_id": new_project().id}]}, "not a project of this tenant"),
    ]:
        assert complaint in place(project, teammate, **wanted).json()["detail"]
    assert members(project)[teammate.user.email]["role"] == "member"


def test_a_project_is_made_once_for_each_slug(project):
    path = f"/tenants/{project.tenant}/projects"
    made = project.call("POST", path, {"slug": "billing", "name": "Billing"}).json()
    assert (made["name"], made["retention_seconds"]) == ("Billing", project.change()["retention_seconds"])
    assert "already has a project" in project.call("POST", path, {"slug": "billing"}).json()["detail"]


def test_keys_and_tokens_expire_and_show_their_last_use(project):
    soon = {"name": "brief", "expires_at": (timezone.now() + timedelta(hours=1)).isoformat()}
    keys, tokens = f"/projects/{project.id}/keys", f"/tenants/{project.tenant}/tokens"
    key, token = project.call("POST", keys, soon).json(), project.call("POST", tokens, soon | {"role": "admin"}).json()

    def use():
        sent = project.export(export_request([]), authorization=f"Bearer {key['key']}")
        return sent.status, project.call("GET", "/projects", token=token["token"]).status

    assert (key["role"], key["last_used_at"], token["last_used_at"], use()) == ("ingest", None, None, (200, 200))
    assert all(re.match(r"20\d\d-", project.every(path)[-1]["last_used_at"]) for path in (keys, tokens))
    child = project.call("POST", tokens, {"name": "for ever", "role": "admin"}, token=token["token"]).json()
    assert child["expires_at"] == token["expires_at"]
    with later(hours=1):
        assert use() == (401, 401)
        assert "has passed" in project.call("POST", keys, soon).json()["detail"]


@pytest.mark.parametrize("role", ["viewer", "owner"])
def test_a_token_cannot_make_its_member_leave(project, role):
    Teammate(project, "owner")
    assert project.call("DELETE", f"/tenants/{project.tenant}/membership", token=project.token(role)).status == 403
