"""Begin and end browsers' sessions. Every way in passes through `begin_session`, and so reaches the audit log."""

from datetime import timedelta
from typing import Literal

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib import auth
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from rest_framework.exceptions import PermissionDenied

from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record_for_account
from playhead_server.tenancy.models import User
from playhead_server.tenancy.signon import totp
from playhead_server.tenancy.signon.options import PASSWORD_BACKEND, PASSWORDLESS_BACKEND
from playhead_server.tenancy.signon.throttles import TooManyAttempts, count_attempt

Method = Literal["password", "password+totp", "password+recovery_code", "invitation", "link", "oidc"]
# Groups are read only at sign-on, so this is how long a change at the provider can go unnoticed.
PROVIDER_SESSION = timedelta(hours=12)


def require_password_login() -> None:
    if not settings.PASSWORD_LOGIN:
        raise PermissionDenied("Passwords are turned off here. Use single sign-on.")


def begin_session(request: HttpRequest, user: User, method: Method) -> None:
    auth.login(request, user, PASSWORDLESS_BACKEND if method in ("link", "oidc") else PASSWORD_BACKEND)
    request.session.set_expiry(PROVIDER_SESSION if method == "oidc" else None)
    record_for_account(request, user, Action.LOGGED_IN, method=method)


def end_session(request: HttpRequest) -> None:
    user = request.user
    auth.logout(request)
    if isinstance(user, User):
        record_for_account(request, user, Action.LOGGED_OUT)


def was_removed(request: HttpRequest) -> bool:
    """A session outlives its account, and still names it."""
    user_id = None if request.user.is_authenticated else request.session.get(auth.SESSION_KEY)
    return user_id is not None and not User.objects.filter(id=user_id).exists()


def record_failure(request: HttpRequest, user: User | None, method: Method, reason: str) -> None:
    if user is not None:
        # Whoever else is logged in to this browser may belong to another tenant, and is not to be named in this one.
        before, request.user = request.user, user
        record_for_account(request, user, Action.LOGIN_FAILED, method=method, reason=reason)
        request.user = before


def log_in_with_password(request: HttpRequest, email: str, password: str, code: str | None = None) -> bool:
    """False if the password is right and a code is needed too. Nothing is kept: both are then sent together."""
    require_password_login()
    count_attempt(request, "login")
    try:
        user = get_adapter().authenticate(request, email=email, password=password)
    except ValidationError:
        raise TooManyAttempts from None
    if not isinstance(user, User):
        record_failure(request, User.objects.filter(email=email.lower()).first(), "password", "wrong_password")
        raise ValidationError("The email address or the password is wrong.")
    if not totp.is_enabled(user):
        begin_session(request, user, "password")
    elif code is None:
        return False
    elif kind := totp.spend_code(request, user, code):
        begin_session(request, user, "password+totp" if kind == "totp" else "password+recovery_code")
    else:
        record_failure(request, user, "password+totp", "wrong_code")
        raise ValidationError("That code is wrong, or was already used.")
    return True
