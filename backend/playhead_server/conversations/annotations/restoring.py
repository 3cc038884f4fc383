"""Restore the annotations that another server listed, once however often they are sent."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from uuid import UUID, uuid4

from playhead_server.api.problems import Conflict
from playhead_server.conversations import ids
from playhead_server.conversations.annotations.actions import require_room
from playhead_server.conversations.annotations.bodies import Body, new_annotation
from playhead_server.conversations.annotations.models import Annotation, AnnotationKind, Source
from playhead_server.conversations.annotations.reading import step_ids
from playhead_server.conversations.models import Trace
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.db.locks import project_lock
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project

Item = Mapping[str, Any]


class NotIndexedYet(Conflict):
    wait = 1

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} is not in this project yet. Send its spans first, and try again shortly.")


def restore(project: Project, trace_id: bytes, items: Mapping[AnnotationKind, list[Item]]) -> Counter[str]:
    """All or nothing. Returns how many of each kind were new."""
    keyring = keyring_of(project.tenant_id)
    sent = [(_row(keyring, project.id, kind, item), item) for kind, listed in items.items() for item in listed]
    with project_lock(project.id):
        _place(sent, ids.trace_key(keyring, project.id, trace_id), trace_id)
        new = _not_yet_held(project, sent)
        for (conversation_id, kind), wanted in Counter((row.conversation_id, row.kind) for row in new).items():
            require_room(conversation_id, AnnotationKind(kind), wanted)
        bulk.insert(new)
    return Counter(row.kind for row in new)


def _row(keyring: Keyring, project_id: UUID, kind: AnnotationKind, item: Item) -> Annotation:
    # A tag has neither: it is known by its name.
    origin_id = item.get("origin_id") or item.get("id") or uuid4().hex
    text = item.get("text") or item.get("comment")
    row = new_annotation(
        keyring,
        project_id,
        kind,
        Body(origin_id, author=item.get("author"), name=item.get("name"), label=item.get("label"), text=text),
        source=Source.IMPORT.value,
        created_ns=item.get("created_at", time.time_ns()),
        edited_ns=item.get("edited_at"),
        value=item.get("value"),
    )
    if event := ids.split_event_id(item.get("event_id") or ""):
        row.trace_key, row.span_id = ids.trace_key(keyring, project_id, event[0]), event[1]
    return row


def _place(sent: list[tuple[Annotation, Item]], trace_key: UUID, trace_id: bytes) -> None:
    """One that is about an event goes where its own trace is, which differs while that trace's root is on its way."""
    traces = Trace.objects.filter(key__in={trace_key, *(row.trace_key for row, _ in sent)}, event_count__gt=0)
    homes = dict(traces.values_list("key", "conversation_id"))
    if trace_key not in homes:
        raise NotIndexedYet(f"The trace {trace_id.hex()}")
    indexed = step_ids((row.trace_key, row.span_id) for row, _ in sent)
    for row, item in sent:
        if row.trace_key and (row.trace_key, row.span_id) not in indexed:
            raise NotIndexedYet(f"The event {item['event_id']}")
        row.conversation_id = homes[row.trace_key or trace_key]


def _not_yet_held(project: Project, sent: list[tuple[Annotation, Item]]) -> list[Annotation]:
    held = Annotation.objects.filter(project=project)
    wanted = [*(row.id for row, _ in sent), *_uuids(item.get("id", "") for _, item in sent)]
    held_ids = {str(key) for key in held.filter(id__in=wanted).values_list("id", flat=True)}
    tags = held.filter(kind=AnnotationKind.TAG, conversation_id__in={row.conversation_id for row, _ in sent})
    held_tags = set(tags.values_list("name_hash", flat=True))
    new = []
    for row, item in sent:
        # Without its origin, a score that the spans report cannot be told from the one that they bring along.
        is_in_spans = item.get("source") in (Source.SDK, Source.EVALUATION) and "origin_id" not in item
        if not (is_in_spans or str(row.id) in held_ids or item.get("id") in held_ids or row.name_hash in held_tags):
            new.append(row)
            held_ids.add(str(row.id))
            if row.kind == AnnotationKind.TAG:
                held_tags.add(row.name_hash)
    return new


def _uuids(texts: Iterable[str]) -> Iterator[UUID]:
    for text in texts:
        with suppress(ValueError):
            yield UUID(text)
