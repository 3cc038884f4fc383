from collections import Counter

from django.db import transaction

from playhead_server.removal.models import Erasure


@transaction.atomic
def add_counts(erasure: Erasure, more: Counter[str]) -> None:
    """Call it in the transaction that removed these, so that a crash neither loses nor doubles any."""
    row = Erasure.objects.select_for_update().filter(id=erasure.id)
    for counts in row.values_list("counts", flat=True) if +more else ():
        erasure.counts = dict(Counter(counts) + more)
        row.update(counts=erasure.counts)
