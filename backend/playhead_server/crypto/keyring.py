"""One tenant's keys, unwrapped."""

from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import blake2b
from uuid import UUID

from playhead_server.crypto import envelope
from playhead_server.crypto.envelope import Key


def blob_context(tenant_id: UUID, purpose: str, blob_id: UUID) -> bytes:
    return tenant_id.bytes + blob_id.bytes + purpose.encode()


@dataclass(frozen=True)
class Keyring:
    tenant_id: UUID
    hash_key: bytes = field(repr=False)
    current: Key
    find_data_key: Callable[[int], Key]

    def encrypt(self, plaintext: bytes, purpose: str, blob_id: UUID) -> bytes:
        return envelope.encrypt(self.current, plaintext, blob_context(self.tenant_id, purpose, blob_id))

    def decrypt(self, blob: bytes | memoryview, purpose: str, blob_id: UUID) -> bytes:
        blob = bytes(blob)
        key = self.find_data_key(envelope.key_id(blob))
        return envelope.decrypt(key, blob, blob_context(self.tenant_id, purpose, blob_id))

    def digest(self, purpose: str, value: bytes) -> bytes:
        """A keyed hash: equal values can be found, but not guessed by someone without the key."""
        return blake2b(purpose.encode() + b"\0" + value, key=self.hash_key, digest_size=32).digest()

    def derive_id(self, purpose: str, value: bytes) -> UUID:
        return UUID(bytes=self.digest(purpose, value)[:16])
