"""People's logins, which belong to the install and not to any tenant."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record_for_account
from playhead_server.tenancy.models import Tenant, User

MAX_EMAIL_LENGTH = 254
MAX_PASSWORD_LENGTH = 1024


def clean_email(email: str) -> str:
    email = email.strip().lower()
    validate_email(email)
    if len(email) > MAX_EMAIL_LENGTH:
        raise ValidationError(f"An email address has at most {MAX_EMAIL_LENGTH} characters.")
    return email


def check_password(password: str) -> None:
    if len(password) > MAX_PASSWORD_LENGTH:
        raise ValidationError(f"A password has at most {MAX_PASSWORD_LENGTH} characters.")
    validate_password(password)


def ensure_user(email: str, password: str | None = None, *, for_tenant: Tenant | None = None) -> User:
    """For a command. Without a password, a new user can log in only by link, and an existing one keeps theirs."""
    email = clean_email(email)
    if password is not None:
        check_password(password)
    user, _ = User.objects.get_or_create(email=email, defaults={"password": make_password(None)})
    # Any tenant's admin can invite any address, follow the link themselves, and wait for it to be given more.
    may_be_anyone = password is None and not user.is_email_trusted and user.has_usable_password()
    if may_be_anyone and not (for_tenant and for_tenant.members.filter(user=user).exists()):
        raise ValidationError(
            f"The password of {email} was chosen through an invitation or an admin's link, which does not prove "
            "whose the account is. Give it a new --password."
        )
    # Setting the same password again would log its owner out everywhere.
    if password is not None and not (user.has_usable_password() and user.check_password(password)):
        user.set_password(password)
        user.save(update_fields=["password"])
        record_for_account(None, user, Action.PASSWORD_CHANGED, how="command", email=email)
    return user
