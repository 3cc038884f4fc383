"""Whom and what a record names, as the keys that tombstones have."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from playhead_server.api.fields import nanoseconds
from playhead_server.conversations import ids
from playhead_server.conversations.arrivals import Arrival
from playhead_server.conversations.readings import Reader
from playhead_server.crypto.keyring import Keyring
from playhead_server.dialects.coerce import as_name
from playhead_server.dialects.identity import Identity, OwnKeys, read_branch, read_identity
from playhead_server.dialects.view import Occurrence, SpanView
from playhead_server.otlp.spans import RawLog, Record
from playhead_server.otlp.values import Attributes, Origin
from playhead_server.tenancy.models import Project


class Sighting(NamedTuple):
    trace_key: UUID
    conversations: set[UUID]
    end_users: set[UUID]
    began_ns: int
    branches: set[UUID]


def sighting_of(reader: Reader, arrival: Arrival) -> Sighting:
    began_ns = min(nanoseconds(arrival.received_at), *[reading.time_ns for reading in arrival.readings])
    named, branches = {one.identity for one in arrival.readings}, {one.branch for one in arrival.readings}
    return _sighting(reader, arrival.trace_key, named, branches, began_ns)


def sighting_of_unindexed(keyring: Keyring, project: Project, record: Record, received_at: datetime) -> Sighting:
    """For a record that the indexer fails on, and so with as little of its code as will do."""
    own = OwnKeys(tuple(project.conversation_attributes), tuple(project.user_attributes))
    time_ns, named, branches = 0, [], []
    # Failing here would hold up the whole inbox. The trace is known whatever happens.
    with suppress(Exception):
        origin = Origin.parse(record.origin)
        if isinstance(record, RawLog):
            _, time_ns, attributes, _ = Occurrence.of_log(record)
        else:
            view = SpanView.parse(record.body, origin)
            time_ns, attributes = view.span.start_time_unix_nano, view.attributes
        branches = [read_branch(origin.resource) or read_branch(attributes)]
        named = [*_identities(attributes, own), *_identities(origin.resource, own)]
    began_ns = min(filter(None, [time_ns, nanoseconds(received_at)]))
    key = ids.trace_key(keyring, project.id, record.trace_id)
    return _sighting(Reader(project, keyring), key, named, branches, began_ns)


def _identities(attributes: Attributes, own: OwnKeys) -> list[Identity]:
    try:
        return [read_identity(attributes, own)]
    except Exception:
        # If this is where the bug is, any value may be the id.
        return [Identity(name, name) for value in attributes.values() if (name := as_name(value))]


def _sighting(
    reader: Reader, key: UUID, named: Iterable[Identity], branches: Iterable[str | None], began_ns: int
) -> Sighting:
    sighting = Sighting(key, set(), set(), began_ns, {reader.branch_key(name) for name in branches if name})
    for conversation_id, user_id in named:
        if conversation_id is not None:
            sighting.conversations.add(reader.conversation_key(conversation_id))
        if user_id is not None:
            sighting.end_users.add(reader.end_user_key(user_id))
    return sighting
