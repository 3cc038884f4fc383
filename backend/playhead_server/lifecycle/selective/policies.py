from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db.models import Max
from django.utils import timezone

from playhead_server.conversations.models import Conversation, Trace
from playhead_server.db import bulk
from playhead_server.db.locks import project_lock
from playhead_server.lifecycle.selective.models import RecordingPolicy
from playhead_server.lifecycle.selective.reasons import Reason, reasons_to_keep
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project

PREVIEWED_CONVERSATIONS = 1000


def policy_of(project: Project) -> RecordingPolicy:
    return RecordingPolicy.objects.filter(project=project).first() or RecordingPolicy(project=project)


def set_policy(caller: Caller, project: Project, changes: Mapping[str, Any]) -> RecordingPolicy:
    with project_lock(project.id):
        policy = policy_of(project)
        if changes["is_selective"] != policy.is_selective:
            policy.applies_since = timezone.now() if changes["is_selective"] else None
            policy.noted_until = last_trace_number()
        policy.sampled_share = changes.get("sampled_share", policy.sampled_share)
        policy.grace_seconds = changes.get("grace_seconds", policy.grace_seconds)
        policy.save()
        record(caller, project, Action.RECORDING_CHANGED, project.id, **changes)
    return policy


def last_trace_number() -> int:
    """Of any project. While a project's lock is held, every trace that it is yet to get will have a higher one."""
    number: int = Trace.objects.aggregate(last=Max("id", default=0))["last"]
    return number


def preview(project: Project, sampled_share: float) -> dict[str, int]:
    """What would become of the latest conversations."""
    latest = Conversation.objects.filter(project=project, event_count__gt=0, is_branch=False).order_by("-end_ns", "-id")
    conversations = bulk.load(latest[:PREVIEWED_CONVERSATIONS])
    counts = Counter(reasons_to_keep(keyring_of(project.tenant_id), conversations, sampled_share).values())
    return {"conversations": len(conversations), "kept": counts.total()} | {why.value: counts[why] for why in Reason}
