"""The second step of a password login: a code from an authenticator app, or a recovery code."""

from base64 import b64encode
from typing import Literal

from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest

from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record_for_account
from playhead_server.tenancy.models import User
from playhead_server.tenancy.signon.guarding import account_lock
from playhead_server.tenancy.signon.throttles import count_attempt, forget_attempts

_ENROLMENT = "totp_enrolment"
ENROLMENT_SECONDS = 900
_TOO_MANY = "Too many wrong codes. Try again in five minutes, or tomorrow if there have been twenty."


def is_enabled(user: User) -> bool:
    return _authenticator(user, Authenticator.Type.TOTP) is not None


def recovery_codes_left(user: User) -> int:
    codes = _authenticator(user, Authenticator.Type.RECOVERY_CODES)
    return len(RecoveryCodes(codes).get_unused_codes()) if codes else 0


def begin_enrolment(request: HttpRequest, user: User) -> dict[str, str]:
    """Nothing changes until a code shows that the app has the secret."""
    _require_off(user)
    adapter, secret = get_adapter(), generate_totp_secret()
    # Sessions are stored in the clear. The signature dates it, since the password was asked for only now.
    request.session[_ENROLMENT] = signing.dumps(adapter.encrypt(secret), salt=_ENROLMENT)
    picture = adapter.build_totp_svg(adapter.build_totp_url(user, secret))
    return {"secret": secret, "qr_code": f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"}


def confirm_enrolment(request: HttpRequest, user: User, code: str) -> list[str]:
    """Returns the recovery codes."""
    try:
        encrypted = signing.loads(request.session.get(_ENROLMENT, ""), salt=_ENROLMENT, max_age=ENROLMENT_SECONDS)
    except signing.BadSignature:
        raise ValidationError("This set-up has expired. Start it again.") from None
    count_attempt(request, "totp_enrolment", str(user.id))
    with account_lock(user):
        _require_off(user)
        if not TOTP.activate(user, get_adapter().decrypt(encrypted)).validate_code(code):
            raise ValidationError("That code is wrong. Try the next one, and check the device's clock.")
        record_for_account(request, user, Action.TOTP_ENABLED)
        codes = _new_recovery_codes(user)
    del request.session[_ENROLMENT]
    return codes


def replace_recovery_codes(request: HttpRequest, user: User) -> list[str]:
    with account_lock(user):
        if not is_enabled(user):
            raise ValidationError("Two-step login is off, so there are no recovery codes.")
        record_for_account(request, user, Action.RECOVERY_CODES_REPLACED)
        return _new_recovery_codes(user)


@transaction.atomic
def disable(caller: Caller, user: User) -> bool:
    """Whether it was on."""
    deleted, _ = Authenticator.objects.filter(user=user).delete()
    if deleted:
        record_for_account(caller, user, Action.TOTP_DISABLED)
    return bool(deleted)


def spend_code(request: HttpRequest, user: User, code: str) -> Literal["totp", "recovery_code"] | None:
    """Which kind it was, if it was right. Either works once."""
    if (app := _authenticator(user, Authenticator.Type.TOTP)) is None:
        return None
    # Counted for the account, whatever the address, and afresh after a new enrolment.
    key = f"{user.id}:{app.created_at.isoformat()}"
    count_attempt(request, "totp", key, _TOO_MANY)
    is_from_app = TOTP(app).validate_code(code)
    spare = _authenticator(user, Authenticator.Type.RECOVERY_CODES)
    if not (is_from_app or (spare and RecoveryCodes(spare).validate_code(code))):
        return None
    forget_attempts(request, "totp", key)
    return "totp" if is_from_app else "recovery_code"


def _authenticator(user: User, kind: str) -> Authenticator | None:
    found: Authenticator | None = Authenticator.objects.filter(user=user, type=kind).first()
    return found


def _require_off(user: User) -> None:
    if is_enabled(user):
        raise ValidationError("Two-step login is already on. Turn it off first to move it to another app.")


def _new_recovery_codes(user: User) -> list[str]:
    Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES).delete()
    return [f"{code[:4]}-{code[4:8]}-{code[8:]}" for code in RecoveryCodes.activate(user).get_unused_codes()]
