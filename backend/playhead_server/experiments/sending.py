"""A run token as an ingest key."""

from collections import Counter
from functools import cache, partial
from typing import TypeVar

from django.db.models import Q
from opentelemetry.proto.trace.v1.trace_pb2 import ResourceSpans
from rest_framework.exceptions import AuthenticationFailed

from playhead._wire import BRANCH
from playhead_server.conversations import ids
from playhead_server.conversations.branches.descent import sources_of
from playhead_server.conversations.models import Trace
from playhead_server.db.batches import batched
from playhead_server.experiments.credentials import experiment_of_run_token
from playhead_server.experiments.models import Experiment, Purpose, Status
from playhead_server.ingest.senders import RunSender
from playhead_server.otlp.spans import Export, RawLog, RawSpan
from playhead_server.tenancy.keyrings import keyring_of

R = TypeVar("R", RawSpan, RawLog)
_TAKEN = "the trace belongs to another conversation, which a run cannot change"
_CLOSED = "a verification or regression run takes nothing once it has finished"
_TRACES_A_QUERY = 10_000


def find_sender(secret: str) -> RunSender | None:
    try:
        experiment = experiment_of_run_token(secret)
    except AuthenticationFailed:
        return None
    return RunSender(experiment.project, experiment.status is Status.RUNNING, partial(_confine, experiment))


def _confine(experiment: Experiment, export: Export) -> None:
    if experiment.purpose != Purpose.EXPERIMENT and experiment.encrypted_outcome is not None:
        # What was acknowledged before it finished is all that it is judged by.
        export.rejected += Counter({_CLOSED: len(export.spans) + len(export.logs)})
        export.spans, export.logs = [], []
    taken = _taken(experiment, {record.trace_id for record in export.spans or export.logs})
    marked = cache(partial(_marked, experiment.branch_name))

    def confined(records: list[R]) -> list[R]:
        kept = [record._replace(origin=marked(record.origin)) for record in records if record.trace_id not in taken]
        export.rejected += Counter({_TAKEN: len(records) - len(kept)})
        return kept

    export.spans, export.logs = confined(export.spans), confined(export.logs)


def _taken(experiment: Experiment, trace_ids: set[bytes]) -> set[bytes]:
    """One marked span takes its whole trace into the branch.

    That is right only for a trace of this run, part of which another exporter has sent unmarked. Such a trace is newer
    than the run, and stands alone or has joined an ancestor.
    """
    keyring = keyring_of(experiment.project.tenant_id)
    keys = [ids.trace_key(keyring, experiment.project_id, trace_id) for trace_id in trace_ids]
    is_astray = Q(is_branch=False, received_at__gte=experiment.started_at) & (
        Q(naming_rank=None) | Q(conversation_id__in=sources_of(experiment.branch_id))
    )
    others = Trace.objects.exclude(Q(conversation_id=experiment.branch_id) | is_astray)
    return {
        bytes(trace_id)
        for some in batched(keys, _TRACES_A_QUERY)
        for trace_id in others.filter(key__in=some).values_list("otlp_id", flat=True)
    }


def _marked(branch_name: str, origin: bytes) -> bytes:
    shell = ResourceSpans.FromString(origin)
    attributes = shell.resource.attributes
    for pair in [pair for pair in attributes if pair.key == BRANCH] or [attributes.add(key=BRANCH)]:
        pair.value.string_value = branch_name
    return shell.SerializeToString(deterministic=True)
