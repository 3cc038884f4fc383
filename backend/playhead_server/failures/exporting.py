"""A conversation's failures as one file, for an end user's export."""

from playhead_server.api.rendering import QuickJSONRenderer
from playhead_server.conversations.models import Conversation
from playhead_server.db.batches import batched
from playhead_server.failures.marking import failures
from playhead_server.failures.serializers import FailureRunSerializer, FailureSerializer
from playhead_server.failures.showing import runs_of, show_failures, show_runs
from playhead_server.tenancy.keyrings import keyring_of

_RUNS_AT_ONCE = 500


def export_failures(conversation: Conversation) -> bytes | None:
    keyring = keyring_of(conversation.project.tenant_id)
    rows = list(failures().filter(keep__conversation_id=conversation.id).order_by("created_at"))
    exported = []
    for row, shown in zip(rows, show_failures(keyring, rows), strict=True):
        runs: list[object] = []
        for batch in batched(runs_of(row).order_by("created_at", "id").iterator(), _RUNS_AT_ONCE):
            runs += FailureRunSerializer(show_runs(keyring, row, batch), many=True).data
        exported.append({**FailureSerializer(shown).data, "runs": runs})
    return QuickJSONRenderer().render(exported) if exported else None
