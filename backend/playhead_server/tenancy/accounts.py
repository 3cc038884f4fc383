"""People's logins, which belong to the install and not to any tenant."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from playhead_server.tenancy.models import User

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


def ensure_user(email: str, password: str | None = None) -> User:
    """Without a password, a new user can log in only by link, and an existing one keeps theirs."""
    email = clean_email(email)
    if password is not None:
        check_password(password)
    user, _ = User.objects.get_or_create(email=email, defaults={"password": make_password(None)})
    # Setting the same password again would log its owner out everywhere.
    if password is not None and not (user.has_usable_password() and user.check_password(password)):
        user.set_password(password)
        user.save(update_fields=["password"])
    return user
