"""What a saved view keeps encrypted."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

import msgspec

from playhead_server.conversations.saved_views.models import SavedView
from playhead_server.crypto.keyring import Keyring

_PURPOSE = "saved view"


@dataclass(frozen=True)
class Body:
    name: str
    author: str
    filters: dict[str, Any]


def encrypt_body(keyring: Keyring, view_id: UUID, body: Body) -> bytes:
    return keyring.encrypt(msgspec.json.encode(body), _PURPOSE, view_id)


def body_of(keyring: Keyring, view: SavedView) -> Body:
    return msgspec.json.decode(keyring.decrypt(view.encrypted_body, _PURPOSE, view.id), type=Body)
