"""`IN` with hundreds of keys, as one parameter. Django's own takes longer to prepare than the query does to run."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

import msgspec
from django.core.exceptions import EmptyResultSet
from django.db.models import F, Lookup

from playhead_server.db.bulk import array_literal

_as_json = msgspec.json.Encoder(uuid_format="hex").encode


def among(column: str, keys: Collection[UUID] | Collection[int]) -> Lookup[Any]:
    """For `filter`, in place of `column__in=keys`."""
    return _Among(F(column), tuple(keys))


class _Among(Lookup[Any]):
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        if not self.rhs:
            raise EmptyResultSet
        column, parameters = self.process_lhs(compiler, connection)
        if connection.vendor == "postgresql":
            array = array_literal(self.rhs)
            return f"{column} = ANY(%s::{self.lhs.output_field.cast_db_type(connection)}[])", (*parameters, array)
        return f"{column} IN (SELECT value FROM json_each(%s))", (*parameters, _as_json(self.rhs).decode())
