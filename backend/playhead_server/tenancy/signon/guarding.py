"""What stands before any change to how an account is entered."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest

from playhead_server.tenancy.models import User
from playhead_server.tenancy.signon.throttles import count_attempt, forget_attempts


def confirm_password(request: HttpRequest, user: User, password: str | None) -> None:
    """Where there is one. A browser that was left open is not enough to take the account over."""
    if not user.has_usable_password():
        return
    if not password:
        raise ValidationError("Give your current password.")
    count_attempt(request, "current_password", str(user.id))
    stored = user.password
    if not user.check_password(password):
        raise ValidationError("The current password is wrong.")
    forget_attempts(request, "current_password", str(user.id))
    if user.password != stored:
        # Checking it has stored a stronger hash, and sessions are tied to the hash.
        update_session_auth_hash(request, user)


@contextmanager
def account_lock(user: User) -> Iterator[None]:
    """A transaction, unless the password has changed since `user` was read: the caller may have been thrown out."""
    with transaction.atomic():
        if User.objects.select_for_update(no_key=True).filter(id=user.id, password=user.password).first() is None:
            raise ValidationError("The account has just been changed from elsewhere. Log in again.")
        yield
