"""Against a real OpenID Connect provider."""

import base64
import hashlib
import json
import os
import threading
import uuid
from dataclasses import replace
from unittest import mock
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.conf import settings

from playhead_server.config.environment import read_environment
from playhead_server.tenancy import provisioning
from playhead_server.tenancy.models import User
from playhead_server.tenancy.signon.options import parse_group_roles
from tests.support.backends import only_sqlite
from tests.support.processes import free_port
from tests.support.signon import Provider, Visitor, logged_in, new_email
from tests.support.stack import PASSWORD
from tests.support.team import audit, invite, members

PUBLIC_URL = "http://127.0.0.1:1234"
DISCOVERY = "/.well-known/openid-configuration"


@pytest.fixture(scope="module")
def running():
    with Provider() as provider:
        with mock.patch.dict(os.environ, provider.settings_for(PUBLIC_URL), PLAYHEAD_DATA_DIR=os.devnull):
            oidc = read_environment().oidc
        yield provider, oidc


@pytest.fixture
def map_groups(running, settings_override):
    return lambda **roles: settings_override(OIDC=replace(running[1], group_roles=parse_group_roles(json.dumps(roles))))


@pytest.fixture
def provider(running, project, map_groups, settings_override):
    """Each role in `project` has a group of its name."""
    running[0].edits.clear()
    settings_override(PUBLIC_URL=PUBLIC_URL)
    map_groups(**{role: f"{project.tenant_slug}:{role}" for role in ("viewer", "admin", "owner")})
    return running[0]


class Person(Visitor):
    def __init__(self, provider, address=None):
        super().__init__()
        self.provider, self.subject, self.address = provider, uuid.uuid4().hex, address or new_email()

    def visit_provider(self, *groups, **claims):
        claims = {"email": self.address, "email_verified": True, "groups": groups} | claims
        self.provider.know(self.subject, **{name: value for name, value in claims.items() if value is not None})
        self.sent_to = self.client.get("/login/oidc?next=//elsewhere.example", headers={"host": "other.example"}).url
        return self.provider.authorize(self.sent_to, sub=self.subject)

    def sign_on(self, *groups, **claims):
        """Why they were refused, or None."""
        return outcome(self.client.get(*self.visit_provider(*groups, **claims)))

    @property
    def has_account(self):
        return User.objects.filter(email=self.address).exists()


def outcome(answer):
    assert answer.url.partition("?")[0] == "/login"
    return answer.url.partition("?sso=")[2] or None


def role_of(person, project):
    return members(project).get(person.address, {}).get("role")


@only_sqlite
def test_a_group_gives_an_account_and_a_role(provider, project):
    ann = Person(provider)
    assert ann.sign_on("unmapped", "viewer") is None

    assert ann.email == ann.address
    assert [(found["id"], found["role"]) for found in ann.get("/projects").json()["results"]] == [
        (project.id, "viewer")
    ]
    added, entered = audit(project)[-2:]
    assert (added["action"], added["actor"], added["details"]["by_groups"]) == ("member.added", ann.address, True)
    assert (entered["action"], entered["details"]) == ("login.succeeded", {"method": "oidc"})
    assert 11 * 3600 < ann.client.session.get_expiry_age() <= 12 * 3600


@only_sqlite
def test_it_uses_pkce_and_the_public_url_and_keeps_no_token(provider):
    ann = Person(provider)
    assert ann.sign_on("viewer") is None

    asked = dict(parse_qsl(urlsplit(ann.sent_to).query))
    proof = base64.urlsafe_b64encode(hashlib.sha256(provider.token_requests[-1]["code_verifier"].encode()).digest())
    assert (asked["code_challenge_method"], asked["code_challenge"]) == ("S256", proof.decode().rstrip("="))
    assert asked["redirect_uri"] == f"{PUBLIC_URL}/login/oidc/callback"
    kept = str([*ann.client.session.items(), *SocialAccount.objects.values(), *SocialToken.objects.values()])
    assert not any(provider.issued[-1][name] in kept for name in ("access_token", "refresh_token", "id_token"))


