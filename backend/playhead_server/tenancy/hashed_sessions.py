"""Django's sessions in the database, under a hash of the cookie, so that a backup lets nobody log in."""

from hashlib import blake2b
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.base_session import AbstractBaseSession
from django.utils import timezone


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        rows = self.model.objects.filter(session_key=_hashed(self.session_key), expire_date__gt=timezone.now())
        if (row := rows.first()) is None:
            self._session_key = None
            return {}
        return self.decode(row.session_data)

    def exists(self, session_key: str) -> bool:
        return super().exists(_hashed(session_key))

    def create_model_instance(self, data: dict[str, Any]) -> AbstractBaseSession:
        row = super().create_model_instance(data)
        row.session_key = _hashed(row.session_key)
        return row

    def delete(self, session_key: str | None = None) -> None:
        super().delete(_hashed(session_key or self.session_key))


def _hashed(session_key: str | None) -> str:
    return blake2b((session_key or "").encode(errors="replace"), digest_size=20).hexdigest()
