"""The JSON that experiments hold encrypted."""

from enum import StrEnum
from typing import Any
from uuid import UUID

import msgspec

from playhead_server.crypto.keyring import Keyring


class EncryptedJson(StrEnum):
    """Each member is a purpose."""

    def encrypt(self, keyring: Keyring, row_id: UUID, value: Any) -> bytes:
        return keyring.encrypt(msgspec.json.encode(value), self.value, row_id)

    def decrypt(self, keyring: Keyring, row_id: UUID, blob: bytes | memoryview | None) -> Any:
        return None if blob is None else msgspec.json.decode(keyring.decrypt(blob, self.value, row_id))


class ExperimentSecret(EncryptedJson):
    EDITS = "experiment edits"
    CHECKPOINT_ID = "experiment checkpoint"
    OUTCOME = "experiment outcome"
    CALL = "paused call"
    DECISION = "pause decision"
    RUNNER = "runner description"
