"""Find the values of one column that are under an older key, and put them under a newer one."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import BinaryField, Func
from django.db.models.functions import Length

from playhead._batches import batches
from playhead_server.crypto import envelope
from playhead_server.crypto.envelope import Unreadable
from playhead_server.crypto.keyring import Keyring
from playhead_server.db import bulk
from playhead_server.db.batches import batched
from playhead_server.db.locks import project_lock, unclaimed
from playhead_server.lifecycle.rotation.columns import Column

logger = logging.getLogger(__name__)
# Finding rows in order may sort all of a tenant's, so many are found at once. Few are written under one lock.
_ROWS_TO_FIND, ROWS_AT_ONCE, _BYTES_AT_ONCE = 20_000, 100, 8 * 1024 * 1024


class Outcome(NamedTuple):
    reencrypted: int
    unreadable: int


class _Change(NamedTuple):
    old_header: bytes
    new: bytes


def older_rows(column: Column, tenant_id: UUID, version: int, after: str | None) -> Iterator[list[Any]]:
    """The primary keys of rows under a version before this one, in order, as many at a time as one step should take."""
    rows = column.rows_of(tenant_id).alias(header=_header(column)).filter(header__lt=envelope.header_start(version))
    while found := list(
        (rows if after is None else rows.filter(pk__gt=after))
        .order_by("pk")
        .values_list("pk", Length(column.name))[:_ROWS_TO_FIND]
    ):
        for some in batched(found, ROWS_AT_ONCE):
            for step in batches(some, itemgetter(1), most_bytes=_BYTES_AT_ONCE):
                yield [pk for pk, _ in step]
        after = str(found[-1][0])


def reencrypt(keyring: Keyring, column: Column, pks: list[Any]) -> Outcome:
    """A row that has gone, changes meanwhile, or is claimed by an indexer, is passed over."""
    changes: dict[UUID, dict[Any, _Change]] = defaultdict(dict)
    unreadable = 0
    rows = column.rows(pk__in=pks, **{f"{column.name}__isnull": False})
    for pk, owner, blob_id, blob in bulk.fetch(rows.values_list("pk", column.owner, column.bound_to, column.name)):
        try:
            new = keyring.encrypt(keyring.decrypt(blob, column.purpose, blob_id), column.purpose, blob_id)
        except Unreadable as error:
            logger.error("%s of row %s cannot be re-encrypted. %s", column.label, pk, error)
            unreadable += 1
        else:
            changes[owner][pk] = _Change(bytes(blob[: envelope.HEADER_BYTES]), new)
    return Outcome(sum(_write(column, owner, own) for owner, own in changes.items()), unreadable)


def _write(column: Column, owner: UUID, changes: dict[Any, _Change]) -> int:
    # The lock keeps out those who read a row and write it back whole. No row is waited for, so nothing deadlocks.
    with project_lock(owner) if column.owner == "project_id" else transaction.atomic():
        headers = unclaimed(column.rows(pk__in=changes)).values_list("pk", _header(column))
        # A header's salt and nonce are random, so the same header means the same value.
        unchanged = [pk for pk, header in headers if header and bytes(header) == changes[pk].old_header]
        for pk in unchanged:
            column.rows(pk=pk).update(**{column.name: changes[pk].new})
    return len(unchanged)


def _header(column: Column) -> Func:
    return Func(
        column.name, template=f"SUBSTR(%(expressions)s, 1, {envelope.HEADER_BYTES})", output_field=BinaryField()
    )
