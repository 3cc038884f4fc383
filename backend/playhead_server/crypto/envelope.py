"""AES-256-GCM under a subkey that is derived for each blob, so that no key nears GCM's limit on messages.

format version (1) | key id (4) | subkey salt (16) | nonce (12) | ciphertext | tag (16)
"""

import os
import struct
from dataclasses import dataclass, field
from hashlib import blake2b

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

FORMAT_VERSION = 1
KEY_BYTES = 32
_HEADER = struct.Struct(">BI16s12s")
HEADER_BYTES = _HEADER.size


class Unreadable(Exception):
    """A stored blob is damaged, belongs elsewhere, or needs a key or a release that is not here."""


@dataclass(frozen=True)
class Key:
    id: int
    secret: bytes = field(repr=False)


def new_secret() -> bytes:
    return os.urandom(KEY_BYTES)


def encrypt(key: Key, plaintext: bytes, context: bytes) -> bytes:
    """`context` says whose blob this is and which. It is not stored, and decrypting needs it again."""
    random = os.urandom(28)
    salt, nonce = random[:16], random[16:]
    header = _HEADER.pack(FORMAT_VERSION, key.id, salt, nonce)
    return header + _cipher(key, salt).encrypt(nonce, plaintext, header + context)


def decrypt(key: Key, blob: bytes, context: bytes) -> bytes:
    _, salt, nonce = _header(blob)
    try:
        return _cipher(key, salt).decrypt(nonce, memoryview(blob)[_HEADER.size :], blob[: _HEADER.size] + context)
    except InvalidTag:
        raise Unreadable("The stored data is damaged, or was encrypted under another key.") from None


def key_id(blob: bytes) -> int:
    return _header(blob)[0]


def header_start(identifier: int) -> bytes:
    """Every blob under a lower key id sorts before this, and no other does."""
    return struct.pack(">BI", FORMAT_VERSION, identifier)


def _header(blob: bytes) -> tuple[int, bytes, bytes]:
    if len(blob) < _HEADER.size:
        raise Unreadable("The stored data is cut short.")
    version, identifier, salt, nonce = _HEADER.unpack_from(blob)
    if version != FORMAT_VERSION:
        raise Unreadable(f"The stored data has format {version}, which this release cannot read.")
    return identifier, salt, nonce


def _cipher(key: Key, salt: bytes) -> AESGCM:
    return AESGCM(blake2b(key=key.secret, salt=salt, person=b"playhead blob", digest_size=KEY_BYTES).digest())
