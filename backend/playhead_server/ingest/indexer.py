"""Move batches from the inbox into the index, each in the transaction that deletes it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef

from playhead_server.conversations.arrivals import Arrival, prepare_arrivals
from playhead_server.conversations.assembly import Additions, apply_additions, plan_additions
from playhead_server.conversations.readings import Reader
from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.db.failures import is_outage
from playhead_server.db.locks import claiming, lock_holds_up_ingest, project_lock, unclaimed
from playhead_server.db.planning import look_up_by_index
from playhead_server.db.silence import allow_for_work_on
from playhead_server.ingest.models import Batch
from playhead_server.ingest.quarantine import quarantine_batch, quarantine_excess, quarantine_span
from playhead_server.metrics.pruning import drop_emptied
from playhead_server.metrics.rollups import Ledger
from playhead_server.otlp.spans import Record, identity_of
from playhead_server.redaction.applying import Received, redact_received
from playhead_server.removal.screening import admit
from playhead_server.storage.blobs import open_batch
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project, Tenant

_MOST_BATCHES = 256
_PLANS = 4
# Under a backlog, a transaction takes this much. Its queries cost the same however much that is.
_MOST_BYTES, _MOST_SPANS = 32 * 1024 * 1024, 4096


class _Overtaken(Exception):
    """Another process got to one of the batches first."""


def index_turn(tenant_id: UUID, *, unless_begun: bool = False) -> bool:
    """One transaction. Returns whether there was anything to do.

    With `unless_begun` it leaves the tenant to a worker that has its oldest batch, and so holds its lock.
    """
    with suppress(_Overtaken), claiming():
        look_up_by_index()
        if not (batches := _claim(tenant_id, unless_begun)):
            return False
        allow_for_work_on(sum(batch.weight for batch in batches))
        _index(keyring_of(tenant_id), batches)
    return True


def index_round(turn: Callable[[UUID], bool] = index_turn) -> bool:
    """Give each tenant with a backlog one turn. Returns whether there was anything to do."""
    waiting = Tenant.objects.filter(Exists(Batch.objects.filter(tenant_id=OuterRef("id"))))
    worked, failure = False, None
    for tenant_id in list(waiting.values_list("id", flat=True)):
        try:
            worked |= turn(tenant_id)
        except Exception as error:
            # Such as a damaged key. It is raised once the other tenants have nothing left to wait for.
            failure = error
    if failure is not None and not worked:
        raise failure
    return worked


def _claim(tenant_id: UUID, unless_begun: bool) -> list[Batch]:
    """The tenant's oldest batch, and as many of the same project's next ones as a transaction should hold.

    A trace's spans are spread over requests, so under a backlog it is cheaper to index several together.
    """
    waiting = Batch.objects.filter(tenant_id=tenant_id).order_by("id")
    candidates = waiting.filter(id__in=waiting.values("id")[:1]) if unless_begun else waiting
    if not (batches := bulk.load(unclaimed(candidates)[:1])):
        return []
    [first] = batches
    later = waiting.filter(project_id=first.project_id, id__gt=first.id).values_list("id", "weight", "span_count")
    wanted, weight, spans = [], first.weight, first.span_count
    for batch_id, more_weight, more_spans in later[:_MOST_BATCHES]:
        weight, spans = weight + more_weight, spans + more_spans
        if weight > _MOST_BYTES or spans > _MOST_SPANS:
            break
        wanted.append(batch_id)
    return batches + bulk.load(unclaimed(waiting.filter(id__in=wanted)))


def _index(keyring: Keyring, batches: list[Batch]) -> None:
    project = Project.objects.get(id=batches[0].project_id)
    project_id, reader = project.id, Reader(project, keyring)
    distinct: dict[bytes, Received] = {}
    unreadable: list[tuple[Batch, Exception]] = []
    for batch in batches:
        try:
            for span in open_batch(keyring, batch.blob_id, batch.blob):
                distinct.setdefault(identity_of(span), (span, batch.received_at))
        except Unreadable as error:
            unreadable.append((batch, error))
    spans, unredactable = redact_received(keyring, project, list(distinct.values()))
    for tries_left in reversed(range(_PLANS)):
        arrivals, plan = _work_out(reader, spans)
        with project_lock(project_id):
            # Sealing may have touched a trace meanwhile. Planning again under the lock would hold up every tenant.
            if plan and not plan.still_hold():
                if tries_left:
                    continue
                plan = None
            if Batch.objects.filter(id__in=[batch.id for batch in batches]).delete()[0] != len(batches):
                raise _Overtaken
            for batch, cause in unreadable:
                quarantine_batch(batch, cause)
            for failure in unredactable:
                quarantine_span(keyring, project, *failure)
            _add_or_quarantine(project, reader, spans, arrivals, plan)
            latest = max(batch.received_at for batch in batches)
            Project.objects.filter(id=project_id).exclude(last_received_at__gte=latest).update(last_received_at=latest)
            return


def _work_out(reader: Reader, spans: Sequence[Received]) -> tuple[list[Arrival] | None, Additions | None]:
    arrivals = plan = None
    # A failure is met again under the lock, where the span at fault is singled out.
    with suppress(Exception):
        arrivals = _prepare(reader, spans)
        # A long trace takes seconds to work out. Elsewhere it is done under the lock, where workers cannot race.
        plan = plan_additions(reader, arrivals) if lock_holds_up_ingest() else None
    return arrivals, plan


def _prepare(reader: Reader, spans: Sequence[Received]) -> list[Arrival]:
    by_trace: dict[bytes, tuple[list[Record], datetime]] = {}
    for span, received_at in spans:
        by_trace.setdefault(span.trace_id, ([], received_at))[0].append(span)
    return prepare_arrivals(reader, by_trace.values())


def _add_or_quarantine(
    project: Project,
    reader: Reader,
    spans: Sequence[Received],
    arrivals: list[Arrival] | None = None,
    plan: Additions | None = None,
) -> None:
    """Halves the spans after a failure until the one at fault stands alone."""
    try:
        with transaction.atomic():
            arrivals = arrivals or _prepare(reader, spans)
            admitted = admit(reader, project, arrivals)
            if plan is None or admitted is not arrivals:
                plan = plan_additions(reader, admitted)
            ledger = Ledger(project.id)
            apply_additions(reader, plan, ledger.enter)
            for excess in plan.excess:
                quarantine_excess(reader.keyring, excess)
            emptied = ledger.commit()
            if ledger.has_branched:
                drop_emptied(project.id, emptied)
    except Exception as error:
        if is_outage(error):
            raise
        if len(spans) == 1:
            quarantine_span(reader.keyring, project, *spans[0], error)
            return
    else:
        return
    half = len(spans) // 2
    _add_or_quarantine(project, reader, spans[:half])
    _add_or_quarantine(project, reader, spans[half:])
