"""Seal a conversation's chunks into segments once it is idle, or they have grown large or old."""

import logging
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.conf import settings
from django.db.models import Min, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from playhead_server.conversations import ids
from playhead_server.conversations.models import Conversation, Trace
from playhead_server.conversations.totals import refresh_conversations
from playhead_server.crypto.envelope import Unreadable
from playhead_server.db import bulk
from playhead_server.db.among import among
from playhead_server.db.failures import is_outage
from playhead_server.db.locks import project_lock
from playhead_server.db.planning import look_up_by_index
from playhead_server.db.room import is_down_to_reserve
from playhead_server.lifecycle.old_filters import rebuild_old_filters
from playhead_server.lifecycle.seal_plans import plan_segments
from playhead_server.storage.models import Chunk, Segment
from playhead_server.storage.segments import SEGMENT_BYTES, Superseded, build_segment, swap_in
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project

logger = logging.getLogger(__name__)

# A conversation that never pauses is sealed after this many idle periods.
_PATIENCE = 12
_CONVERSATIONS_AT_ONCE = 100


def seal_due(now: datetime) -> Iterator[None]:
    """Seal what is due at `now`, yielding between transactions so that the caller may stop."""
    idle = timedelta(seconds=settings.SEAL_AFTER_SECONDS)
    due = Conversation.objects.filter(
        Q(last_received_at__lte=now - idle)
        | Q(hot_since__lte=now - _PATIENCE * idle)
        | Q(hot_weight__gte=SEGMENT_BYTES),
        hot_since__lte=now,
    )
    damaged: set[UUID] = set()
    while page := list(
        due.exclude(id__in=damaged).order_by("hot_since").values_list("project_id", "id")[:_CONVERSATIONS_AT_ONCE]
    ):
        if is_down_to_reserve():
            return
        for project in Project.objects.filter(id__in={project_id for project_id, _ in page}):
            conversation_ids = [key for project_id, key in page if project_id == project.id]
            try:
                damaged |= _seal(project, conversation_ids)
            except Superseded:
                logger.debug("Another process sealed first")
            except Exception as error:
                if is_outage(error):
                    raise
                logger.exception("Project %s cannot be sealed", project.id)
                damaged.update(conversation_ids)
            yield
    yield from rebuild_old_filters()


def _seal(project: Project, conversation_ids: list[UUID]) -> set[UUID]:
    """Seal as much of these as one transaction should hold. Returns those with a blob that does not open."""
    keyring = keyring_of(project.tenant_id)
    plans = plan_segments(conversation_ids)
    chunk_ids = [chunk_id for plan in plans for chunk_id in plan.chunk_ids]
    chunks = {chunk.id: chunk for chunk in bulk.load(Chunk.objects.filter(among("id", chunk_ids)))}
    absorbed_ids = [plan.absorbed_id for plan in plans if plan.absorbed_id]
    segments = {segment.id: segment for segment in bulk.load(Segment.objects.filter(id__in=absorbed_ids))}
    key_of = partial(ids.trace_key, keyring, project.id)

    replacements, damaged = [], set()
    for plan in plans:
        try:
            absorbed = segments[plan.absorbed_id] if plan.absorbed_id else None
            members = [chunks[chunk_id] for chunk_id in plan.chunk_ids]
        except KeyError:
            raise Superseded from None
        try:
            replacements.append(build_segment(keyring, plan.received_at, members, absorbed, key_of))
        except Unreadable:
            logger.exception("Conversation %s cannot be sealed", plan.conversation_id)
            damaged.add(plan.conversation_id)

    # With nothing planned, these conversations have no chunks left, and must stop being due.
    sealed = {chunk.trace_key for chunk in chunks.values()}
    affected = among("key", sealed) if plans else among("conversation_id", conversation_ids)
    with project_lock(project.id):
        look_up_by_index()
        swap_in(replacements)
        _recount_chunks(project, Trace.objects.filter(affected))
    return damaged


def _recount_chunks(project: Project, traces: QuerySet[Trace]) -> None:
    left = Chunk.objects.filter(trace_key=OuterRef("key")).values("trace_key")
    traces.update(
        hot_since=Subquery(left.annotate(oldest=Min("received_at")).values("oldest")),
        hot_weight=Coalesce(Subquery(left.annotate(total=Sum("weight")).values("total")), 0),
    )
    refresh_conversations(project.id, dict.fromkeys(traces.values_list("conversation_id", flat=True)))
