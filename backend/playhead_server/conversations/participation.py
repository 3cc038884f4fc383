"""Note every end user that a trace names, and when it first did."""

from collections.abc import Sequence

from playhead_server.conversations.arrivals import Arrival
from playhead_server.conversations.models import EndUser, Participation, Trace
from playhead_server.conversations.readings import Reader
from playhead_server.conversations.texts import Text
from playhead_server.db import bulk
from playhead_server.db.among import among
from playhead_server.db.locks import lock_end_users


def record_end_users(reader: Reader, added: Sequence[tuple[Trace, Arrival]]) -> None:
    """Call it under the project's lock, once the traces are written."""
    keyring = reader.keyring
    first_named: dict[tuple[int, str], int] = {}
    for trace, arrival in added:
        for reading in arrival.readings:
            if (name := reading.identity.user_id) is not None:
                start_ns = reading.time_ns
                first_named[trace.id, name] = min(first_named.get((trace.id, name), start_ns), start_ns)
    keys = {name: reader.end_user_key(name) for _, name in first_named}
    seen_before = [trace.id for trace, _ in added if not trace._state.adding]
    rows = bulk.load(Participation.objects.filter(among("trace_id", seen_before if keys else [])))
    recorded = {(row.trace_id, row.end_user_id): row.first_named_ns for row in rows}

    # End users are shared between projects, which have separate locks. In one order, two writers cannot deadlock.
    end_users = [
        bulk.make(
            EndUser,
            id=key,
            tenant_id=keyring.tenant_id,
            encrypted_external_id=Text.END_USER_ID.encrypt(keyring, key, name),
        )
        for name, key in sorted(keys.items())
    ]
    if end_users:
        lock_end_users(keyring.tenant_id, alone=False)
    bulk.upsert(end_users, unique=["id"], update=[])
    participations = [
        bulk.make(Participation, trace_id=trace_id, end_user_id=keys[name], first_named_ns=start_ns)
        for (trace_id, name), start_ns in first_named.items()
        if start_ns < recorded.get((trace_id, keys[name]), start_ns + 1)
    ]
    bulk.insert([row for row in participations if (row.trace_id, row.end_user_id) not in recorded])
    earlier = [row for row in participations if (row.trace_id, row.end_user_id) in recorded]
    bulk.upsert(earlier, unique=["trace_id", "end_user_id"])
