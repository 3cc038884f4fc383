"""Ingest keys, API tokens and login links. Each is 256 random bits, so a plain hash is enough to store it."""

import hashlib
import re
import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TypeVar
from uuid import UUID

from django.db import OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.models import ApiToken, IngestKey, LoginLink, Member, Project, User
from playhead_server.tenancy.roles import Role

INGEST_KEY_PREFIX = "phk_"
API_TOKEN_PREFIX = "pht_"
LAUNCH_CODE_PREFIX = "phl_"
RUN_TOKEN_PREFIX = "phr_"
_HINT_LENGTH = 16
_RECOGNISABLE = re.compile(r"ph[kt]_[0-9a-f]{12,64}")
LOGIN_LINK_LIFETIME = timedelta(hours=1)
_NOTE_USE_EVERY = timedelta(minutes=1)
C = TypeVar("C", IngestKey, ApiToken)


def new_secret(prefix: str = "") -> str:
    return prefix + secrets.token_hex(32)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def bearer_secret(authorization: str) -> str | None:
    scheme, _, secret = authorization.strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


@transaction.atomic
def create_ingest_key(
    caller: Caller, project: Project, name: str, *, expires_at: datetime | None = None, secret: str | None = None
) -> tuple[IngestKey, str]:
    secret = secret or new_secret(INGEST_KEY_PREFIX)
    key = IngestKey.objects.create(project=project, name=name, expires_at=expires_at, **_known_by(secret))
    record(caller, project, Action.INGEST_KEY_CREATED, key.id, name=name)
    return key, secret


@transaction.atomic
def create_api_token(
    caller: Caller,
    member: Member,
    name: str,
    role: Role,
    *,
    expires_at: datetime | None = None,
    project: Project | None = None,
) -> tuple[ApiToken, str]:
    secret = new_secret(API_TOKEN_PREFIX)
    token = ApiToken.objects.create(
        member=member, name=name, role=role, project=project, expires_at=expires_at, **_known_by(secret)
    )
    record(caller, project or member.tenant_id, Action.TOKEN_CREATED, token.id, name=name, role=role)
    return token, secret


@transaction.atomic
def revoke(caller: Caller, credential: IngestKey | ApiToken) -> None:
    credential.revoked_at = timezone.now()
    credential.save(update_fields=["revoked_at"])
    if isinstance(credential, IngestKey):
        record(caller, credential.project, Action.INGEST_KEY_REVOKED, credential.id, name=credential.name)
    else:
        within = credential.project or credential.member.tenant_id
        record(caller, within, Action.TOKEN_REVOKED, credential.id, name=credential.name)


def project_of_ingest_key(secret: str) -> Project | None:
    key = _use(IngestKey.objects.select_related("project"), secret)
    return key.project if key else None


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
    return _use(ApiToken.objects.select_related("member__user"), secret)


def is_in_force(credential: IngestKey | ApiToken) -> bool:
    return credential.revoked_at is None and not (credential.expires_at and credential.expires_at <= timezone.now())


def _known_by(secret: str) -> dict[str, str]:
    return {"digest": digest_of(secret), "hint": secret[:_HINT_LENGTH]}


def _use(credentials: QuerySet[C], secret: str) -> C | None:
    """Nothing is cached, so that revoking one holds in every process from the next request."""
    found, now = credentials.filter(digest=digest_of(secret)).first(), timezone.now()
    if found is None or not is_in_force(found):
        return None
    if found.last_used_at is None or found.last_used_at <= now - _NOTE_USE_EVERY:
        # A database that takes no writes can still be read.
        with suppress(OperationalError):
            credentials.filter(id=found.id).update(last_used_at=now)
    return found


def create_login_link(user: User) -> str:
    """The path of a link that logs `user` in, once."""
    LoginLink.objects.filter(created_at__lt=timezone.now() - LOGIN_LINK_LIFETIME).delete()
    secret = new_secret()
    LoginLink.objects.create(user=user, digest=digest_of(secret))
    return f"/login/link/{secret}"


def spend_login_link(secret: str) -> User | None:
    fresh = LoginLink.objects.filter(digest=digest_of(secret), created_at__gte=timezone.now() - LOGIN_LINK_LIFETIME)
    link = fresh.select_related("user").first()
    # Of two requests at once, only one deletes the row.
    return link.user if link is not None and fresh.delete()[0] else None
