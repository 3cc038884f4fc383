"""Links that set a new password. A link is signed, not stored, and names the password that it replaces."""

import logging
import threading
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare, salted_hmac
from rest_framework.request import Request

from playhead_server.outbound.mail import send_email
from playhead_server.outbound.targets import NotSent
from playhead_server.tenancy.accounts import check_password
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record_for_account
from playhead_server.tenancy.models import Member, User
from playhead_server.tenancy.roles import MANAGE_MEMBERS, Role
from playhead_server.tenancy.signon.identities import is_linked
from playhead_server.tenancy.signon.logins import require_password_login
from playhead_server.tenancy.signon.passwords import may_use_password, store_password
from playhead_server.tenancy.signon.throttles import count_attempt, forget_attempts
from playhead_server.tenancy.team.invitations import open_invitations

logger = logging.getLogger(__name__)
LIFETIME = timedelta(hours=1)
_SALT = "password reset"
_SPENT = "This link has expired or was already used. Ask for a new one."
_EMAIL = """Someone asked to reset the password of {email} on Playhead.

This link works once, within an hour:
{link}

If it was not you, do nothing: your password has not changed.
"""


def can_email() -> bool:
    """The link must not start with the requester's Host header, which could send its secret to a stranger."""
    return bool(settings.PASSWORD_LOGIN and settings.EMAIL and settings.PUBLIC_URL)


def email_reset(request: HttpRequest, email: str) -> None:
    """It answers alike whether or not anyone has the address."""
    require_password_login()
    if not can_email():
        raise ValidationError("This server cannot email a link. Ask an admin of your tenant to reset your password.")
    count_attempt(request, "reset_password", email.lower(), "Too many links were asked for. Try again in an hour.")
    user = User.objects.filter(email=email.lower()).first()
    if user is None or not may_use_password(user):
        return
    request.user = user  # for the log, which names who did it
    record_for_account(request, user, Action.PASSWORD_RESET_ISSUED, how="email")
    body = _EMAIL.format(email=user.email, link=f"{settings.PUBLIC_URL}{_path(user, None)}")
    # Waiting for the mail server, or passing on its refusal, would show that the account exists.
    threading.Thread(target=_send, args=(user.email, body), name="reset email", daemon=True).start()


def issue_reset(request: Request, member: Member, issuer: Member) -> str:
    """The path of a link, for an admin to hand over."""
    require_password_login()
    if can_email():
        raise ValidationError("This server emails reset links. They can ask for one on the login page.")
    if objection := _objection(member.user, issuer):
        raise ValidationError(objection)
    record_for_account(request, member.user, Action.PASSWORD_RESET_ISSUED, how="admin", email=member.user.email)
    return _path(member.user, issuer)


def complete_reset(request: HttpRequest, secret: str, password: str) -> None:
    """It logs nobody in, so the second step still has to be passed."""
    require_password_login()
    count_attempt(request, "reset_password_from_key")
    user, is_from_admin = _open(secret)
    check_password(password)
    if is_from_admin:
        # The admin may have used the link themselves.
        user.is_email_trusted = False
    request.user = user  # for the log, which names who did it
    store_password(request, user, password, how="admin_link" if is_from_admin else "emailed_link")
    forget_attempts(request, "login_failed", user.email)


def _objection(user: User, issuer: Member) -> str | None:
    """Whoever holds the link can become the user, so the account must lead nowhere that the issuer could not go."""
    if user.id == issuer.user_id:
        return "Change your own password on your account's page."
    if is_linked(user):
        return f"{user.email} uses single sign-on, so their provider looks after their login."
    roles = dict(user.memberships.values_list("tenant_id", "role"))
    invited = open_invitations().filter(email=user.email).exclude(tenant_id=issuer.tenant_id)
    if user.is_operator or roles.keys() != {issuer.tenant_id} or invited.exists():
        return f"The login of {user.email} reaches beyond this tenant, so only the server's operator can reset it."
    needed = (MANAGE_MEMBERS.least_role, Role(roles[issuer.tenant_id] or Role.ANALYST))
    if issuer.role is None or not all(map(Role(issuer.role).includes, needed)):
        return f"Your role is too low to reset the password of {user.email}."
    return None


def _path(user: User, issuer: Member | None) -> str:
    secret = signing.dumps([user.id.hex, _fingerprint(user), issuer and issuer.id.hex], salt=_SALT)
    # A fragment reaches no server's log.
    return f"/password-reset#{secret}"


def _open(secret: str) -> tuple[User, bool]:
    try:
        user_id, fingerprint, issuer_id = signing.loads(secret, salt=_SALT, max_age=LIFETIME)
    except signing.BadSignature:
        raise ValidationError(_SPENT) from None
    user = User.objects.filter(id=user_id).first()
    if user is None or not constant_time_compare(fingerprint, _fingerprint(user)) or not may_use_password(user):
        raise ValidationError(_SPENT)
    # Again, since either of the two may have gained or lost a role meanwhile.
    if issuer_id and ((issuer := Member.objects.filter(id=issuer_id).first()) is None or _objection(user, issuer)):
        raise ValidationError(_SPENT)
    return user, bool(issuer_id)


def _fingerprint(user: User) -> str:
    return salted_hmac(_SALT, user.password, algorithm="sha256").hexdigest()[:24]


def _send(address: str, body: str) -> None:
    try:
        send_email(address, "Reset your password", body)
    except NotSent as error:
        logger.warning("A link to reset a password was not sent. %s", error)
