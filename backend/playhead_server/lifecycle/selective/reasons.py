"""Why a conversation keeps its payloads."""

from collections.abc import Sequence
from enum import StrEnum
from uuid import UUID

from playhead_server.conversations.annotations.reading import feedback_by_conversation
from playhead_server.conversations.keeps.reading import keeps_by_conversation
from playhead_server.conversations.models import Conversation
from playhead_server.crypto.keyring import Keyring
from playhead_server.lifecycle.selective.sampling import is_sampled


class Reason(StrEnum):
    ERROR = "with_error"
    BAD_FEEDBACK = "with_bad_feedback"
    KEEP = "pinned_or_held"
    SAMPLED = "sampled"


def reasons_to_keep(keyring: Keyring, conversations: Sequence[Conversation], share: float) -> dict[UUID, Reason]:
    """The first that applies to each. Those with none are left out."""
    feedback = feedback_by_conversation(keyring, conversations)
    keeps = keeps_by_conversation([conversation.id for conversation in conversations])
    reasons = {}
    for conversation in conversations:
        if conversation.error_count:
            reasons[conversation.id] = Reason.ERROR
        elif feedback[conversation.id].bad:
            reasons[conversation.id] = Reason.BAD_FEEDBACK
        elif conversation.id in keeps:
            reasons[conversation.id] = Reason.KEEP
        elif is_sampled(conversation.id, share):
            reasons[conversation.id] = Reason.SAMPLED
    return reasons
