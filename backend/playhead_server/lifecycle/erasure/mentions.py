"""Stores that have to be decrypted to learn whom they name."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from uuid import UUID

from django.db.models import Q

from playhead_server.conversations import ids
from playhead_server.conversations.saved_views.bodies import Body, body_of
from playhead_server.conversations.saved_views.models import SavedView
from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.db.batches import batched
from playhead_server.db.locks import project_lock
from playhead_server.ingest.models import Quarantined
from playhead_server.lifecycle.erasure.counting import add_counts
from playhead_server.removal.burial import bury, keys_of
from playhead_server.removal.models import Buried, Erasure, Progress
from playhead_server.removal.screening import screen
from playhead_server.removal.sightings import Sighting, sighting_of_unindexed
from playhead_server.storage.blobs import open_batch
from playhead_server.tenancy.keyrings import keyring_of
from playhead_server.tenancy.models import Project

_ROWS_AT_ONCE = 50
_KEYS_A_QUERY = 10_000
_PIECES = re.compile(r"\w+|\W")
_MOST_PIECES_IN_AN_ID = 24
# The end user "24" is not what a view called "Last 24 hours" is about.
_SHORTEST_ID_IN_A_NAME = 4


def search_quarantine(erasure: Erasure, project: Project) -> None:
    """Buries the traces and conversations of the spans there that name an erased end user or conversation."""
    keyring, waiting = keyring_of(project.tenant_id), Quarantined.objects.filter(project=project).order_by("id")
    page = bulk.load(waiting[:_ROWS_AT_ONCE])
    while page:
        seen = [(row.id, one) for row in page for one in sightings_in(keyring, project, row)]
        with project_lock(project.id):
            screened = screen(project, [one for _, one in seen])
            users = {key for _, one in seen for key in one.end_users}
            erased_users = set(keys_of(erasure, key__in=users).values_list("key", flat=True))
            theirs = [one for _, one in seen if one.trace_key in screened.erased and one.end_users & erased_users]
            named = [key for one in theirs for key in one.conversations]
            bury(erasure.id, project.id, Buried.CONVERSATION, named, Progress.DUE)
            deleted, _ = waiting.filter(id__in=[key for key, one in seen if one.trace_key in screened.erased]).delete()
            add_counts(erasure, screened.counts + Counter(quarantined_spans=deleted))
        page = bulk.load(waiting.filter(id__gt=page[-1].id)[:_ROWS_AT_ONCE])


def sightings_in(keyring: Keyring, project: Project, row: Quarantined) -> list[Sighting]:
    """A batch that does not open names nobody. Retention takes it."""
    with suppress(Unreadable):
        records = open_batch(keyring, row.blob_id, row.blob)
        return [sighting_of_unindexed(keyring, project, record, row.received_at) for record in records]
    return []


def erase_saved_views(erasure: Erasure, project: Project) -> None:
    keyring, views = keyring_of(project.tenant_id), SavedView.objects.filter(project=project)
    buried, mentioning = keys_of(erasure), []
    for view in bulk.load(views):
        with suppress(Unreadable):
            mentioned = _mentioned(keyring, project.id, body_of(keyring, view))
            if any(buried.filter(key__in=some).exists() for some in batched(mentioned, _KEYS_A_QUERY)):
                mentioning.append(view.id)
    naming = Q(end_user_key__in=buried) | Q(conversation_key__in=buried) | Q(trace_key__in=buried)
    with project_lock(project.id):
        add_counts(erasure, Counter(saved_views=views.filter(naming | Q(id__in=mentioning)).delete()[0]))


def _mentioned(keyring: Keyring, project_id: UUID, view: Body) -> list[UUID]:
    """An erasure knows ids only by their hashes, so every stretch of text that might be one is hashed."""
    stretches = {text for text in _stretches(view.name) if len(text) >= _SHORTEST_ID_IN_A_NAME}
    for text in [view.filters.get("q", ""), *map(str, view.filters.get("attribute", ()))]:
        stretches.update(_stretches(text))
    return [
        key
        for text in stretches
        for key in (ids.end_user_key(keyring, text), ids.conversation_key(keyring, project_id, text))
    ]


def _stretches(text: str) -> Iterator[str]:
    pieces = _PIECES.findall(text)
    for start in range(len(pieces)):
        for end in range(start + 1, min(start + _MOST_PIECES_IN_AN_ID, len(pieces)) + 1):
            yield "".join(pieces[start:end])
