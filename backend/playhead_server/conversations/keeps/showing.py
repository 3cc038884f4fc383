"""Legal holds, in the shape that their serializer takes."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.apps import apps

from playhead_server.conversations.keeps.actions import reason_of
from playhead_server.conversations.keeps.models import Keep
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Member


def show_holds(tenant_id: UUID, holds: Sequence[Keep]) -> list[dict[str, Any]]:
    keyring = keyring_of(tenant_id)
    authors = Member.objects.filter(id__in={hold.author_id for hold in holds})
    emails: dict[UUID | None, str] = dict(authors.values_list("id", "user__email"))
    # By name, since removal is built on this package.
    tombstones = apps.get_model("removal.Tombstone")._default_manager
    awaited = set(tombstones.filter(key__in={hold.conversation_id for hold in holds}).values_list("key", flat=True))
    return [
        {
            "id": hold.id,
            "conversation_id": hold.conversation_id,
            "reason": reason_of(keyring, hold),
            "author": emails.get(hold.author_id),
            "created_at": hold.created_at,
            "is_erasure_waiting": hold.conversation_id in awaited,
        }
        for hold in holds
    ]
