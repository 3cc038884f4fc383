"""Find objects that no segment stands for, such as an upload that landed after its writer had given up."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from playhead_server.db import bulk
from playhead_server.db.batches import batched
from playhead_server.storage.models import DoomedObject, Segment, StoreState
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.base import Listed
from playhead_server.storage.objects.chosen import object_store
from playhead_server.tenancy.models import Tenant

_EVERY = _OLD_ENOUGH = timedelta(days=1)
_AT_ONCE = 1000


def sweep_orphans(now: datetime, *, at_once: bool = False) -> Iterator[None]:
    """Once a day, going on from where it was stopped. With `at_once`, now and from the start."""
    if (store := object_store()) is None:
        return
    state, _ = StoreState.objects.get_or_create(id=1)
    if not (at_once or state.swept_until or state.swept_at is None or state.swept_at <= now - _EVERY):
        return
    listed = store.list(keys.SEGMENTS, after="" if at_once else state.swept_until)
    for page in batched(listed, _AT_ONCE):
        _doom_orphans([found for found in page if found.modified_at <= now - _OLD_ENOUGH], now)
        StoreState.objects.update(swept_until=page[-1].key)
        yield
    StoreState.objects.update(swept_until="", swept_at=now)


def _doom_orphans(listed: list[Listed], now: datetime) -> None:
    """Those of a tenant that is not here may be another install's."""
    owners = {found.key: owner for found in listed if (owner := keys.owner_of(found.key))}
    tenants = set(Tenant.objects.filter(id__in={tenant for tenant, _ in owners.values()}).values_list("id", flat=True))
    # By id: a restored database may hold as warm a segment that was uploaded later, and soon will be again.
    segments = Segment.objects.filter(id__in=filter(None, map(keys.segment_id_in, owners)))
    living = set(segments.values_list("id", flat=True))
    orphans = [
        DoomedObject(key=key, tenant_id=tenant_id, project_id=project_id, doomed_at=now, due_at=now)
        for key, (tenant_id, project_id) in owners.items()
        if tenant_id in tenants and keys.segment_id_in(key) not in living
    ]
    bulk.upsert(orphans, unique=["key"])
