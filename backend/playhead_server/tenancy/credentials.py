"""Ingest keys, API tokens and login links. Each is 256 random bits, so a plain hash is enough to store it."""

import hashlib
import re
import secrets
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from playhead_server.tenancy.models import ApiToken, IngestKey, LoginLink, Member, NamedCredential, Project, User
from playhead_server.tenancy.roles import Role

INGEST_KEY_PREFIX = "phk_"
API_TOKEN_PREFIX = "pht_"
_HINT_LENGTH = 16
_RECOGNISABLE = re.compile(r"ph[kt]_[0-9a-f]{12,64}")
LOGIN_LINK_LIFETIME = timedelta(hours=1)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def bearer_secret(authorization: str) -> str | None:
    scheme, _, secret = authorization.strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def create_ingest_key(project: Project, name: str, secret: str | None = None) -> tuple[IngestKey, str]:
    secret = secret or INGEST_KEY_PREFIX + secrets.token_hex(32)
    return IngestKey.objects.create(
        project=project, name=name, digest=digest_of(secret), hint=secret[:_HINT_LENGTH]
    ), secret


def create_api_token(member: Member, name: str, role: Role) -> tuple[ApiToken, str]:
    secret = API_TOKEN_PREFIX + secrets.token_hex(32)
    token = ApiToken.objects.create(
        member=member, name=name, role=role, digest=digest_of(secret), hint=secret[:_HINT_LENGTH]
    )
    return token, secret


def revoke(credential: NamedCredential) -> None:
    credential.revoked_at = timezone.now()
    credential.save(update_fields=["revoked_at"])


def project_of_ingest_key(secret: str) -> Project | None:
    return Project.objects.filter(ingest_keys__digest=digest_of(secret), ingest_keys__revoked_at=None).first()


def projects_meant_by(refused: str) -> list[UUID]:
    """Whom to tell about a credential that did not work: one that is revoked, cut short, misplaced, or a token."""
    if (found := _RECOGNISABLE.search(refused)) is None:
        return []
    if found[0].startswith(API_TOKEN_PREFIX):
        meant = Project.objects.filter(tenant__members__tokens__digest=digest_of(found[0]))
    else:
        meant = Project.objects.filter(ingest_keys__hint=found[0][:_HINT_LENGTH])
    return list(meant.values_list("id", flat=True).distinct())


def find_api_token(secret: str) -> ApiToken | None:
    return ApiToken.objects.filter(digest=digest_of(secret), revoked_at=None).select_related("member__user").first()


def create_login_link(user: User) -> str:
    """The path of a link that logs `user` in, once."""
    LoginLink.objects.filter(created_at__lt=timezone.now() - LOGIN_LINK_LIFETIME).delete()
    secret = secrets.token_hex(32)
    LoginLink.objects.create(user=user, digest=digest_of(secret))
    return f"/login/link/{secret}"


def spend_login_link(secret: str) -> User | None:
    fresh = LoginLink.objects.filter(digest=digest_of(secret), created_at__gte=timezone.now() - LOGIN_LINK_LIFETIME)
    link = fresh.select_related("user").first()
    # Of two requests at once, only one deletes the row.
    return link.user if link is not None and fresh.delete()[0] else None
