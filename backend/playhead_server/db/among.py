"""`IN` with hundreds of keys, as one parameter. Django's own takes longer to prepare than the query does to run."""

import json
from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.core.exceptions import EmptyResultSet
from django.db.models import F, Lookup


def among(column: str, keys: Collection[UUID] | Collection[int]) -> Lookup[Any]:
    """For `filter`, in place of `column__in=keys`."""
    return _Among(F(column), tuple(key.hex if isinstance(key, UUID) else key for key in keys))


class _Among(Lookup[Any]):
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        if not self.rhs:
            raise EmptyResultSet
        column, parameters = self.process_lhs(compiler, connection)
        if connection.vendor == "postgresql":
            array = "{" + ",".join(map(str, self.rhs)) + "}"
            return f"{column} = ANY(%s::{self.lhs.output_field.cast_db_type(connection)}[])", (*parameters, array)
        return f"{column} IN (SELECT value FROM json_each(%s))", (*parameters, json.dumps(self.rhs))
