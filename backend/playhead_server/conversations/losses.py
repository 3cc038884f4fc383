"""Why a turn that keeps its timings has no payloads."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from django.db.models import Count

from playhead_server.conversations.models import PayloadLoss, Trace

_CAUSES: dict[str, str] = {
    PayloadLoss.NOT_SELECTED: (
        "Selective recording removed them: by the end of its grace period, the conversation had no error, bad "
        "feedback, pin or legal hold, and it was not in the sampled share."
    ),
    PayloadLoss.DAMAGED: (
        "They were stored together with data that had to be erased, in a segment that was damaged and could not be "
        "rewritten."
    ),
}


def describe_loss(code: str | None) -> dict[str, str] | None:
    return None if code is None else {"code": code, "message": loss_message(code, "this turn")}


def loss_message(code: str, turns: str) -> str:
    return f"The payloads of {turns} are gone. {_CAUSES[code]} Timings, tokens and cost remain."


def count_losses(conversation_ids: Collection[UUID]) -> dict[UUID, dict[str, int]]:
    """How many turns of each lost their payloads, by cause."""
    lost = Trace.objects.filter(conversation_id__in=conversation_ids, payload_loss__isnull=False, event_count__gt=0)
    counts: dict[UUID, dict[str, int]] = defaultdict(dict)
    for key, code, turns in lost.values_list("conversation_id", "payload_loss").annotate(turns=Count("id")):
        counts[key][str(code)] = turns
    return counts
