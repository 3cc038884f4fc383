"""Keep annotations with their traces as those are indexed. Call it under the project's lock."""

from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from django.db.models import Q

from playhead_server.conversations.annotations.models import Annotation, AnnotationKind, Source
from playhead_server.conversations.models import Trace
from playhead_server.db import bulk
from playhead_server.db.among import among


def follow_annotations(scores: Sequence[Annotation], moved: Collection[UUID], heirs: Mapping[UUID, UUID]) -> None:
    """Store the scores, and file them, and the annotations of the traces that `moved`, where their traces are.

    `heirs` has, for each conversation that lost its last trace, the one that its id now leads to.
    A batch that concerns no annotation, as nearly all do, costs one query at most.
    """
    concerned = Annotation.objects.filter(Q(among("trace_key", moved)) | Q(among("conversation_id", heirs)))
    if not (scores or concerned.exists()):
        return
    rows = bulk.load(concerned)
    traces = Trace.objects.filter(key__in={row.trace_key for row in (*rows, *scores)})
    homes: dict[UUID | None, UUID] = dict(traces.values_list("key", "conversation_id"))
    strays = []
    for row in rows:
        home = homes.get(row.trace_key) if row.trace_key else heirs[row.conversation_id]
        if home is not None and home != row.conversation_id:
            row.conversation_id = home
            strays.append(row)
    doubles = _delete_doubles([row for row in strays if row.trace_key is None])
    bulk.upsert([row for row in strays if row.id not in doubles], unique=["id"], update=["conversation_id"])

    for score in scores:
        score.conversation_id = homes.get(score.trace_key, score.conversation_id)
    # A score that was imported ahead of its span gives way to it.
    bulk.upsert(list({score.id: score for score in scores}.values()), unique=["id"])


def _delete_doubles(inherited: list[Annotation]) -> set[UUID]:
    """A conversation has one tag of a name, and one score of a name that a person gave in the UI: the latest."""
    own = Annotation.objects.filter(conversation_id__in={row.conversation_id for row in inherited}, trace_key=None)
    seen, doubles = set(), set()
    for row in sorted(inherited + bulk.load(own), key=lambda row: (row.created_ns, row.id), reverse=True):
        is_tag = row.kind == AnnotationKind.TAG
        if is_tag or (row.kind == AnnotationKind.SCORE and row.source == Source.UI):
            place = (row.conversation_id, row.name_hash, None if is_tag else row.author_id)
            if place in seen:
                doubles.add(row.id)
            seen.add(place)
    Annotation.objects.filter(id__in=doubles).delete()
    return doubles
