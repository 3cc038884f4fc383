"""Let in, or turn away, someone whom the provider has vouched for."""

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import HttpRequest

from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import record_for_account
from playhead_server.tenancy.credentials import revoke
from playhead_server.tenancy.models import ApiToken, Invitation, LoginLink, User
from playhead_server.tenancy.signon import totp
from playhead_server.tenancy.signon.groups import apply_places, places_for
from playhead_server.tenancy.signon.identities import Identity, is_linked, link, linked_user
from playhead_server.tenancy.signon.options import Oidc
from playhead_server.tenancy.signon.refusals import Refused
from playhead_server.tenancy.team.invitations import open_invitations, revoke_invitation


def admit(request: HttpRequest, identity: Identity, oidc: Oidc) -> User:
    """Raises Refused."""
    places = places_for(identity.groups, oidc.group_roles)
    user = _account(request, identity, has_place=bool(places))
    apply_places(request, user, places)
    if not User.objects.filter(id=user.id).exists():
        # It went with its last group. They are now like any stranger, who may hold an invitation.
        return _account(request, identity, has_place=False)
    if not (user.is_operator or user.memberships.exists() or _is_invited(user.email)):
        raise Refused("no_access")
    return user


@transaction.atomic
def _account(request: HttpRequest, identity: Identity, *, has_place: bool) -> User:
    found = linked_user(identity) or _by_address(identity, has_place=has_place)
    user = User.objects.select_for_update(no_key=True).get(id=found.id)
    if linked_user(identity) != user:
        if is_linked(user):
            # The address has passed to someone new, who does not inherit the account.
            raise Refused("taken", user)
        link(user, identity)
    request.user = user  # for the log, which names who did it
    if not user.is_email_trusted:
        _throw_out_squatter(request, user)
    return user


def _by_address(identity: Identity, *, has_place: bool) -> User:
    if (email := identity.verified_email) is None:
        raise Refused("unverified")
    if not (has_place or _is_invited(email) or User.objects.filter(email=email).exists()):
        raise Refused("no_access")
    return User.objects.get_or_create(email=email, defaults={"password": make_password(None)})[0]


def _is_invited(email: str) -> bool:
    return open_invitations().filter(email=email).exists()


def _throw_out_squatter(request: HttpRequest, user: User) -> None:
    """Someone else may have made or taken this account with a link. Nothing that they could hold may go on working."""
    if user.has_usable_password():
        record_for_account(request, user, Action.PASSWORD_CHANGED, how="removed_at_sign_on")
    # A new value even where there was no password: sessions and reset links are tied to it.
    user.set_unusable_password()
    user.is_email_trusted = True
    user.save(update_fields=["password", "is_email_trusted"])
    totp.disable(request, user)
    LoginLink.objects.filter(user=user).delete()
    for token in ApiToken.objects.filter(member__user=user, revoked_at=None):
        revoke(request, token)
    for invitation in Invitation.objects.filter(inviter__user=user):
        revoke_invitation(request, invitation)
