from django.conf import settings
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest
from rest_framework.exceptions import PermissionDenied

from playhead_server.tenancy.accounts import check_password
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record_for_account
from playhead_server.tenancy.models import User
from playhead_server.tenancy.signon.guarding import account_lock, confirm_password
from playhead_server.tenancy.signon.identities import is_linked
from playhead_server.tenancy.signon.logins import require_password_login


def may_use_password(user: User) -> bool:
    """One who came through the provider cannot add a password, which would outlast their leaving it."""
    return settings.PASSWORD_LOGIN and (user.has_usable_password() or not is_linked(user))


def change_password(request: HttpRequest, user: User, new_password: str, current_password: str | None) -> None:
    require_password_login()
    if not may_use_password(user):
        raise PermissionDenied("This account uses single sign-on, and has no password here.")
    check_password(new_password)
    confirm_password(request, user, current_password)
    store_password(request, user, new_password, how="changed")
    update_session_auth_hash(request, user)


def store_password(request: HttpRequest, user: User, password: str, *, how: str) -> None:
    """Sessions and reset links are tied to the old hash, so they all end."""
    hashed = make_password(password)
    with account_lock(user):
        user.password = hashed
        user.save(update_fields=["password", "is_email_trusted"])
        record_for_account(request, user, Action.PASSWORD_CHANGED, how=how)