def test_roles_follow_the_groups_at_each_sign_on(provider, project):
    ann = Person(provider)
    ann.sign_on("admin", "viewer")
    token = ann.call("POST", f"/tenants/{project.tenant}/tokens", name="mine", role="viewer").json()["token"]
    assert role_of(ann, project) == "admin"
    ann.sign_on("viewer")
    assert role_of(ann, project) == "viewer"

    assert ann.sign_on(groups=None) == "no_access"

    assert (ann.email, ann.has_account) == (None, False)
    assert project.call("GET", "/projects", token=token).status == 401


def test_groups_give_single_projects_and_move_someone_between_tenants(provider, project, new_project, map_groups):
    slug, other, ann = project.tenant_slug, new_project(), Person(provider)
    sibling = new_project(slug, "sibling")
    map_groups(
        some=[f"{slug}/main:member", f"{slug}/sibling:analyst", f"{slug}/absent:admin", "absent:admin"],
        few=f"{slug}/main:viewer",
        whole=f"{slug}:analyst",
        moved=f"{other.tenant_slug}:viewer",
    )
    ann.sign_on("some", "few")
    granted = {grant["project_id"]: grant["role"] for grant in members(project)[ann.address]["projects"]}
    assert (role_of(ann, project), granted) == (None, {project.id: "member", sibling.id: "analyst"})
    ann.sign_on("some", "whole")
    assert role_of(ann, project) == "analyst"

    assert ann.sign_on(groups="moved") is None
    assert (ann.address in members(project), role_of(ann, other)) == (False, "viewer")


@only_sqlite
def test_a_membership_made_by_hand_is_left_alone_and_its_password_too(provider, project):
    ann = Person(provider)
    provisioning.add_member(project.tenant_slug, ann.address, "member", PASSWORD)
    for groups in (["admin"], []):
        assert ann.sign_on(*groups, email=ann.address.upper()) is None
        assert role_of(ann, project) == "member"
    assert logged_in(ann.address)


def test_a_role_given_by_command_takes_the_place_of_the_groups(provider, project):
    ann = Person(provider)
    ann.sign_on("viewer")
    provisioning.add_member(project.tenant_slug, ann.address, "admin", None)
    ann.sign_on("viewer")
    assert role_of(ann, project) == "admin"


def test_the_last_owner_is_never_removed(provider, project):
    ann = Person(provider)
    ann.sign_on("owner")
    assert ann.call("DELETE", f"/members/{members(project)[project.email]['id']}").status_code == 204
    for groups in (["viewer"], []):
        assert ann.sign_on(*groups) is None
        assert [found["role"] for found in ann.get("/projects").json()["results"]] == ["owner"]


@only_sqlite
def test_a_stranger_gets_no_account_until_invited(provider, project):
    ann = Person(provider)
    assert (ann.sign_on("unmapped"), ann.has_account) == ("no_access", False)

    secret = invite(project, ann.address, role="member")["link"].partition("#")[2]
    assert (ann.sign_on(), role_of(ann, project)) == (None, None)
    assert ann.call("POST", "/invitations/accept", secret=secret).status_code == 204
    assert (ann.sign_on(), role_of(ann, project)) == (None, "member")


@only_sqlite
def test_groups_leave_an_invitation_to_a_higher_role_until_an_admin_removes_the_member(provider, project):
    ann, bob, eve = people = [Person(provider) for _ in range(3)]
    secrets = {}
    for person, role in zip(people, ("owner", "analyst", "owner"), strict=True):
        secrets[person] = invite(project, person.address, role=role)["link"].partition("#")[2]
        person.sign_on("viewer")
    project.call("DELETE", f"/members/{members(project)[eve.address]['id']}")

    assert [one.call("POST", "/invitations/accept", secret=secrets[one]).status_code for one in people] == [
        204,
        404,
        404,
    ]
    assert (ann.sign_on("viewer"), role_of(ann, project), role_of(bob, project)) == (None, "owner", "viewer")


