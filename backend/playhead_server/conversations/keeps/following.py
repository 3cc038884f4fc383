from collections.abc import Mapping
from uuid import UUID

from playhead_server.conversations.keeps.models import Keep, KeepKind
from playhead_server.db import bulk
from playhead_server.db.among import among


def follow_keeps(heirs: Mapping[UUID, UUID]) -> None:
    """A conversation whose last trace has moved hands its keeps on. Call it under the project's lock."""
    keeps = bulk.load(Keep.objects.filter(among("conversation_id", heirs)))
    if not keeps:
        return
    for keep in keeps:
        keep.conversation_id = heirs[keep.conversation_id]
    bulk.upsert(keeps, unique=["id"], update=["conversation_id"])
    pins = Keep.objects.filter(conversation_id__in=set(heirs.values()), kind=KeepKind.PIN)
    earliest = dict(pins.order_by("-created_at").values_list("conversation_id", "id"))
    pins.exclude(id__in=earliest.values()).delete()
