"""An invitation is a link that works once. Whoever made it can read it, so it proves nothing about an address."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils import timezone

from playhead_server.outbound.mail import send_email
from playhead_server.outbound.targets import NotSent
from playhead_server.tenancy.accounts import check_password, clean_email
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.credentials import digest_of, new_secret
from playhead_server.tenancy.models import Invitation, Member, User
from playhead_server.tenancy.signon.logins import begin_session
from playhead_server.tenancy.team.members import Place, set_member, team_lock

LIFETIME = timedelta(days=7)
MOST_OPEN = 500


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def invite(caller: Caller, tenant_id: UUID, inviter: Member | None, email: str, place: Place) -> tuple[Invitation, str]:
    """It replaces an earlier one for the same address. Also returns the link's path."""
    email, secret, now = clean_email(email), new_secret(), timezone.now()
    with team_lock(tenant_id):
        if Member.objects.filter(tenant_id=tenant_id, user__email=email).exists():
            raise ValidationError(f"{email} is already a member. Change their role instead.")
        earlier = Invitation.objects.filter(tenant_id=tenant_id)
        (earlier.filter(email=email) | earlier.filter(expires_at__lte=now)).delete()
        if earlier.count() >= MOST_OPEN:
            raise ValidationError(f"A tenant may have {MOST_OPEN} open invitations. Revoke some first.")
        invitation = Invitation.objects.create(
            tenant_id=tenant_id,
            inviter=inviter,
            email=email,
            digest=digest_of(secret),
            expires_at=now + LIFETIME,
            **place.to_json(),
        )
        record(caller, tenant_id, Action.INVITATION_CREATED, invitation.id, email=email, **place.to_json())
    # A fragment reaches no server's log.
    return invitation, f"/invitation#{secret}"


def email_invitation(invitation: Invitation, link: str) -> str | None:
    """Why it was not sent, if it was not."""
    name = " ".join(invitation.tenant.name.split())
    who = f"{invitation.inviter.user.email} has invited you" if invitation.inviter else "You are invited"
    body = f"{who} to {name} on Playhead.\n\nThis link works once, within {LIFETIME.days} days:\n{link}\n"
    try:
        send_email(invitation.email, f"Join {name}", body)
    except NotSent as error:
        return str(error)
    return None


def revoke_invitation(caller: Caller, invitation: Invitation) -> None:
    with team_lock(invitation.tenant_id):
        record(caller, invitation.tenant_id, Action.INVITATION_REVOKED, invitation.id, email=invitation.email)
        invitation.delete()


def find_invitation(secret: str) -> Invitation:
    if (invitation := open_invitations().filter(digest=digest_of(secret)).first()) is None:
        raise Http404
    return invitation


def accept(request: HttpRequest, invitation: Invitation, password: str | None) -> None:
    """Someone with an account must be logged in to it. A new account is logged in, if it may have a password."""
    is_new = not User.objects.filter(email=invitation.email).exists()
    if not is_new and getattr(request.user, "email", None) != invitation.email:
        raise ValidationError(f"Log in as {invitation.email} to accept this invitation.")
    user = _new_user(invitation.email, password) if is_new else User.objects.get(email=invitation.email)
    with team_lock(invitation.tenant_id):
        if not open_invitations().filter(id=invitation.id).exists():
            raise Http404
        if is_new:
            # By way of another tenant's invitation, the account may have been made since.
            if User.objects.filter(email=user.email).exists():
                raise ValidationError(f"Log in as {invitation.email} to accept this invitation.")
            user.save(force_insert=True)
        place = Place.from_json(vars(invitation)).within(invitation.tenant_id)
        # For the log, which names who did it.
        before, request.user = request.user, user
        member = set_member(request, invitation.tenant_id, user, place, invitation_id=str(invitation.id))
        Member.objects.filter(id=member.id).update(is_from_groups=False)
        request.user = before
    if is_new and settings.PASSWORD_LOGIN:
        begin_session(request, user, "invitation")


def _new_user(email: str, password: str | None) -> User:
    user = User(email=email, is_email_trusted=False)
    if settings.PASSWORD_LOGIN:
        if password is None:
            raise ValidationError("Choose a password.")
        check_password(password)
    user.set_password(password if settings.PASSWORD_LOGIN else None)
    return user
