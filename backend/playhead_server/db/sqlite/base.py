from collections.abc import Callable
from typing import Any

from django.db.backends.sqlite3 import base

from playhead_server.db.room import spend_reserve_if_needed
from playhead_server.db.sqlite.queue import WAIT_SECONDS, WriterQueue, turnstile

_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON", "journal_size_limit=67108864")
_WRITES = ("INSERT", "UPDATE", "DELETE")
_writers = WriterQueue()


class _Cursor(base.SQLiteCursorWrapper):
    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        # Django's regular expression takes longer over a bulk insert's marks than SQLite takes to insert the rows.
        if param_names is None and "%%" not in query:
            return query.replace("%s", "?")
        return super().convert_query(query, param_names=param_names)


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._has_turn = False
        self.execute_wrappers.append(self._queue_lone_writes)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        spend_reserve_if_needed(str(self.settings_dict["NAME"]))
        connection = super().get_new_connection(conn_params | {"timeout": WAIT_SECONDS})
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        return connection

    def create_cursor(self, name: str | None = None) -> Any:
        return self.connection.cursor(factory=_Cursor)

    def _start_transaction_under_autocommit(self) -> None:
        self._wait_for_turn()
        self._has_turn = True
        try:
            with turnstile(str(self.settings_dict["NAME"])):
                self.cursor().execute("BEGIN IMMEDIATE")
        except BaseException:
            self._end_turn()
            raise

    def commit(self) -> None:
        # After a failed commit the turn is kept, for the rollback that follows.
        super().commit()
        self._end_turn()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._end_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._end_turn()

    def _wait_for_turn(self) -> None:
        spend_reserve_if_needed(str(self.settings_dict["NAME"]))
        _writers.enter()

    def _end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            _writers.leave()

    def _queue_lone_writes(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if self._has_turn or not sql.startswith(_WRITES):
            return execute(sql, *arguments)
        self._wait_for_turn()
        try:
            with turnstile(str(self.settings_dict["NAME"])):
                return execute(sql, *arguments)
        finally:
            _writers.leave()
