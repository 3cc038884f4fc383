import re
import socket
import threading
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError

from playhead_server.config.environment import Email
from playhead_server.tenancy import provisioning
from playhead_server.tenancy.credentials import create_login_link
from playhead_server.tenancy.models import User
from playhead_server.tenancy.roles import Role
from playhead_server.tenancy.signon import resets
from playhead_server.tenancy.signon.options import backends
from tests.support.alerts import MailServer
from tests.support.backends import only_sqlite
from tests.support.signon import Visitor, logged_in, new_email, totp_code
from tests.support.stack import PASSWORD
from tests.support.team import audit, invite, members

NEW = "another long password"
PUBLIC_URL = "https://playhead.example"


def add(project, role="viewer", email=None):
    return provisioning.add_member(project.tenant_slug, email or new_email(), role, PASSWORD).user.email


def events(project):
    entries = [entry for entry in audit(project) if entry["action"].startswith(("login.", "account."))]
    return [(entry["action"], entry["actor"], entry["details"]) for entry in entries]


def change(visitor, current=PASSWORD, new=NEW):
    return visitor.call("PUT", "/account/password", current_password=current, new_password=new)


def complete(link, password=NEW):
    return Visitor().call("POST", "/password-reset/complete", secret=link.partition("#")[2], new_password=password)


def issue(admin, project, email):
    return admin.call("POST", f"/members/{members(project)[email]['id']}/password-reset")


def by_link(email):
    visitor = Visitor()
    visitor.client.get(create_login_link(User.objects.get(email=email)))
    return visitor


@pytest.fixture
def mail(settings_override, monkeypatch):
    monkeypatch.setattr(socket, "getfqdn", lambda: "playhead.invalid")
    with MailServer() as server:
        sender = Email("playhead@example.com", {"host": "127.0.0.1", "port": server.port})
        settings_override(EMAIL=sender, PUBLIC_URL=PUBLIC_URL)
        yield server


def ask(email, **headers):
    answer = Visitor().call("POST", "/password-reset", headers, email=email)
    for thread in threading.enumerate():
        if thread.name == "reset email":
            thread.join()
    return answer


def emailed_link(mail, email, **headers):
    assert ask(email, **headers).status_code == 204
    assert mail.received[-1]["To"] == email.lower()
    return re.search(r"http\S+", mail.received[-1].get_content())[0]


def test_logins_failures_and_logouts_are_audited_in_each_tenant(project, new_project):
    email, other = add(project), new_project()
    add(other, email=email)
    visitor = logged_in(add(new_project()))

    visitor.log_in(email, "a wrong guess")
    visitor.log_in(new_email(), "a wrong guess")
    visitor.log_in(email)
    visitor.call("DELETE", "/session")
    by_link(email)

    assert events(project) == [
        ("login.failed", email, {"method": "password", "reason": "wrong_password"}),
        ("login.succeeded", email, {"method": "password"}),
        ("login.ended", email, {}),
        ("login.succeeded", email, {"method": "link"}),
    ]
    assert events(other) == events(project)


def test_changing_a_password_logs_out_only_the_other_sessions(project):
    email = add(project)
    here, there = logged_in(email), logged_in(email)

    assert change(here).status_code == 204

    assert (here.email, there.email) == (email, None)
    assert ("account.password_changed", email, {"how": "changed"}) in events(project)
    assert [Visitor().log_in(email, tried).status_code for tried in (PASSWORD, NEW)] == [400, 200]


@only_sqlite
def test_a_change_needs_the_current_password_and_a_good_new_one(project):
    visitor = logged_in(add(project))
    assert "current password" in visitor.call("PUT", "/account/password", new_password=NEW).json()["detail"]
    assert "too common" in change(visitor, new="password").json()["detail"]
    assert [change(visitor, "a wrong guess").status_code for _ in range(6)] == [400] * 5 + [429]
    assert change(visitor).status_code == 429


@only_sqlite
def test_one_who_has_only_had_a_link_sets_a_first_password(project):
    assert by_link(project.email).call("PUT", "/account/password", new_password=NEW).status_code == 204
    assert logged_in(project.email, NEW)


@pytest.mark.parametrize(
    "route",
    [
        "GET /account",
        "PUT /account/password",
        "POST /account/totp",
        "POST /account/totp/confirm",
        "POST /account/totp/disable",
        "POST /account/recovery-codes",
        "POST /members/{}/password-reset",
    ],
)
@only_sqlite
def test_no_token_reaches_a_login(project, route):
    email = add(project)
    answer = project.call(*route.format(members(project)[email]["id"]).split(), {})
    assert (answer.status, "API token cannot" in answer.json()["detail"]) == (403, True)


def test_an_emailed_link_starts_with_the_public_url_and_works_once(project, mail):
    email = add(project)
    earlier = logged_in(email)
    link = emailed_link(mail, email.upper(), host="elsewhere.example")
    assert link.startswith(f"{PUBLIC_URL}/password-reset#")

    assert "too short" in complete(link, "short").json()["detail"]
    assert complete(link[:-2]).status_code == 400
    assert complete(link).status_code == 204
    assert "already used" in complete(link, "a third long password").json()["detail"]

    assert earlier.email is None
    assert events(project)[1:] == [
        ("account.password_reset_issued", email, {"how": "email"}),
        ("account.password_changed", email, {"how": "emailed_link"}),
    ]
    assert logged_in(email, NEW)