@only_sqlite
def test_losing_the_last_group_leaves_an_invitation_usable(provider, new_project):
    ann = Person(provider)
    ann.sign_on("viewer")
    invite(new_project(), ann.address, role="member")
    assert (ann.sign_on(), ann.email, ann.get("/projects").json()["results"]) == (None, ann.address, [])


@pytest.mark.parametrize("verified", [None, False, "true", 1])
@only_sqlite
def test_an_unverified_address_neither_links_nor_creates(provider, project, verified):
    impostor, newcomer = Person(provider, project.email), Person(provider)
    for person in (impostor, newcomer):
        assert (person.sign_on("admin", email_verified=verified), person.email) == ("unverified", None)
    assert not newcomer.has_account
    assert not SocialAccount.objects.filter(user__email=project.email).exists()


@only_sqlite
def test_an_address_that_only_lower_cases_to_anothers_is_not_theirs(provider, project):
    provisioning.add_member(project.tenant_slug, "kim@example.com", "admin", None)
    assert Person(provider, "\N{KELVIN SIGN}im@example.com").sign_on() == "unverified"


def test_once_linked_the_subject_counts_and_not_the_address(provider, project):
    ann = Person(provider)
    ann.sign_on("viewer")
    assert (ann.sign_on("viewer", email=project.email, email_verified=False), ann.email) == (None, ann.address)

    successor = Person(provider, ann.address)
    assert (successor.sign_on("admin"), successor.email, role_of(ann, project)) == ("taken", None, "viewer")
    assert audit(project)[-1]["details"] == {"method": "oidc", "reason": "taken"}


@only_sqlite
def test_the_same_subject_at_another_issuer_is_someone_else(provider):
    ann = Person(provider)
    ann.sign_on("viewer")
    SocialAccount.objects.filter(user__email=ann.address).update(provider="https://former.example")
    assert ann.sign_on("viewer", email_verified=False) == "unverified"


def test_linking_an_invited_account_throws_out_whoever_held_it(provider, project, new_project):
    theirs, ann, squatter = new_project(), Person(provider), Visitor()
    secret = invite(theirs, ann.address, role="admin")["link"].partition("#")[2]
    assert squatter.call("POST", "/invitations/accept", secret=secret, password=PASSWORD).status_code == 204
    squatter.enrol()
    token = squatter.call("POST", f"/tenants/{theirs.tenant}/tokens", name="kept", role="admin").json()["token"]
    link = squatter.call("POST", f"/tenants/{theirs.tenant}/invitations", email=new_email(), role="admin").json()[
        "link"
    ]

    assert ann.sign_on("admin") is None

    assert squatter.email is None
    assert squatter.log_in(ann.address).status_code == 400
    assert theirs.call("GET", "/projects", token=token).status == 401
    assert squatter.call("POST", "/invitations/preview", secret=link.partition("#")[2]).status_code == 404
    assert not ann.get("/account").json()["has_totp"]
    own = ann.call("POST", f"/tenants/{project.tenant}/tokens", name="own", role="viewer").json()["token"]
    ann.sign_on("admin")
    assert project.call("GET", "/projects", token=own).status == 200


@only_sqlite
def test_someone_from_the_provider_cannot_gain_a_password(provider, project, settings_override):
    ann = Person(provider)
    ann.sign_on("viewer")
    assert ann.call("PUT", "/account/password", new_password=PASSWORD).status_code == 403
    admin = logged_in(provisioning.add_member(project.tenant_slug, new_email(), "admin", PASSWORD).user.email)
    issued = admin.call("POST", f"/members/{members(project)[ann.address]['id']}/password-reset")
    assert "uses single sign-on" in issued.json()["detail"]

    settings_override(EMAIL=object())
    assert Visitor().call("POST", "/password-reset", email=ann.address).status_code == 204
    assert audit(project)[-1]["action"] == "login.succeeded"


