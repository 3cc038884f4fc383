"""The part of an erasure that needs the object store."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from django.utils import timezone

from playhead_server.crypto.envelope import Unreadable
from playhead_server.lifecycle.erasure.counting import add_counts
from playhead_server.lifecycle.rewriting import give_up_on, rewrite, stale_segments
from playhead_server.lifecycle.tiering.deleting import delete_doomed, require_deleted
from playhead_server.removal.models import Erasure
from playhead_server.storage.models import DoomedObject
from playhead_server.storage.objects import keys
from playhead_server.storage.objects.base import ObjectMissing, StoreTrouble
from playhead_server.storage.objects.chosen import required_store

_TIME_TO_MEND = timedelta(days=1)


def rewrite_shared_segments(erasure: Erasure) -> Iterator[None]:
    """All of the tenant's, since one that retention left for later may hold an expired turn of the same person."""
    for segment_id in list(stale_segments(erasure.tenant_id).order_by("is_cold").values_list("id", flat=True)):
        while stale_segments(erasure.tenant_id).filter(id=segment_id).exists():
            try:
                rewrite(erasure.tenant_id, segment_id, partial(add_counts, erasure))
            except Unreadable as error:
                if isinstance(error, ObjectMissing):
                    _rule_out_the_wrong_store(erasure)
                # Whoever put its object back could read the erased turns again.
                give_up_on(segment_id, partial(add_counts, erasure))
            yield


def _rule_out_the_wrong_store(erasure: Erasure) -> None:
    """A mistyped prefix loses nothing until a segment is given up on. An erasure that is being redone cannot wait."""
    is_recent = erasure.receipt is None and timezone.now() < erasure.requested_at + _TIME_TO_MEND
    if is_recent and not any(required_store().list(keys.SEGMENTS)):
        raise StoreTrouble(
            "The object store has none of this install's recordings. If its settings are right and they are lost, "
            "this goes on a day after it was asked for."
        )


def delete_objects(erasure: Erasure) -> Iterator[None]:
    """It takes its turn after any upload that is under way."""
    left = DoomedObject.objects.filter(tenant_id=erasure.tenant_id, doomed_at__lte=timezone.now())
    count = left.count()
    for _ in delete_doomed(tenant_id=erasure.tenant_id, at_once=True) if count else ():
        # Stopped after a slow failure, it would start again with the same object, and never report it.
        if count > (count := left.count()):
            yield
    require_deleted(left)