@only_sqlite
def test_a_link_expires(project, mail, monkeypatch):
    link = emailed_link(mail, add(project))
    monkeypatch.setattr(resets, "LIFETIME", timedelta(seconds=-1))
    assert "expired" in complete(link).json()["detail"]


@only_sqlite
def test_asking_does_not_show_who_has_an_account(project, mail, caplog):
    mail.recipient_reply = b"550 no such mailbox"
    known, unknown = ([ask(email) for _ in range(6)] for email in (add(project), new_email()))

    assert [answer.status_code for answer in known] == [204] * 5 + [429]
    assert [answer.content for answer in known] == [answer.content for answer in unknown]
    assert len(mail.recipients) == 5
    assert "refused the recipient" in caplog.text


@only_sqlite
def test_without_a_public_url_no_link_is_emailed(project, mail, settings_override):
    settings_override(PUBLIC_URL=None)
    assert "cannot email" in ask(add(project)).json()["detail"]
    assert not Visitor().get("/session").json()["sign_in"]["reset_by_email"]


@only_sqlite
def test_a_reset_does_not_get_round_the_second_step(project, mail):
    email, visitor = add(project), Visitor()
    secret, _ = logged_in(email).enrol()
    link = emailed_link(mail, email)

    visitor.call("POST", "/password-reset/complete", secret=link.partition("#")[2], new_password=NEW)

    assert visitor.log_in(email, NEW).json()["needs_code"]
    assert visitor.email is None
    assert visitor.log_in(email, NEW, code=totp_code(secret, 1)).json()["email"] == email


def test_an_admin_hands_over_a_link(project):
    admin, email = add(project, "admin"), add(project)
    link = issue(logged_in(admin), project, email).json()["link"]

    assert [complete(link).status_code for _ in range(2)] == [204, 400]

    assert logged_in(email, NEW)
    assert ("account.password_reset_issued", admin, {"how": "admin", "email": email}) in events(project)
    assert not User.objects.get(email=email).is_email_trusted


@only_sqlite
def test_only_an_admin_does_and_never_for_an_owner_or_themselves(project):
    email, team = add(project), {role: add(project, role) for role in Role}
    visitors = {role: logged_in(team[role]) for role in Role}
    assert [issue(visitors[role], project, email).status_code for role in Role] == [403, 403, 403, 200, 200]
    assert issue(visitors["admin"], project, team["owner"]).status_code == 403
    assert "your own" in issue(visitors["admin"], project, team["admin"]).json()["detail"]


@only_sqlite
def test_where_email_works_an_admin_gets_no_link(project, mail):
    assert "emails reset links" in issue(logged_in(add(project, "admin")), project, add(project)).json()["detail"]


@pytest.mark.parametrize("since", ["operator", "member elsewhere", "invited elsewhere", "promoted", "admin demoted"])
@only_sqlite
def test_an_admins_link_never_leads_further_than_the_admin_could_go(project, new_project, since):
    admin, email = add(project, "admin"), add(project)
    visitor = logged_in(admin)
    link = issue(visitor, project, email).json()["link"]

    {
        "operator": lambda: User.objects.filter(email=email).update(is_operator=True),
        "member elsewhere": lambda: add(new_project(), email=email),
        "invited elsewhere": lambda: invite(new_project(), email, role="viewer"),
        "promoted": lambda: add(project, "owner", email),
        "admin demoted": lambda: add(project, "member", admin),
    }[since]()

    assert complete(link).status_code == 400
    assert issue(visitor, project, email).status_code in (400, 403)


@only_sqlite
def test_with_passwords_off_only_a_login_link_still_works(project, mail, settings_override):
    email = add(project, "admin")
    with_password, with_link, link = logged_in(email), by_link(email), emailed_link(mail, email)

    settings_override(PASSWORD_LOGIN=False, AUTHENTICATION_BACKENDS=backends(password_login=False))

    assert (with_password.email, with_link.email, by_link(email).email) == (None, email, email)
    issued = issue(with_link, project, add(project))
    for refused in (Visitor().log_in(email), change(with_link), ask(email), complete(link), issued):
        assert (refused.status_code, "turned off" in refused.json()["detail"]) == (403, True)


def test_a_command_gives_no_other_tenant_to_whoever_took_an_address_by_invitation(project, new_project):
    other, email, squatter = new_project(), new_email(), Visitor()
    secret = invite(project, email, role="analyst")["link"].partition("#")[2]
    assert squatter.call("POST", "/invitations/accept", secret=secret, password=PASSWORD).status_code == 204

    with pytest.raises(ValidationError, match="new --password"):
        provisioning.bootstrap(other.tenant_slug, "main", email, None)
    with pytest.raises(ValidationError, match="new --password"):
        provisioning.add_member(other.tenant_slug, email, "owner", None)
    provisioning.add_member(project.tenant_slug, email, "viewer", None)
    assert [tenant["role"] for tenant in squatter.get("/tenants").json()["results"]] == ["viewer"]

    provisioning.add_member(other.tenant_slug, email, "owner", NEW)
    assert squatter.email is None


def test_a_password_that_a_command_sets_is_in_the_audit_log(project):
    email = new_email()
    for password in (PASSWORD, PASSWORD, NEW):
        provisioning.add_member(project.tenant_slug, email, "viewer", password)
    [entry] = audit(project, action="account.password_changed")
    assert (entry["actor"], entry["details"]) == ("command line", {"how": "command", "email": email})
