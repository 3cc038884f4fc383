import base64
import json
import time
from types import SimpleNamespace

import pytest
from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator

from playhead_server.tenancy import provisioning
from playhead_server.tenancy.signon import totp
from tests.support.backends import only_postgres, only_sqlite
from tests.support.programs import ROOT
from tests.support.signon import Visitor, logged_in, new_email, totp_code
from tests.support.stack import PASSWORD
from tests.support.team import audit


@pytest.fixture(autouse=True)
def still_clock(monkeypatch):
    """No period ends between making a code and checking it."""
    now = time.time()
    for module in ("allauth.mfa.totp.internal.auth", "tests.support.signon"):
        monkeypatch.setattr(f"{module}.time", SimpleNamespace(time=lambda: now))


@pytest.fixture
def email(project):
    return provisioning.add_member(project.tenant_slug, new_email(), "viewer", PASSWORD).user.email


def status_with(email, code):
    return Visitor().log_in(email, code=code).status_code


@only_sqlite
def test_enrolling_needs_the_password_and_then_a_code(email):
    visitor = logged_in(email)
    assert visitor.call("POST", "/account/totp").status_code == 400
    assert visitor.call("POST", "/account/totp", current_password="a wrong guess").status_code == 400
    assert "Start it again" in visitor.call("POST", "/account/totp/confirm", code="123456").json()["detail"]

    begun = visitor.call("POST", "/account/totp", current_password=PASSWORD).json()
    assert b"<svg" in base64.b64decode(begun["qr_code"].removeprefix("data:image/svg+xml;base64,"))
    assert visitor.call("POST", "/account/totp/confirm", code=totp_code(begun["secret"], 5)).status_code == 400
    assert logged_in(email)

    assert visitor.call("POST", "/account/totp/confirm", code=totp_code(begun["secret"])).status_code == 200
    assert Visitor().log_in(email).json()["needs_code"]
    assert "already on" in visitor.call("POST", "/account/totp", current_password=PASSWORD).json()["detail"]


@only_sqlite
def test_an_enrolment_that_was_left_open_expires(email, monkeypatch):
    visitor = logged_in(email)
    secret = visitor.call("POST", "/account/totp", current_password=PASSWORD).json()["secret"]
    monkeypatch.setattr(totp, "ENROLMENT_SECONDS", -1)
    assert "expired" in visitor.call("POST", "/account/totp/confirm", code=totp_code(secret)).json()["detail"]


def test_logging_in_takes_both_and_each_code_works_once(project, email):
    secret, _ = logged_in(email).enrol()
    visitor, code = Visitor(), totp_code(secret, 1)

    assert visitor.log_in(email).json()["needs_code"]
    assert visitor.log_in(email, "a wrong guess", code=code).status_code == 400
    assert visitor.log_in(email, code=totp_code(secret)).status_code == 400, "it confirmed the enrolment"
    assert visitor.get("/projects").status_code == 401

    assert visitor.log_in(email, code=f"{code[:3]} {code[3:]}").json()["email"] == email
    assert status_with(email, code) == 400
    assert [entry["details"] for entry in audit(project)[-2:]] == [
        {"method": "password+totp"},
        {"method": "password+totp", "reason": "wrong_code"},
    ]


@only_sqlite
def test_guesses_at_a_code_are_throttled_whatever_their_address(email):
    secret, _ = logged_in(email).enrol()
    assert [status_with(email, "guess ü") for _ in range(5)] == [400] * 5
    assert status_with(email, totp_code(secret, 1)) == 429


def test_a_recovery_code_works_once_and_until_it_is_replaced(project, email):
    visitor = logged_in(email)
    _, codes = visitor.enrol()
    assert [status_with(email, codes[0]) for _ in range(2)] == [200, 400]
    assert visitor.get("/account").json()["recovery_codes_left"] == 9
    assert visitor.call("POST", "/account/recovery-codes").status_code == 400

    fresh = visitor.call("POST", "/account/recovery-codes", current_password=PASSWORD).json()["recovery_codes"]

    assert audit(project)[-1]["action"] == "account.recovery_codes_replaced"
    assert [status_with(email, code) for code in (codes[1], fresh[1])] == [400, 200]


@only_sqlite
def test_turning_it_off_needs_the_password(project, email):
    visitor = logged_in(email)
    visitor.enrol()
    assert visitor.call("POST", "/account/totp/disable", current_password="a wrong guess").status_code == 400
    assert visitor.get("/account").json()["has_totp"]

    assert visitor.call("POST", "/account/totp/disable", current_password=PASSWORD).status_code == 204

    assert [entry["action"] for entry in audit(project)[-2:]] == ["account.totp_enabled", "account.totp_disabled"]
    assert logged_in(email).get("/account").json()["recovery_codes_left"] == 0


@only_sqlite
def test_the_database_holds_no_secret_in_the_clear(email):
    visitor = logged_in(email)
    secret = visitor.call("POST", "/account/totp", current_password=PASSWORD).json()["secret"]
    pending = visitor.client.session["totp_enrolment"].partition(":")[0]
    assert secret.encode() not in pending.encode() + base64.urlsafe_b64decode(f"{pending}==")
    visitor.call("POST", "/account/totp/confirm", code=totp_code(secret))

    stored = dict(Authenticator.objects.filter(user__email=email).values_list("type", "data"))
    for text in (stored["totp"]["secret"], stored["recovery_codes"]["seed"]):
        assert get_adapter().decrypt(text).encode() not in text.encode() + base64.b64decode(text)


@only_sqlite
def test_answers_that_no_token_can_fuzz_have_the_fields_of_the_schema(email):
    schemas = json.loads((ROOT / "frontend/src/api/openapi.json").read_text())["components"]["schemas"]
    visitor = Visitor()
    answers = {"LoginOutcome": visitor.log_in(email).json(), "Account": visitor.get("/account").json()}
    answers["TotpEnrolment"] = begun = visitor.call("POST", "/account/totp", current_password=PASSWORD).json()
    answers["RecoveryCodes"] = visitor.call("POST", "/account/totp/confirm", code=totp_code(begun["secret"])).json()
    for name, answer in answers.items():
        assert answer.keys() == schemas[name]["properties"].keys(), name


@only_postgres
@pytest.mark.parametrize("odd", ["\0\ud800", "ü:ü:ü", "x" * 2000], ids=range(3))
def test_odd_input_is_refused(email, odd):
    visitor = logged_in(email)
    visitor.call("POST", "/account/totp", current_password=PASSWORD)
    answers = [visitor.call("POST", "/account/totp/confirm", code=odd)]
    visitor.enrol()
    answers += [
        visitor.log_in(odd),
        visitor.log_in(email, code=odd),
        visitor.call("PUT", "/account/password", current_password=PASSWORD, new_password=odd),
        visitor.call("POST", "/account/totp/disable", current_password=odd),
        visitor.call("POST", "/password-reset/complete", secret=odd, new_password=PASSWORD),
    ]
    assert [answer.status_code for answer in answers] == [400] * 6
