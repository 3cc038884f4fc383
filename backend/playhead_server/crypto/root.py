"""The root key, which encrypts nothing but other keys."""

import base64
import hmac

from playhead_server.crypto.envelope import KEY_BYTES, Key


def parse_root_key(text: str) -> Key:
    """Raises ValueError unless `text` is 32 bytes in base64, of either alphabet."""
    try:
        secret = base64.b64decode(text.strip().rstrip("=") + "=", altchars=b"-_", validate=True)
    except ValueError:
        secret = b""
    if len(secret) != KEY_BYTES:
        raise ValueError("must be 32 bytes in base64, as `openssl rand -base64 32` prints")
    return root_key_of(secret)


def root_key_of(secret: bytes) -> Key:
    return Key(int.from_bytes(hmac.digest(secret, b"playhead root key id", "sha256")[:4]), secret)


def fingerprint(key_id: int) -> str:
    """Tells root keys apart, and gives nothing away."""
    return f"{key_id:08x}"


def signing_secret(root: Key) -> str:
    """What Django signs sessions with."""
    return hmac.digest(root.secret, b"playhead signing secret", "sha256").hex()
