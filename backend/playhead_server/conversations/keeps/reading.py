from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from playhead_server.conversations.keeps.models import Keep


def keeps_by_conversation(conversation_ids: Collection[UUID]) -> dict[UUID, set[str]]:
    """The kinds that each has."""
    kinds = defaultdict(set)
    for key, kind in Keep.objects.filter(conversation_id__in=conversation_ids).values_list("conversation_id", "kind"):
        kinds[key].add(kind)
    return kinds
