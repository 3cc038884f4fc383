"""The job. Ingest knows nothing of it: it notes new traces by their numbers, and decides each once."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, Min, OuterRef, Q, QuerySet, Subquery

from playhead_server.conversations.models import Conversation, PayloadLoss, Trace
from playhead_server.db import bulk
from playhead_server.db.locks import project_lock
from playhead_server.experiments.models import Experiment
from playhead_server.ingest.models import Batch, Quarantined
from playhead_server.lifecycle.round_robin import round_robin
from playhead_server.lifecycle.selective.models import RecordingPolicy, Undecided
from playhead_server.lifecycle.selective.policies import last_trace_number
from playhead_server.lifecycle.selective.reasons import reasons_to_keep
from playhead_server.removal.turns import drop_payloads, next_batch
from playhead_server.storage.models import Chunk, SegmentPart
from playhead_server.tenancy.keyrings import keyring_of

_NOTED_AT_ONCE, _DECIDED_AT_ONCE = 2000, 200


def select_due(now: datetime) -> Iterator[None]:
    return round_robin(_select_in(project_id, now) for project_id in _in_force().values_list("project_id", flat=True))


def _in_force() -> QuerySet[RecordingPolicy]:
    return RecordingPolicy.objects.filter(applies_since__isnull=False, project__is_deleted=False)


def _select_in(project_id: UUID, now: datetime) -> Iterator[None]:
    steps: list[Callable[[RecordingPolicy], bool]] = [_note_new, _note_late, lambda policy: _decide(policy, now)]
    for step in steps:
        has_more = True
        while has_more:
            with project_lock(project_id):
                if (policy := _in_force().select_related("project").filter(project_id=project_id).first()) is None:
                    return
                has_more = step(policy)
            yield


def _note_new(policy: RecordingPolicy) -> bool:
    last = last_trace_number()
    # A range of numbers rather than a count of traces, so that other projects' traces cannot make it slow.
    until = min(last, policy.noted_until + _NOTED_AT_ONCE)
    if until > policy.noted_until:
        new = Trace.objects.filter(id__gt=policy.noted_until, id__lte=until)
        rows = new.values_list("id", "last_received_at", "project_id")
        _note(policy, [(number, at) for number, at, project_id in rows if project_id == policy.project_id])
        RecordingPolicy.objects.filter(project_id=policy.project_id).update(noted_until=until)
    return until < last


def _note_late(policy: RecordingPolicy) -> bool:
    """Turns that lost their payloads and have received more since."""
    hot = Conversation.objects.filter(hot_since__isnull=False).values("id")
    is_noted = Exists(Undecided.objects.filter(trace_id=OuterRef("id")))
    late = Trace.objects.filter(
        ~is_noted, conversation_id__in=hot, hot_since__isnull=False, payload_loss=PayloadLoss.NOT_SELECTED
    )
    rows = late.values_list("id", "last_received_at", "project_id")
    _note(policy, [(number, at) for number, at, project_id in rows if project_id == policy.project_id])
    return False


def _note(policy: RecordingPolicy, traces: list[tuple[int, datetime]]) -> None:
    rows = [bulk.make(Undecided, trace_id=key, project_id=policy.project_id, quiet_since=at) for key, at in traces]
    bulk.upsert(rows, unique=["trace_id"], update=[])


def _decide(policy: RecordingPolicy, now: datetime) -> bool:
    # What waits in the inbox may hold the error, so time has passed only up to its oldest batch.
    oldest = Batch.objects.filter(project_id=policy.project_id).aggregate(at=Min("received_at", default=now))["at"]
    cutoff = min(now, oldest) - timedelta(seconds=policy.grace_seconds)
    due = Undecided.objects.filter(project_id=policy.project_id, quiet_since__lt=cutoff).order_by("quiet_since")
    keys = set(due.values_list("trace__conversation_id", flat=True)[:_DECIDED_AT_ONCE])
    if not keys:
        return False
    conversations = bulk.load(Conversation.objects.filter(id__in=keys))
    active = {one.id for one in conversations if one.last_received_at >= cutoff}
    # Only log records have arrived, so nothing says yet whose they are.
    unborn = {one.id for one in conversations if not one.event_count} - active
    last_heard = Trace.objects.filter(id=OuterRef("trace_id")).values("conversation__last_received_at")
    _undecided(active).filter(quiet_since__lt=cutoff).update(quiet_since=Subquery(last_heard))
    _undecided(unborn).update(quiet_since=now)

    settled = keys - active - unborn
    kept = reasons_to_keep(keyring_of(policy.project.tenant_id), conversations, policy.sampled_share)
    stored = _with_payloads(settled - kept.keys() - _exempt(policy, settled))
    if batch := next_batch(stored.order_by("conversation_id", "id")):
        drop_payloads(policy.project, batch, PayloadLoss.NOT_SELECTED)
    # One that is longer than a batch is decided again, so a complaint meanwhile still saves what is left.
    _undecided(settled - set(stored.values_list("conversation_id", flat=True).distinct())).delete()
    return True


def _undecided(conversation_ids: Collection[UUID]) -> QuerySet[Undecided]:
    return Undecided.objects.filter(
        trace_id__in=Trace.objects.filter(conversation_id__in=conversation_ids).values("id")
    )


def _exempt(policy: RecordingPolicy, conversation_ids: Collection[UUID]) -> set[UUID]:
    """Those that began before the policy did, and those with a span in quarantine, which may be the error.

    Also branches, which someone asked for, and conversations that an experiment quotes.
    """
    is_quarantined = Exists(Quarantined.objects.filter(trace_key=OuterRef("key")))
    is_quoted = Exists(Experiment.objects.filter(branch__parent_id=OuterRef("conversation_id")))
    traces = Trace.objects.filter(
        Q(received_at__lt=policy.applies_since) | is_quarantined | Q(is_branch=True) | is_quoted,
        conversation_id__in=conversation_ids,
    )
    return set(traces.values_list("conversation_id", flat=True))


def _with_payloads(conversation_ids: Collection[UUID]) -> QuerySet[Trace]:
    is_hot = Exists(Chunk.objects.filter(trace_key=OuterRef("key")))
    is_sealed = Exists(SegmentPart.objects.filter(trace_key=OuterRef("key")))
    return Trace.objects.filter(is_hot | is_sealed, conversation_id__in=conversation_ids)
