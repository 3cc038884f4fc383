import itertools
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import timezone

from playhead_server.tenancy import provisioning
from playhead_server.tenancy.accounts import ensure_user
from playhead_server.tenancy.credentials import create_login_link
from playhead_server.tenancy.models import LoginLink, User
from tests.support.stack import PASSWORD

_addresses = (f"127.1.{n // 250}.{n % 250 + 1}" for n in itertools.count())


class Browser(Client):
    def __init__(self):
        super().__init__(enforce_csrf_checks=True, REMOTE_ADDR=next(_addresses))

    def session(self):
        return self.get("/api/v1/session").json()

    def log_in(self, email, password, **headers):
        headers["x_csrftoken"] = self.session()["csrf_token"]
        body = {"email": email, "password": password}
        return self.post("/api/v1/session", body, content_type="application/json", headers=headers)


@pytest.fixture
def email(project):
    return ensure_user(project.email, PASSWORD).email


def test_logging_in_and_out(email):
    browser = Browser()
    answer = browser.log_in(email.upper(), PASSWORD)
    assert (answer.status_code, answer.json()["email"]) == (200, email)
    assert answer.cookies["playhead_session"]["httponly"]
    stolen = Browser()
    stolen.cookies["playhead_session"] = answer.cookies["playhead_session"].value
    assert stolen.get("/api/v1/projects").status_code == 200

    browser.delete("/api/v1/session", headers={"x_csrftoken": answer.json()["csrf_token"]})

    assert stolen.get("/api/v1/projects").status_code == 401


def test_a_wrong_password_and_an_unknown_address_look_alike(email):
    wrong, unknown = Browser().log_in(email, "not it"), Browser().log_in("nobody@example.com", "not it")
    assert (wrong.status_code, wrong.content) == (400, unknown.content)


def test_an_owner_made_without_a_password_has_none(project):
    assert not User.objects.get(email=project.email).has_usable_password()


def test_guesses_at_one_account_are_throttled_whatever_their_address_or_host(email):
    guesses = [Browser().log_in(email, "guess", host=f"name-{n}.example").status_code for n in range(6)]

    assert guesses == [400] * 5 + [429]
    assert Browser().log_in(email, PASSWORD).status_code == 429


def test_guesses_from_one_address_are_throttled_whatever_it_claims_to_forward(database):
    browser = Browser()
    guesses = [browser.log_in(f"{n}@example.com", "guess", x_forwarded_for=f"127.2.0.{n}") for n in range(11)]
    assert [guess.status_code for guess in guesses] == [400] * 10 + [429]


def test_a_login_link_works_once(email):
    link = create_login_link(User.objects.get(email=email))
    first, second = Browser(), Browser()

    assert (first.get(link).url, first.session()["email"]) == ("/", email)
    assert (second.get(link).url, second.session()["email"]) == ("/login?link=expired", None)


def test_a_login_link_expires(email):
    link = create_login_link(User.objects.get(email=email))
    LoginLink.objects.filter(user__email=email).update(created_at=timezone.now() - timedelta(minutes=61))
    assert Browser().get(link).url == "/login?link=expired"


def test_nobody_grants_or_revokes_more_than_they_have(project):
    tokens, admin = f"/tenants/{project.tenant}/tokens", project.token("admin")
    owners_token = next(token for token in project.every(tokens) if token["role"] == "owner")

    assert project.call("POST", tokens, {"name": "up", "role": "owner"}, token=admin).status == 403
    assert project.call("DELETE", f"/tokens/{owners_token['id']}", token=admin).status == 403


def test_a_token_is_shown_once_and_stops_when_revoked(project):
    tokens = f"/tenants/{project.tenant}/tokens"
    made = project.call("POST", tokens, {"name": "ci", "role": "viewer"}).json()
    assert made["token"].encode() not in project.call("GET", tokens).body
    assert project.call("GET", "/projects", token=made["token"]).status == 200

    assert project.call("DELETE", f"/tokens/{made['id']}").status == 204
    assert project.call("GET", "/projects", token=made["token"]).status == 401


def test_a_token_falls_with_its_members_role(project):
    provisioning.add_member(project.tenant_slug, "second@example.com", "owner", None)
    provisioning.add_member(project.tenant_slug, project.email, "viewer", None)
    assert project.get(f"/projects/{project.id}")["role"] == "viewer"


def test_a_token_does_not_reach_its_members_other_tenants(project, new_project):
    other = new_project()
    provisioning.add_member(other.tenant_slug, project.email, "owner", None)
    assert project.call("GET", f"/projects/{other.id}").status == 404


def test_the_last_owner_stays_one(project):
    with pytest.raises(ValidationError, match="needs an owner"):
        provisioning.add_member(project.tenant_slug, project.email, "admin", None)
    assert project.get(f"/projects/{project.id}")["role"] == "owner"
