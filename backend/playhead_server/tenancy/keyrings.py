"""The key hierarchy: the root key wraps, for each tenant, a versioned data key and a hash key."""

import hmac
import time
from functools import lru_cache
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from playhead_server.crypto import envelope
from playhead_server.crypto.envelope import Key, Unreadable
from playhead_server.crypto.keyring import Keyring, blob_context
from playhead_server.tenancy.models import DataKey, Installation, Tenant

_CHECK_CONTEXT = b"root key check"
_SIGNING_CONTEXT = b"receipt key"
REFRESH_SECONDS = 5  # how long a process may go on writing under a data key that has been replaced


def root_key_fits() -> bool:
    """The first call on a new database ties it to the root key."""
    check = envelope.encrypt(_root_key(), b"", _CHECK_CONTEXT)
    installation, _ = Installation.objects.get_or_create(id=1, defaults={"root_key_check": check})
    try:
        envelope.decrypt(_root_key(), bytes(installation.root_key_check), _CHECK_CONTEXT)
    except Unreadable:
        return False
    # Made now, so that every backup has it.
    receipt_secret()
    return True


def receipt_secret() -> bytes:
    """The install's own, for receipts. It outlives any tenant's keys."""
    if (installation := Installation.objects.filter(id=1, wrapped_signing_key__isnull=False).first()) is None:
        wrapped = envelope.encrypt(_root_key(), envelope.new_secret(), _SIGNING_CONTEXT)
        Installation.objects.filter(id=1, wrapped_signing_key=None).update(wrapped_signing_key=wrapped)
        installation = Installation.objects.get(id=1)
    return envelope.decrypt(_root_key(), bytes(installation.wrapped_signing_key or b""), _SIGNING_CONTEXT)


def install_key(purpose: str) -> Key:
    """For what belongs to no tenant. It stays the same when the root key is replaced."""
    return Key(0, hmac.digest(receipt_secret(), b"playhead install key\0" + purpose.encode(), "sha256"))


def lock_root_key() -> None:
    Installation.objects.select_for_update().get(id=1)


def new_wrapped_hash_key(tenant_id: UUID) -> bytes:
    return envelope.encrypt(_root_key(), envelope.new_secret(), _context(tenant_id, "hash key"))


def add_data_key(tenant: Tenant, version: int) -> None:
    wrapped = envelope.encrypt(_root_key(), envelope.new_secret(), _context(tenant.id, f"data key {version}"))
    DataKey.objects.create(tenant=tenant, version=version, wrapped=wrapped)


def keyring_of(tenant_id: UUID) -> Keyring:
    return _keyring(tenant_id, int(time.monotonic() // REFRESH_SECONDS))


@lru_cache(maxsize=1024)
def _keyring(tenant_id: UUID, period: int) -> Keyring:
    return fresh_keyring(tenant_id)


def fresh_keyring(tenant_id: UUID) -> Keyring:
    rows = list(DataKey.objects.filter(tenant_id=tenant_id).select_related("tenant").order_by("version"))
    keys = {row.version: _unwrap_data_key(row) for row in rows}

    def find_data_key(version: int) -> Key:
        if version not in keys:
            if (row := DataKey.objects.filter(tenant_id=tenant_id, version=version).first()) is None:
                raise Unreadable(f"The stored data needs version {version} of the tenant's key, which is missing.")
            keys[version] = _unwrap_data_key(row)
        return keys[version]

    hash_key = _unwrap(rows[-1].tenant.wrapped_hash_key, tenant_id, "hash key")
    return Keyring(tenant_id, hash_key, keys[rows[-1].version], find_data_key)


def _unwrap_data_key(row: DataKey) -> Key:
    return Key(row.version, _unwrap(row.wrapped, row.tenant_id, f"data key {row.version}"))


def _unwrap(wrapped: bytes | memoryview, tenant_id: UUID, purpose: str) -> bytes:
    return envelope.decrypt(_root_key(), bytes(wrapped), _context(tenant_id, purpose))


def _root_key() -> Key:
    if settings.ROOT_KEY is None:
        raise ImproperlyConfigured("The process was not started through config.startup, which finds the root key.")
    return settings.ROOT_KEY


def _context(tenant_id: UUID, purpose: str) -> bytes:
    return blob_context(tenant_id, purpose, tenant_id)
