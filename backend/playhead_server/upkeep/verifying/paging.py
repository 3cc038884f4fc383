from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from django.db.models import Expression, QuerySet

from playhead._batches import batches

_ROWS_AT_ONCE = 500
MOST_BYTES = 32 * 1024 * 1024


def pages(rows: QuerySet[Any], size: Expression | str, most: int = MOST_BYTES) -> Iterator[list[Any]]:
    """Primary keys, as many at a time as have a `size` of `most` in all. It ends however fast rows are added."""
    last = rows.order_by("-pk").values_list("pk", flat=True).first()
    if last is None:
        return
    left = rows = rows.filter(pk__lte=last).order_by("pk")
    while found := list(left.values_list("pk", size)[:_ROWS_AT_ONCE]):
        for page in batches(found, itemgetter(1), most_bytes=most):
            yield [pk for pk, _ in page]
        left = rows.filter(pk__gt=found[-1][0])