@only_sqlite
def test_only_the_browser_that_began_can_finish_and_only_once(provider):
    ann, other = Person(provider), Person(provider)
    path, query = ann.visit_provider("viewer")
    _, others_query = other.visit_provider("viewer")

    assert outcome(other.client.get(path, query)) == "expired"
    assert (
        outcome(other.client.get(path, others_query | {"code": ann.visit_provider("viewer")[1]["code"]})) == "provider"
    )
    assert other.email is None
    assert [outcome(ann.client.get(path, query)) for _ in range(2)] == [None, "expired"]


@only_sqlite
def test_a_refusal_at_the_provider_ends_on_the_login_page(provider):
    client = Visitor().client
    assert outcome(client.get(*provider.authorize(client.get("/login/oidc").url, action="deny"))) == "denied"


def with_claims(**changes):
    def edit(tokens):
        claims = jwt.decode(tokens["id_token"], options={"verify_signature": False})
        return tokens | {"id_token": jwt.encode(claims | changes, "k" * 32)}

    return edit


@pytest.mark.parametrize(
    ("path", "edit", "logged"),
    [
        ("/oauth2/token", with_claims(aud="another client"), "InvalidAudienceError"),
        ("/oauth2/token", with_claims(iss="https://other.example"), "InvalidIssuerError"),
        ("/oauth2/token", with_claims(exp=1), "ExpiredSignatureError"),
        ("/oauth2/token", lambda tokens: {"access_token": tokens["access_token"]}, "ID token was refused"),
        ("/oauth2/token", lambda tokens: tokens | {"access_token": "unknown"}, "with status 4"),
        ("/userinfo", lambda claims: claims | {"sub": "another"}, "different people"),
        ("/userinfo", lambda _: [], "not OpenID Connect"),
    ],
)
@only_sqlite
def test_an_answer_that_does_not_hold_up_lets_nobody_in(provider, caplog, path, edit, logged):
    provider.edits[path], ann = edit, Person(provider)
    assert (ann.sign_on("viewer"), ann.has_account) == ("provider", False)
    assert logged in caplog.text


@only_sqlite
def test_a_provider_that_is_set_up_wrongly_is_explained_in_the_log(provider, caplog, settings_override):
    def begin():
        return outcome(Visitor().client.get("/login/oidc"))

    settings_override(OIDC=replace(settings.OIDC, client_secret="not the secret"))
    assert (Person(provider).sign_on("viewer"), "id and secret" in caplog.messages[-1]) == ("provider", True)
    for changes, logged in (
        ({"issuer": "https://other.example"}, "calls itself"),
        ({"token_endpoint": "ftp://127.0.0.1/token"}, "not https"),
        ({"issuer": None}, "not OpenID Connect"),
    ):
        provider.edits[DISCOVERY] = lambda found, changes=changes: found | changes
        assert (begin(), logged in caplog.messages[-1]) == ("provider", True)
    settings_override(OIDC=replace(settings.OIDC, issuer=f"http://127.0.0.1:{free_port()}"))
    assert (begin(), "could not be reached" in caplog.messages[-1]) == ("provider", True)
    settings_override(OIDC=None)
    assert begin() == "off"


@only_sqlite
def test_a_provider_that_hangs_holds_only_some_threads(provider, monkeypatch):
    monkeypatch.setattr("playhead_server.tenancy.signon.provider._calls", threading.BoundedSemaphore(1))
    meanwhile = []

    def try_another(found):
        provider.edits.clear()
        meanwhile.append(outcome(Visitor().client.get("/login/oidc")))
        return found

    provider.edits[DISCOVERY] = try_another
    assert (Person(provider).sign_on("viewer"), meanwhile) == (None, ["busy"])
