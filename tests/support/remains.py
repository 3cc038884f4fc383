"""Everything that an install holds, decrypted with every key that it holds.

It knows no table, column or purpose: any value may be an envelope, and any 32 bytes that come out of one may be a key.
GCM is counter mode with a tag, so leaving the tag aside opens an envelope without knowing what it is bound to.
"""

import base64
from hashlib import blake2b

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from playhead_server.otlp.zstd import zstd

_HEADER, _TAG = 33, 16
_ZSTD = b"\x28\xb5\x2f\xfd"


def _opened(key, blob):
    subkey = blake2b(key=key, salt=blob[5:21], person=b"playhead blob", digest_size=32).digest()
    counter = modes.CTR(blob[21:_HEADER] + (2).to_bytes(4))
    return Cipher(algorithms.AES(subkey), counter).decryptor().update(blob[_HEADER:-_TAG])


def values_in(stack):
    if stack.postgres:
        tables = stack.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    else:
        tables = stack.query("SELECT name FROM sqlite_master WHERE type = 'table'")
    rows = (row for (table,) in tables for row in stack.query(f'SELECT * FROM "{table}"'))
    return {value if isinstance(value, bytes) else str(value).encode() for row in rows for value in row}


def everything_readable(stack, objects):
    """As one string of bytes. `objects` are the contents of the object store, old versions included."""
    root = stack.env.get("PLAYHEAD_ROOT_KEY") or (stack.data / "root.key").read_text()
    values = [*values_in(stack), *objects]
    envelopes = [value for value in values if value[:1] == b"\x01" and len(value) >= _HEADER + _TAG]
    wrapped = [blob for blob in envelopes if len(blob) == _HEADER + 32 + _TAG]
    root_key = base64.b64decode(root)
    tenant_keys = {_opened(root_key, blob) for blob in wrapped if blob[1:4] != bytes(3)}
    own_keys = {_opened(key, blob) for blob in wrapped if blob[1:4] == bytes(3) for key in tenant_keys}
    own_keys |= {blake2b(b"tombstones\0", key=key, digest_size=32).digest() for key in tenant_keys}
    for blob in envelopes:
        for key in own_keys if blob[1:5] == bytes(4) else (root_key, *tenant_keys):
            plain = _opened(key, blob)
            values.append(zstd.decompress(plain) if plain.startswith(_ZSTD) else plain)
    return b"\n".join(values)
