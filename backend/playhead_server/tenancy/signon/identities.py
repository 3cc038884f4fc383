"""Which account is whose at the provider. An address only makes the first introduction."""

import hashlib
from dataclasses import dataclass

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db.models import QuerySet

from playhead_server.tenancy.models import User


@dataclass(frozen=True)
class Identity:
    subject: str
    verified_email: str | None
    groups: frozenset[str]


def is_linked(user: User) -> bool:
    return settings.OIDC is not None and _links().filter(user=user).exists()


def linked_user(identity: Identity) -> User | None:
    return User.objects.filter(id__in=_links().filter(uid=_uid(identity)).values("user_id")).first()


def link(user: User, identity: Identity) -> None:
    """No token and no claim is kept."""
    SocialAccount.objects.get_or_create(provider=_issuer(), uid=_uid(identity), defaults={"user": user})


def _links() -> QuerySet[SocialAccount]:
    links: QuerySet[SocialAccount] = SocialAccount.objects.filter(provider=_issuer())
    return links


def _issuer() -> str:
    assert settings.OIDC is not None
    return settings.OIDC.issuer


def _uid(identity: Identity) -> str:
    # A subject may be longer than allauth's column.
    return hashlib.sha256(identity.subject.encode(errors="surrogatepass")).hexdigest()
