"""Make, read and write many rows at once, several times faster than the ORM.

Fields must hold their final values: no defaults, expressions or `auto_now` are applied.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Any, TypeVar
from uuid import UUID

import msgspec
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import AutoField, BooleanField, DateTimeField, Field, Model, QuerySet, UUIDField
from django.db.models.base import ModelState

from playhead_server.db.locks import is_postgres

Column = Field[Any, Any]
M = TypeVar("M", bound=Model)
# What any build of SQLite allows in a statement.
_SQLITE_VARIABLES = 999
_WRITTEN_AS_IN_JSON = ("smallint", "integer", "bigint", "boolean", "uuid", "timestamp with time zone")


def make(model: type[M], /, **columns: Any) -> M:
    """Like `model(**columns)`, by column name only. The ORM's constructor takes longer than reading the span did."""
    return _row(model, _defaults(model) | columns)


def maker(model: type[M], /, **shared: Any) -> Callable[[dict[str, Any]], M]:
    """Like `make`, for many rows that have the `shared` columns in common."""
    template = _defaults(model) | shared
    return lambda columns: _row(model, template | columns)


def _row(model: type[M], columns: dict[str, Any]) -> M:
    row = model.__new__(model)
    columns["_state"] = ModelState()
    row.__dict__ = columns
    return row


@cache
def _defaults(model: type[Model]) -> dict[str, Any]:
    return {field.attname: field.get_default() for field in model._meta.concrete_fields}


def load(rows: QuerySet[M]) -> list[M]:
    """Like `list(rows)`, for a query with no joins or annotations."""
    model = rows.model
    names = list(_defaults(model))
    loaded = [_row(model, dict(zip(names, values, strict=True))) for values in fetch(rows)]
    for row in loaded:
        row._state.adding = False
    return loaded


def fetch(query: QuerySet[Any, Any]) -> Sequence[tuple[Any, ...]]:
    """The columns of each row. PostgreSQL answers in binary, where otherwise it would spell each blob in hex."""
    compiler = query.query.get_compiler(query.db)
    if not is_postgres():
        return list(compiler.results_iter(tuple_expected=True))
    try:
        statement, parameters = compiler.as_sql()
    except EmptyResultSet:
        return []
    with connection.cursor() as cursor, connection.wrap_database_errors:
        return list(cursor.cursor.execute(statement, parameters, binary=True).fetchall())


def assign(rows: Iterable[Model], **columns: Any) -> None:
    """For rows from `make`. The ORM would check each for a related object to forget."""
    for row in rows:
        row.__dict__.update(columns)


def insert(rows: Sequence[Model]) -> None:
    if not rows:
        return
    table = _table(type(rows[0]))
    if not is_postgres():
        _insert_into_sqlite(table, rows, "")
        return
    statement = f"COPY {table.with_columns} FROM STDIN (FORMAT BINARY)"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        copy.set_types(_postgres_types(table))
        for values in _values(table.columns, rows):
            copy.write_row(values)


def upsert(rows: Sequence[Model], *, unique: Sequence[str], update: Sequence[str] | None = None) -> None:
    """Insert the rows. Where one with the same `unique` columns exists, set its `update` columns (default: all)."""
    if not rows:
        return
    table = _table(type(rows[0]))
    if update is None:
        update = [column.attname for column in table.columns if column.attname not in unique]
    changes = ", ".join(f'"{name}" = excluded."{name}"' for name in update)
    target = ", ".join(f'"{name}"' for name in unique)
    on_conflict = f"ON CONFLICT ({target}) DO {f'UPDATE SET {changes}' if changes else 'NOTHING'}"
    if not is_postgres():
        _insert_into_sqlite(table, rows, on_conflict)
        return
    types, by_column = _postgres_types(table), zip(*_values(table.columns, rows), strict=True)
    arrays = ", ".join(f"{'%s' if name in _WRITTEN_AS_IN_JSON else '%b'}::{name}[]" for name in types)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table.with_columns} SELECT * FROM unnest({arrays}) {on_conflict}",
            [
                array_literal(values) if name in _WRITTEN_AS_IN_JSON else list(values)
                for name, values in zip(types, by_column, strict=True)
            ],
        )


def array_literal(values: Collection[int | UUID | datetime | None]) -> str:
    """PostgreSQL reads these as JSON writes them, which takes a fraction of the time of adapting each."""
    return "{" + msgspec.json.encode(tuple(values))[1:-1].decode() + "}"


@dataclass(frozen=True, eq=False)
class _Table:
    with_columns: str
    columns: tuple[Column, ...]


@cache
def _table(model: type[Model]) -> _Table:
    columns = tuple(field for field in model._meta.concrete_fields if not isinstance(field, AutoField))
    names = ", ".join(f'"{column.column}"' for column in columns)
    return _Table(f'"{model._meta.db_table}" ({names})', columns)


def _values(columns: Sequence[Column], rows: Sequence[Model]) -> Iterator[tuple[Any, ...]]:
    values = map(itemgetter(*(column.attname for column in columns)), map(vars, rows))
    # Of a single name, itemgetter makes no tuple.
    return values if len(columns) > 1 else zip(values, strict=True)


@cache
def _postgres_types(table: _Table) -> list[str]:
    names = (str(column.db_type(connection)) for column in table.columns)
    return ["text" if name.startswith("varchar") else name for name in names]


def _insert_into_sqlite(table: _Table, rows: Sequence[Model], on_conflict: str) -> None:
    marks, bound = [], []
    for column, values in zip(table.columns, zip(*_values(table.columns, rows), strict=True), strict=True):
        # Python's driver takes several times as long to bind None or a bool as to bind a number.
        is_empty = values[0] is None and values.count(None) == len(values)
        marks.append("NULL" if is_empty else "%s")
        if not is_empty:
            bound.append(_as_sqlite_stores(getattr(column, "target_field", column), values))
    one_row, flat = f"({', '.join(marks)})", list(chain.from_iterable(zip(*bound, strict=True)))
    # Each statement lets go of the interpreter, and beside busy threads waits to get it back with the database locked.
    at_once = _SQLITE_VARIABLES // len(bound) * len(bound)
    with connection.cursor() as cursor:
        for start in range(0, len(flat), at_once):
            some = flat[start : start + at_once]
            every = ", ".join([one_row] * (len(some) // len(bound)))
            cursor.execute(f"INSERT INTO {table.with_columns} VALUES {every} {on_conflict}", some)


def _as_sqlite_stores(column: Column, values: Sequence[Any]) -> Iterable[Any]:
    if isinstance(column, BooleanField) and not column.null:
        return map(int, values)
    if isinstance(column, UUIDField):
        return [value and value.hex for value in values]
    if isinstance(column, DateTimeField):
        return map({value: connection.ops.adapt_datetimefield_value(value) for value in set(values)}.get, values)
    return values
